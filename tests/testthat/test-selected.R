test_that("p-values are exact, even when most maxima are at the ceiling", {
  # Under the null the fit is equally likely to be any of the 60 refits.
  withr::local_seed(1)
  for (evidence in list(1:60, pmin(1:60, 20))) {
    fits <- cbind(evidence, fitness = rnorm(60))
    p_values <- vapply(1:60, function(i) {
      permutation_p_values(fits[i, 1], fits[i, 2], fits[-i, ])
    }, 0)
    expect_equal(sort(p_values), 1:60 / 60)
    expect_true(all(evidence[p_values <= 0.05] >= evidence[58]))
  }
})

test_that("only the strongest can be selected at 0.5 or less", {
  expect_equal(which(stands_out(c(1, 0.6, 0.5, 0.4), 4:1)), 1:2)
  expect_equal(which(stands_out(c(0.3, 0.3, 0.4), c(2, 2, 1))), 1:2)
})

test_that("shuffles keep clusters whole, and still move them", {
  withr::local_seed(1)
  patient <- factor(rep(1:12, rep(2:3, 6)))
  site <- factor(as.integer(patient) > 6)
  mixed <- sample(30)
  clusters <- list(site = site[mixed], patient = patient[mixed])
  shuffle <- row_shuffler(clusters, 30)
  orders <- replicate(200, shuffle())
  together <- function(levels) outer(levels, levels, `==`)
  keeps_clusters <- function(order) {
    setequal(order, 1:30) && all(vapply(clusters, function(levels) {
      identical(together(levels[order]), together(levels))
    }, NA))
  }
  expect_true(all(apply(orders, 2, keeps_clusters)))
  size <- tabulate(patient)[clusters$patient]
  expect_setequal(
    orders[1, ], which(size == size[1] & clusters$site == clusters$site[1])
  )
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
  test_that(paste("the true variables are selected:", family), {
    fit <- wide_fit(family)
    expect_setequal(selected(fit), c("g1", "g2"))
    chosen <- selected(fit, permutations = 19, threads = 1)
    expect_setequal(chosen, c("g1", "g2"))
  })
}

test_that("nothing is selected from noise, and no R numbers are drawn", {
  fit <- wide_fit("gaussian", effect = 0)
  withr::local_seed(1)
  before <- .Random.seed
  expect_message(
    expect_identical(selected(fit), character()), "no credible set",
    class = "ogbart_message_selected"
  )
  suppressMessages(selected(fit, rate = 0.5, permutations = 1, threads = 1))
  expect_identical(.Random.seed, before)
})

test_that("permutations seldom select from noise", {
  withr::local_seed(1)
  selects <- replicate(12, {
    fit <- quick_fit(matrix(runif(30 * 20), 30), rnorm(30), draws = 50)
    chosen <- suppressMessages(
      selected(fit, rate = 0.1, permutations = 9, threads = 1)
    )
    length(chosen) > 0L
  })
  expect_lte(sum(selects), qbinom(0.995, 12, 0.1))
})

test_that("copies are not named on their own, but their set is pointed to", {
  fit <- copies_fit()
  expect_identical(selected(fit), "g1")
  expect_message(selected(fit, "group"), "finds 1 set.*left")
})

test_that("permutations show their p-values and threshold", {
  fit <- wide_fit("gaussian")
  chosen <- selected(fit, rate = 0.2, permutations = 19, threads = 1)
  p_value <- attr(chosen, "p_value")
  leading <- inclusion(fit)[1:10, ]
  expect_named(p_value, leading$name, ignore.order = TRUE)
  p_value <- p_value[leading$name]
  expect_equal(unname(p_value[1:2]), c(0.05, 0.05))
  expect_equal(
    unname(p_value <= 0.2), leading$evidence > attr(chosen, "threshold")
  )
})

test_that("a group that holds most columns does not block the others", {
  withr::local_seed(1)
  x <- matrix(rnorm(100 * 200), 100)
  fit <- quick_fit(
    x, 3 * x[, 1] + rnorm(100), list(a = 1:10, b = 11:20, c = 21:30),
    ungrouped = "pool", prior = ogbart_prior(preset = "paper")
  )
  expect_identical(selected(fit, "group"), "a")
  chosen <- selected(fit, "group", permutations = 19, threads = 1)
  expect_identical(as.vector(chosen), "a")
})

test_that("identical groups are selected together, singletons on request", {
  fit <- wide_fit("gaussian")
  expect_identical(selected(fit, "group"), c("signal", "twin"))
  chosen <- selected(fit, "group", permutations = 19, threads = 1)
  expect_identical(as.vector(chosen), c("signal", "twin"))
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
