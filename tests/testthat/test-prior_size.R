test_that("the counts match the urn, with unequal overlapping groups", {
  withr::local_seed(1)
  groups <- list(a = 1:12, b = 10:14, c = c(1L, 15L), d = 16L)
  priors <- list(
    ogbart_prior(preset = "paper"),
    ogbart_prior(5, 1, psi = Inf, lambda = "equal", beta = 1, preset = "paper")
  )
  for (prior in priors) {
    size <- prior_size(groups, prior = prior, draws = 20000, seed = 1)
    urn <- urn_forests(5000, weights_for(groups, prior), prior)
    for (level in names(urn)) {
      gap <- ecdf(size[[level]])(0:16) - ecdf(colSums(urn[[level]]))(0:16)
      expect_lt(max(abs(gap)), 0.03)
    }
  }
})

test_that("forests with no branch count nothing", {
  prior <- ogbart_prior(trees = 1, gamma = 1e-9)
  expect_equal(
    prior_size(list(1:3), prior = prior, draws = 2, seed = 1),
    data.frame(branches = c(0, 0), groups = 0, variables = 0)
  )
})

test_that("the variables can be named, counted or left to the groups", {
  size <- function(...) prior_size(..., draws = 50, seed = 1)
  expected <- size(list(1:2, 2:3))
  expect_identical(size(list(c("a", "b"), c("b", "c"))), expected)
  expect_message(counted <- size(list(1:2, 2:3), 3),
                 class = "ogbart_message_groups")
  expect_identical(counted, expected)
  wider <- suppressMessages(size(list(1:2, 2:3), letters))
  expect_gt(max(wider$variables), 3)
  expect_error(size(c(1, 1, 2)), "variables", class = "ogbart_error_input")
  expect_error(size(list(1:2), prior = 1), "prior", class = "ogbart_error")
})

test_that("the default's counts are those of the sampler without data", {
  groups <- list(a = 1:12, b = 10:16)
  prior <- ogbart_prior(background = FALSE)
  control <- run_control(
    chains = 1, warmup = 100, draws = 3000, thin = 10, threads = 1, seed = 1
  )
  control$likelihood <- FALSE
  fit <- fit_model(prior_fit(groups, NULL, prior)$data, prior, control)
  sampled <- ecdf(fit$parameters[, "branches"])
  drawn <- ecdf(prior_size(groups, prior = prior, seed = 1)$branches)
  expect_lt(max(abs(sampled(0:20) - drawn(0:20))), 0.08)
})
