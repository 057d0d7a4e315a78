test_that("disjoint groups match the urn", {
  withr::local_seed(1)
  groups <- list(a = 1:12, b = 13:15, c = 16L)
  priors <- list(
    ogbart_prior(),
    ogbart_prior(alpha = exp_prior(1), psi = 1, lambda = "equal"),
    ogbart_prior(preset = "paper"),
    ogbart_prior(trees = 3, alpha = Inf, psi = 0.5, beta = 0.5, gamma = 0.6)
  )
  for (prior in priors) {
    m <- weights_for(groups, prior)
    urn <- urn_forests(8000, m, prior)
    expect_lt(max(abs(
      prior_inclusion(m, prior, 16, "variable") - rowMeans(urn$variables)
    )), 0.02)
    expect_lt(max(abs(
      prior_inclusion(m, prior, 16, "group") - rowMeans(urn$groups)
    )), 0.02)
  }
})

test_that("several forests share one urn", {
  withr::local_seed(1)
  prior <- ogbart_prior(trees = 4)
  m <- weights_for(list(a = 1:12, b = 13:16), prior)
  urn <- urn_forests(8000, m, prior, links = 3)
  expect_lt(max(abs(
    prior_inclusion(m, prior, 16, "group", forests = 3) - rowMeans(urn$groups)
  )), 0.02)
})

test_that("overlap stays close to the urn, and identical sets are pooled", {
  withr::local_seed(2)
  groups <- lapply(1:30, function(g) sort(unique(c(g, sample(30, g %% 7)))))
  groups[[31]] <- groups[[6]]
  prior <- ogbart_prior()
  m <- weights_for(groups, prior)
  urn <- urn_forests(8000, m, prior)
  expect_lt(max(abs(
    prior_inclusion(m, prior, 30, "variable") - rowMeans(urn$variables)
  )), 0.025)
  pooled <- prior_inclusion(m, prior, 30, "group", sets = c(1:30, 6L))
  expect_identical(pooled[31], pooled[6])
  expect_lt(abs(pooled[6] - mean(urn$groups[6, ] | urn$groups[31, ])), 0.02)
})

test_that("the grids agree with the sum over a group's branch count", {
  # With so large a beta only roots split, so the branches are binomial.
  by_counts <- function(lambda, q, prior) {
    a <- prior$alpha * c(lambda, 1 - lambda)
    b <- prior$psi * c(q, 1 - q)
    total <- rep(0:prior$trees, 0:prior$trees + 1)
    n <- sequence(0:prior$trees + 1) - 1
    count <- dbinom(total, prior$trees, prior$gamma) * exp(
      lchoose(total, n) + lbeta(a[1] + n, a[2] + total - n) - lbeta(a[1], a[2])
    )
    sum(count * -expm1(lbeta(b[1], b[2] + n) - lbeta(b[1], b[2])))
  }
  weights <- expand.grid(lambda = c(1e-11, 1e-5, 0.013, 0.3, 0.95),
                         q = c(1e-4, 0.07, 0.9))
  for (alpha in c(0.05, 3, 500)) {
    prior <- ogbart_prior(
      trees = 60, alpha = alpha, psi = 2, gamma = 0.95, beta = 50
    )
    exact <- mapply(by_counts, weights$lambda, weights$q, list(prior))
    ratio <- chance_used(weights$lambda, weights$q, prior, 1) / exact
    expect_lt(max(abs(ratio - 1)), 0.01)
  }
})

test_that("what cannot be split on has probability 0", {
  prior <- ogbart_prior(trees = 1, gamma = 0.95)
  m <- weights_for(list(a = 1:2, b = 3L), prior, constant = 2:3)
  expect_equal(prior_inclusion(m, prior, 3, "variable"), c(0.95, 0, 0))
  expect_equal(prior_inclusion(m, prior, 3, "group"), c(0.95, 0))
})
