test_that("numbers fix a hyperparameter and exp_prior() learns it", {
  prior <- ogbart_prior(alpha = Inf, psi = 2L, bandwidth = 0)
  expect_identical(prior[c("alpha", "psi", "bandwidth")],
                   list(alpha = Inf, psi = 2, bandwidth = 0))
  expect_identical(ogbart_prior()$alpha, exp_prior(mean = 10))
  expect_output(print(prior), "psi +fixed at 2")
  expect_output(print(ogbart_prior()), "alpha +exponential with mean 10")
  expect_output(print(exp_prior(3)), "mean 3")
})

test_that("a bad setting is an error that names it", {
  bad <- list(
    trees = 0, trees = 1001, trees = 2.5, alpha = 0, alpha = -Inf, alpha = 1:2,
    psi = NA_real_, psi = "1", bandwidth = -1, bandwidth = Inf, k = 0,
    gamma = 1, beta = 0.4, sigma_scale = 0, learn_leaf_scale = NA,
    lambda = "sizes", lambda = c(1, 2), lambda = c(a = 1, a = 2),
    lambda = c(a = 0), lambda = NULL, q = "size", q = c(a = NA_real_),
    q = list(c(a = 1)), q = list(g = 1)
  )
  for (i in seq_along(bad)) {
    expect_error(do.call(ogbart_prior, bad[i]), paste0("`", names(bad)[i], "`"),
                 class = "ogbart_error_input")
  }
  expect_error(exp_prior(0), "mean", class = "ogbart_error_input")
  expect_error(ogbart_prior(alhpa = 1), "alhpa")
})
