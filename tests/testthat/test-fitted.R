test_that("fitted values and residuals add up to the response", {
  fit <- study_fit("gaussian")
  expect_equal(unname(fitted(fit) + residuals(fit)), small_data()$y)
  expect_named(residuals(fit), paste0("s", 1:80))
  fit <- study_fit("probit")
  expect_equal(
    unname(fitted(fit) + residuals(fit)),
    as.numeric(small_data("probit")$y == "ill")
  )
  fit <- study_fit("survival")
  expect_equal(
    unname(exp(predict(fit, type = "link") + residuals(fit))),
    small_data("survival")$y[, "time"]
  )
})

test_that("sigma, nobs and coef recover what was simulated", {
  expect_equal(sigma(small_fit()), 0.4, tolerance = 0.25)
  expect_equal(sigma(small_fit("probit")), 1)
  expect_equal(nobs(study_fit("probit")), 80)
  expect_equal(nobs(small_fit(), use.fallback = TRUE), 80)
  expect_length(coef(small_fit()), 0)
  data <- small_data()
  dose <- rep(1:4, 20) * 10
  fit <- quick_fit(data$x, data$y + 0.1 * dose, covariates = data.frame(dose))
  expect_equal(coef(fit), c(dose = 0.1), tolerance = 0.15)
})

test_that("unknown arguments are errors", {
  for (method in list(fitted, residuals, sigma, nobs, coef)) {
    expect_input_error(method(small_fit(), type = "deviance"), "type")
  }
})
