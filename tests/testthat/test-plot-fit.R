# Far more predictors than rows, none of which matters.
noise_fit <- function(family) {
  y <- small_data(family)$y
  withr::local_seed(5)
  quick_fit(
    matrix(rnorm(80 * 300), 80), y,
    prior = ogbart_prior(k = 0.5, gamma = 0.95), draws = 40, warmup = 100
  )
}

test_that("no plot of a fit to noise shows separation", {
  fit <- noise_fit("gaussian")
  expect_gt(cor(fitted(fit), small_data()$y), 0.5)
  points <- plot(fit, "fit", threads = 1)$data
  expect_equal(points$y, small_data()$y)
  expect_lt(cor(points$prediction, points$y), 0.25)

  bins <- plot(noise_fit("probit"), "fit", threads = 1)$data
  expect_lt(cor(bins$predicted, bins$observed) * sd(bins$observed), 0.12)

  curves <- plot(noise_fit("survival"), "fit", threads = 1)$data
  middle <- curves[curves$time <= median(small_data("survival")$y[, 1]), ]
  ends <- middle[!duplicated(middle$third, fromLast = TRUE), ]
  expect_lt(ends$lower[1], ends$upper[3])
})

test_that("calibration bins count weights and have Wilson intervals", {
  y <- c(0, 1, 1, 1)
  data <- list(response = new_response("probit", y), weights = c(9, 1, 5, 5))
  bins <- calibration_bins(c(0.1, 0.2, 0.7, 0.9), y, data)
  expect_equal(bins$predicted, c(0.11, 0.8))
  expect_equal(bins$observed, c(0.1, 1))
  wilson <- prop.test(1, 10, correct = FALSE)$conf.int
  expect_equal(c(bins$lower[1], bins$upper[1]), as.vector(wilson))
})

test_that("real signal shows, and predicted curves follow the observed", {
  bins <- plot(small_fit("probit"), "fit", folds = 3, threads = 1)$data
  expect_gt(cor(bins$predicted, bins$observed), 0.8)
  plot <- plot(small_fit("survival"), "fit", folds = 3, threads = 1)
  predicted <- plot$layers[[3]]$data
  expect_length(unique(predicted$third), 3)
  for (third in split(predicted, predicted$third)) {
    steps <- plot$data[plot$data$third == third$third[1], ]
    observed <- steps$survival[findInterval(third$time, steps$time)]
    expect_lt(mean(abs(third$survival - observed)), 0.12)
  }
})

test_that("another cohort is drawn as it is predicted, under its name", {
  data <- small_data()
  table <- data.frame(data$x, ldl = data$y)
  fit <- quick_fit(ldl ~ ., table[1:50, ], draws = 20)
  new <- table[51:80, ]
  plot <- plot(fit, "fit", newdata = new)
  expect_equal(
    plot$data$prediction, unname(predict(fit, new)),
    tolerance = 1e-5
  )
  expect_equal(plot$data$y, new$ldl)
  expect_equal(plot$labels$y, "Observed ldl")
  expect_equal(plot(partial_dependence(fit, "g1"))$labels$y, "Mean of ldl")
  expect_input_error(plot(fit, "fit", newdata = new[1:12]), "Give `y`")
  expect_input_error(plot(fit, "fit", newdata = new, y = 1:3), "30")
  censored <- survival::Surv(1:30, logical(30))
  expect_input_error(
    plot(small_fit("survival"), "fit", newdata = new, y = censored), "no events"
  )
  expect_input_error(plot(fit, "fit", y = new$ldl), "newdata")
  expect_input_error(
    plot(small_fit("probit"), "fit", newdata = new, y = rep("well", 30)),
    "classes"
  )
})
