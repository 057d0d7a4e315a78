test_that("replicates have the predictive distribution of each family", {
  skip_if_not_installed("rstantools")
  replicates <- function(family) {
    rstantools::posterior_predict(study_fit(family), seed = 1)
  }
  for (family in c("gaussian", "survival")) {
    bands <- predict(study_fit(family), interval = "prediction", level = 0.8)
    drawn <- t(replicates(family))
    inside <- drawn > bands[, "lwr"] & drawn < bands[, "upr"]
    by_weight <- tapply(rowMeans(inside), study_data(family)$weights, mean)
    expect_lt(max(abs(by_weight - 0.8)), 0.025)
  }
  events <- replicates("probit")
  expect_setequal(events, 0:1)
  expect_lt(mean(abs(colMeans(events) - fitted(study_fit("probit")))), 0.03)
})

test_that("rstantools' methods take new rows, and feed bayesplot", {
  skip_if_not_installed("rstantools")
  withr::local_seed(1)
  before <- .Random.seed
  for (family in all_families) {
    fit <- small_fit(family)
    data <- small_data(family)
    x <- data$x[9:5, ]
    expect_equal(
      rstantools::posterior_epred(fit, x), predict(fit, x, type = "draws")
    )
    expect_equal(rstantools::log_lik(fit), pointwise_log_likelihood(fit))
    expect_equal(
      rstantools::log_lik(fit, x, y = data$y[9:5]),
      pointwise_log_likelihood(fit)[, 9:5],
      tolerance = 1e-4
    )
    few <- rstantools::posterior_predict(fit, x, draws = 7, seed = 1)
    expect_equal(dim(few), c(7, 5))
  }
  expect_identical(.Random.seed, before)
  expect_input_error(rstantools::log_lik(fit, x, y = 1:5), "Surv")
  expect_input_error(rstantools::posterior_predict(fit, sed = 1), "sed")

  skip_if_not_installed("bayesplot")
  drawn <- rstantools::posterior_predict(small_fit(), draws = 5)
  check <- bayesplot::ppc_dens_overlay(small_data()$y, drawn)
  expect_length(unique(ggplot2::layer_data(check)$group), 5)
})

test_that("riskRegression scores a fit by its risks", {
  skip_if_not_installed("riskRegression")
  data <- small_data("survival")
  table <- data.frame(data$x, time = data$y[, 1], status = data$y[, 2])
  fit <- small_fit("survival")
  risk <- 1 - predict(fit, table, "survival", times = 1)
  Surv <- survival::Surv # nolint: object_name_linter.
  scores <- riskRegression::Score(
    list(fit = fit, risk = risk), Surv(time, status) ~ 1, table,
    times = 1, null.model = FALSE, se.fit = FALSE
  )$AUC$score$AUC
  expect_equal(scores[1], scores[2])
  expect_gt(scores[1], 0.8)
  expect_equal(
    riskRegression::predictRisk(small_fit("probit"), table),
    predict(small_fit("probit"), table)
  )
  expect_input_error(riskRegression::predictRisk(small_fit(), table), "binary")
})

test_that("concordance is survival's own, and warns of training rows", {
  for (family in c("gaussian", "survival")) {
    data <- small_data(family)
    fit <- small_fit(family)
    link <- predict(fit, type = "link")
    expected <- survival::concordance(data$y ~ link)
    result <- survival::concordance(fit, newdata = data$x, y = data$y)
    parts <- c("concordance", "var")
    expect_equal(result[parts], expected[parts])
    expect_output(print(result), "Concordance= 0.[89]")
  }
  expect_message(survival::concordance(fit), class = "ogbart_message_training")
  expect_input_error(survival::concordance(fit, fit), "one fit")
})
