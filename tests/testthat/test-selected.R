test_that("the permutation rule has its exact size", {
  # Under the null the fit is equally likely to be any of the 60 maxima.
  size <- function(values, rate) {
    mean(vapply(seq_along(values), function(observed) {
      passes_permutation(values[observed], values[-observed], rate)
    }, NA))
  }
  expect_equal(size(1:60 / 61, 0.05), 0.05)
  expect_equal(size(1:60 / 61, 0.06), 0.05)
  expect_equal(size(1:60 / 61, 1 - 0.9), 0.1)
  expect_equal(size(c(1:56 / 61, 1, 1, 1, 1), 0.05), 0)
})

test_that("only the most probable can be selected at 0.5 or less", {
  expect_equal(which(stands_out(c(1, 0.6, 0.5, 0.4))), 1:2)
  expect_equal(which(stands_out(c(0.4, 0.4, 0.39))), 1:2)
})

test_that("there are always enough permutations for the rate", {
  expect_equal(check_permutations(NULL, 0.05), 59)
  expect_equal(check_permutations(NULL, 0.01), 99)
  expect_equal(check_permutations(NULL, 0.003), 333)
  expect_equal(check_permutations(19, 0.05), 19)
  expect_error(check_permutations(18, 0.05), "permutations = 19")
})

test_that("the Bayesian FDR rule takes the longest list within the rate", {
  expect_equal(which(passes_fdr(c(1, 0.97, 0.89, 0.8, 0.1), 0.05)), 1:3)
  expect_equal(which(passes_fdr(c(1, 0.91, 0.91), 0.05)), 1)
  expect_equal(which(passes_fdr(c(rep(1, 30), 0), 0.05)), 1:30)
  expect_false(any(passes_fdr(c(0.9, 0.5), 0.05)))
})

test_that("the named methods threshold the inclusion table", {
  fit <- small_fit("probit")
  table <- inclusion(fit)
  expect_identical(
    selected(fit, method = "median"), table$name[table$probability > 0.5]
  )
  expect_identical(
    selected(fit, method = "fdr", rate = 0.2),
    table$name[passes_fdr(table$probability, 0.2)]
  )
})

# Only g1, which is in no group, and g2 matter.
wide_fit <- function(family, effect = 6) {
  withr::local_seed(4)
  x <- matrix(runif(80 * 200), 80, dimnames = list(NULL, paste0("g", 1:200)))
  latent <- effect * (x[, 1] + x[, 2] - 1) + rnorm(80, sd = 0.5)
  y <- switch(family,
    gaussian = latent,
    probit = latent > 0,
    survival = survival::Surv(exp(pmin(latent, 2)), latent < 2)
  )
  groups <- c(list(2:5, 2:5), lapply(0:38 * 5, `+`, 6:10))
  names(groups) <- c("signal", "twin", paste0("noise", 1:39))
  quick_fit(x, y, groups)
}

for (family in all_families) {
  test_that(paste("permutation selects the true variables:", family), {
    chosen <- selected(wide_fit(family), permutations = 19, threads = 1)
    expect_setequal(chosen, c("g1", "g2"))
  })
}

test_that("permutation selects nothing from noise, and draws no R numbers", {
  fit <- wide_fit("gaussian", effect = 0)
  withr::local_seed(1)
  before <- .Random.seed
  expect_identical(selected(fit, permutations = 19, threads = 1), character())
  expect_identical(.Random.seed, before)
})

test_that("identical groups are selected together, singletons on request", {
  fit <- wide_fit("gaussian")
  expect_identical(
    selected(fit, "group", permutations = 19, threads = 1), c("signal", "twin")
  )
  expect_setequal(
    selected(fit, "group", "fdr", singletons = TRUE), c("signal", "twin", "g1")
  )
})

test_that("bad requests are clear errors", {
  fit <- small_fit()
  expect_error(selected(fit, method = "bh"), class = "ogbart_error_input")
  expect_error(selected(fit, rate = 1), "rate", class = "ogbart_error_input")
  expect_error(selected(fit, threads = 0), "threads", class = "ogbart_error")
  data <- small_data()
  ungrouped <- quick_fit(data$x, data$y, draws = 10)
  expect_error(selected(ungrouped, "group"), "no groups")
})
