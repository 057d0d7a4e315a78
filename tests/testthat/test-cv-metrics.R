jackknife_error <- function(statistic, n) {
  left_out <- vapply(seq_len(n), function(i) statistic(-i), numeric(1))
  sqrt((n - 1) * mean((left_out - mean(left_out))^2))
}

test_that("the AUC counts pairs, with ties and weights", {
  withr::local_seed(1)
  y <- rbinom(60, 1, 0.4)
  score <- round(y + rnorm(60))
  counts <- sample(3, 60, replace = TRUE)
  margins <- outer(
    rep(score, counts * y), rep(score, counts * (1 - y)), "-"
  )
  expect_equal(
    concordance_metric(score, y, counts)$estimate,
    mean((sign(margins) + 1) / 2)
  )
})

test_that("standard errors agree with the jackknife", {
  withr::local_seed(1)
  n <- 200
  score <- rnorm(n)
  time <- exp(score + rnorm(n))
  event <- rbinom(n, 1, pnorm(score))
  weights <- sample(3, n, replace = TRUE)
  metrics <- list(
    function(i) concordance_metric(score[i], event[i], weights[i]),
    function(i) rmse_metric(score[i], weights[i]),
    function(i) total_metric(time[i], weights[i] / sum(weights[i])),
    function(i) concordance_metric(score[i], survival::Surv(time, event)[i])
  )
  for (metric in metrics) {
    error <- pooled_error(pool_repeats(metric(1:n)), 1:n)
    jackknife <- jackknife_error(function(i) metric(i)$estimate, n)
    expect_equal(error / jackknife, 1, tolerance = 0.04)
  }
  comparable <- outer(time, time, "<") & event == 1
  expect_equal(
    metrics[[4]](1:n)$estimate, mean(outer(score, score, "<")[comparable])
  )
})

test_that("copies of a row add no precision", {
  errors <- c(1, -3, 2, 0.5, -1)
  error <- function(rows) {
    pooled_error(pool_repeats(rmse_metric(errors[rows], rows^0)), rows)
  }
  expect_equal(error(rep(1:5, 3)), error(1:5))
})

test_that("balanced deviance is deviance on replicated events", {
  y <- c(1, 0, 0, 1, 0)
  p <- c(0.4, 0.1, 0.3, 0.2, 0.6)
  held_out <- list(prediction = p, log_density = dbinom(y, 1, p, log = TRUE))
  rows <- rep(1:5, 1 + 2 * y)
  expect_equal(
    balanced_metric(held_out, y, rep(1, 5), 3)$estimate,
    -2 * sum(dbinom(y, 1, 3 * p / (1 + 2 * p), log = TRUE)[rows])
  )
})

test_that("repeats add their own disagreement to the error", {
  metric <- total_metric(c(1, 4, 2, 7), rep(1, 4))
  error <- function(...) pooled_error(pool_repeats(...), 1:4)
  expect_equal(error(metric), 2 * sd(c(1, 4, 2, 7)))
  expect_equal(error(metric, metric), error(metric))
  worse <- total_metric(c(1, 4, 2, 7) + 1, rep(1, 4))
  expect_equal(error(metric, worse)^2, error(metric)^2 + var(c(14, 18)) / 2)
})
