test_that("the pointwise log likelihood follows each family's density", {
  # Row 4 has weight 4.
  fit <- study_fit("gaussian", "paper")
  expect_equal(
    pointwise_log_likelihood(fit)[, 4],
    dnorm(
      small_data()$y[4], predict(fit, type = "draws")[, 4],
      fit$parameters[, "sigma"] / 2,
      log = TRUE
    )
  )
  fit <- study_fit("probit")
  events <- 4 * (small_data("probit")$y[4] == "ill")
  expect_equal(
    pointwise_log_likelihood(fit)[, 4],
    dbinom(events, 4, predict(fit, type = "draws")[, 4], log = TRUE)
  )
})

test_that("censored rows contribute their chance of surviving", {
  fit <- study_fit("survival", "paper")
  y <- small_data("survival")$y
  medians <- predict(fit, type = "draws")
  expected <- vapply(1:80, function(i) {
    sd <- fit$parameters[, "sigma"] / sqrt(fit$data$weights[i])
    z <- log(y[i, "time"] / medians[, i]) / sd
    if (y[i, "status"] == 1) dnorm(z) / (sd * y[i, "time"]) else pnorm(-z)
  }, numeric(300))
  expect_equal(unname(pointwise_log_likelihood(fit)), log(expected))
})

test_that("loo() works for every family and penalises the training fit", {
  skip_if_not_installed("loo")
  for (family in all_families) {
    fit <- small_fit(family)
    # Short chains can give high Pareto k values, about which loo warns.
    result <- suppressWarnings(loo::loo(fit))
    expect_s3_class(result, "psis_loo")
    training <- log(colMeans(exp(pointwise_log_likelihood(fit))))
    expect_true(all(result$pointwise[, "elpd_loo"] < training))
  }
  expect_input_error(loo::loo(fit, moment_match = TRUE), "moment_match")
})

test_that("loo() is loo's own method, with the efficiency of the chains", {
  skip_if_not_installed("loo")
  fit <- small_fit()
  draws <- pointwise_log_likelihood(fit)
  r_eff <- loo::relative_eff(exp(draws), chain_id = rep(1:2, each = 150))
  expect_equal(
    suppressWarnings(loo::loo(fit))[c("pointwise", "diagnostics")],
    suppressWarnings(loo::loo(draws, r_eff = r_eff))[
      c("pointwise", "diagnostics")
    ]
  )
})

test_that("only fits to the same response are compared without a warning", {
  skip_if_not_installed("loo")
  data <- small_data()
  loo_of <- function(y, ...) {
    suppressWarnings(loo::loo(quick_fit(data$x, y, ..., draws = 30)))
  }
  first <- loo_of(data$y)
  expect_silent(loo::loo_compare(first, loo_of(data$y, data$groups)))
  expect_warning(loo::loo_compare(first, loo_of(data$y / 100)), "same y")
  ill <- data$y > 10
  expect_silent(loo::loo_compare(loo_of(ill), loo_of(ill, event = FALSE)))
})

test_that("a warning that many rows earn is given once", {
  skip_if_not_installed("loo")
  warnings <- capture_warnings(loo::loo(thin_to(small_fit(), 20L)))
  expect_gt(length(warnings), 0)
  expect_equal(anyDuplicated(warnings), 0)
})
