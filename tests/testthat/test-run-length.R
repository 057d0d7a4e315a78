self_set_fit <- function(...) {
  data <- small_data()
  suppressMessages(
    ogbart(data$x, data$y, data$groups, ..., threads = 1, seed = 1)
  )
}

sweeps_kept <- function(fit) n_draws(fit) * fit$run$thin

test_that("an easy problem converges, in variables and in groups", {
  expect_silent(fit <- self_set_fit())
  expect_true(fit$run$converged)
  expect_lte(max(inclusion(fit)$mcse), 0.02)
  expect_lte(max(inclusion(fit, "group")$set_mcse), 0.02)
})

test_that("a run without groups, or with one chain, sets its own length too", {
  data <- small_data("probit")
  fit <- ogbart(data$x[, 1:3], data$y, chains = 1, threads = 1, seed = 1)
  expect_true(fit$run$converged)
  expect_lte(max(inclusion(fit)$mcse), 0.02)
})

test_that("a run that reaches the cap stops there and warns", {
  local_constant("TARGET_ERROR", 1e-4)
  local_constant("WORK_CAP", 4000 * sweep_work(small_fit()))
  local_constant("MOST_DRAWS_KEPT", 1000L)
  expect_warning(
    fit <- self_set_fit(warmup = 100, thin = 1), "extend",
    class = "ogbart_warning_convergence"
  )
  expect_false(fit$run$converged)
  expect_false(glance(fit)$converged)
  # The cap counts the four chains' warm-up.
  expect_equal(sweeps_kept(fit), 4000 - 400, tolerance = 0.02)
  expect_lte(n_draws(fit), 1000L + fit$run$chains)

  expect_warning(
    longer <- extend(fit, threads = 1),
    class = "ogbart_warning_convergence"
  )
  expect_equal(sweeps_kept(longer), 2 * 4000 - 400, tolerance = 0.02)
  expect_silent(eased <- extend(longer, target = 0.2, threads = 1))
  expect_true(eased$run$converged)
})

test_that("giving `draws` runs exactly that long, however large the error", {
  expect_silent(fit <- self_set_fit(draws = 5, thin = 3, warmup = 0))
  expect_gt(max(inclusion(fit)$mcse), 0.02)
  expect_identical(sweeps_kept(fit), 4L * 5L * 3L)
  expect_identical(fit$run$converged, NA)
})
