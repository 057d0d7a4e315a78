# The Dirichlet means, draw by draw and with dense vectors.
dense_means <- function(fit) {
  m <- fit$membership
  branches <- branch_table(fit)
  by_draw <- lapply(seq_len(n_draws(fit)), function(draw) {
    n <- tabulate(branches$membership[branches$draw == draw], length(m$q))
    n_group <- tabulate(rep(m$group, n), length(m$lambda))
    pi <- proportions(fit$parameters[draw, "alpha"] * m$lambda + n_group)
    shape <- fit$parameters[draw, "psi"] * m$q + n
    omega <- ave(shape, m$group, FUN = proportions)
    variable <- factor(m$variable, seq_len(ncol(fit$data$x)))
    s <- tapply(pi[m$group] * omega, variable, sum, default = 0)
    c(s, pi, omega)
  })
  unname(colMeans(do.call(rbind, by_draw)))
}

flat_means <- function(means) unname(c(means$s, means$pi, means$W$weight))

for (family in all_families) {
  test_that(paste("the means equal the dense formula:", family), {
    fit <- small_fit(family)
    means <- split_probabilities(fit)
    expect_named(means, c("s", "pi", "W"))
    expect_equal(flat_means(means), dense_means(fit))
    expect_named(means$s, paste0("g", 1:12))
    expect_named(means$pi, names(fit$data$groups))
    members <- means$W$variable[means$W$group == "overlap"]
    expect_equal(members, small_groups()$overlap)
  })
}

test_that("a constant column is never chosen", {
  result <- split_probabilities(awkward_fit(), draws = 3)
  expect_equal(flat_means(result), dense_means(awkward_fit()))
  expect_equal(result$s[["g9"]], 0)
  expect_equal(result$draws$s[, "g9"], c(0, 0, 0))
})

test_that("infinite concentrations leave the prior weights", {
  data <- small_data()
  prior <- ogbart_prior(alpha = Inf, psi = Inf)
  fit <- quick_fit(data$x, data$y, data$groups, prior = prior, draws = 20)
  result <- split_probabilities(fit, draws = 1)
  expect_equal(unname(result$s), rep(1 / 12, 12))
  expect_equal(result$W$weight, fit$membership$q)
  expect_equal(result$draws$s[1, ], result$s)
})

test_that("draws lie on the simplex and average to the means", {
  result <- split_probabilities(small_fit(), draws = 300)
  draws <- result$draws
  expect_equal(rowSums(draws$s), rep(1, 300))
  expect_equal(rowSums(draws$pi), rep(1, 300))
  expect_lt(max(abs(colMeans(draws$s) - result$s)), 0.02)
  expect_lt(max(abs(colMeans(draws$pi) - result$pi)), 0.02)
  expect_lt(max(abs(colMeans(draws$W) - result$W$weight)), 0.06)
})

test_that("draws follow their seed and leave R's stream alone", {
  fit <- small_fit()
  withr::local_seed(3)
  before <- .Random.seed
  first <- split_probabilities(fit, draws = 5)
  expect_identical(.Random.seed, before)
  expect_identical(split_probabilities(fit, draws = 5), first)
  expect_false(identical(split_probabilities(fit, 5, seed = 2), first))
})

test_that("too many draws are refused", {
  expect_error(split_probabilities(small_fit(), 301), "300")
  expect_error(check_split_draws(4000, 1e6), "at most 50", fixed = TRUE)
})
