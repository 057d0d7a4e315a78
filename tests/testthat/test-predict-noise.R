# A fit whose draws have the given rate of outliers, whatever was sampled.
with_outliers <- function(fit, rate) {
  others <- fit$parameters[, colnames(fit$parameters) != "outlier_rate"]
  fit$parameters <- cbind(others, outlier_rate = rate)
  fit
}

# The mixture of `normal(x, sd)` written out in full, for draws by rows `x`.
mixed <- function(fit, normal, x) {
  rate <- fit$parameters[, "outlier_rate"]
  sd <- outer(fit$parameters[, "sigma"], sqrt(row_weights(fit$data)), "/")
  Reduce(`+`, lapply(0:10, function(k) {
    rate^k * (1 - rate * (k < 10)) * normal(x, sd = sd * 4^k)
  }))
}

rates <- seq(0, 0.09, length.out = 300)

test_that("densities and intervals follow the scale mixture", {
  fit <- with_outliers(study_fit("gaussian"), rates)
  link <- unname(predict(fit, type = "draws"))
  expect_equal(
    unname(pointwise_log_likelihood(fit)),
    log(mixed(fit, dnorm, sweep(link, 2, fit$data$response$y)))
  )
  for (level in c(0.5, 0.95, 0.9999)) {
    upper <- predict(fit, interval = "prediction", level = level)[, "upr"]
    above <- colMeans(mixed(fit, pnorm, sweep(link, 2, upper)))
    expect_equal(above / (1 - level), rep(0.5, 80), tolerance = 1e-3)
  }
})

test_that("survival curves and censored rows follow it too", {
  fit <- with_outliers(study_fit("survival"), rates)
  link <- unname(log(predict(fit, type = "draws")))
  expect_equal(
    unname(predict(fit, type = "survival", times = c(0, 5))),
    cbind(1, colMeans(mixed(fit, pnorm, link - log(5))))
  )
  response <- fit$data$response
  alive <- mixed(fit, pnorm, sweep(link, 2, log(response$y)))
  censored <- response$status == 0
  expect_equal(
    unname(pointwise_log_likelihood(fit))[, censored], log(alive[, censored])
  )
})

test_that("the far tails do not underflow", {
  fit <- with_outliers(small_fit(), 0)
  z <- matrix(c(-1e6, -60, -36, -30, 3, 50), 300, 6, byrow = TRUE)
  x <- z * fit$parameters[, "sigma"]
  expect_equal(noise_log_below(fit, x, rep(1, 6)), pnorm(z, log.p = TRUE))
  expect_equal(
    noise_log_density(fit, x, rep(1, 6)),
    dnorm(x, sd = fit$parameters[, "sigma"], log = TRUE)
  )
  wide <- noise_log_density(with_outliers(fit, 0.01), 1e6 * x, rep(1, 6))
  expect_true(all(is.finite(wide)))
})

test_that("the summary names the rows that are set aside", {
  expect_equal(nrow(summary(small_fit())$outliers), 0)
  data <- small_data()
  rownames(data$x) <- paste0("s", 1:80)
  overview <- summary(quick_fit(data$x, replace(data$y, c(5, 9), c(30, -999))))
  expect_equal(overview$outliers$name[1:2], c("s9", "s5"))
  expect_equal(overview$outliers$y[1:2], c(-999, 30))
  expect_lt(nrow(overview$outliers), 5)
  expect_output(print(overview), "as outliers.*s9 +-999")
  expect_null(summary(small_fit("probit"))$outliers)
})

test_that("the likelihood with outliers and weights is the sampler's", {
  for (family in c("gaussian", "survival")) {
    fit <- study_fit(family)
    expect_equal(
      rowSums(pointwise_log_likelihood(fit)),
      fit$parameters[, "log_likelihood"],
      tolerance = 1e-3
    )
  }
})
