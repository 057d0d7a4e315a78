for (family in all_families) {
  test_that(paste("new rows agree with training rows:", family), {
    fit <- study_fit(family)
    rows <- c(15, 3, 40)
    expect_equal(predict_study(family, rows), predict(fit)[rows])
    expect_named(predict_study(family, rows), c("s15", "s3", "s40"))
    bands <- predict(fit, interval = "credible")
    expect_equal(
      predict_study(family, 15, interval = "confidence"),
      bands[15, , drop = FALSE],
      tolerance = 1e-6
    )
    expect_equal(bands[, "fit"], predict(fit), tolerance = 1e-5)
  })

  test_that(paste("credible intervals are quantiles of the draws:", family), {
    fit <- study_fit(family)
    draws <- predict(fit, type = "draws")
    expect_equal(dim(draws), c(300, 80))
    bands <- predict(fit, interval = "credible", level = 0.8)
    expect_equal(colnames(bands), c("fit", "lwr", "upr"))
    expect_equal(bands[, "lwr"], apply(draws, 2, quantile, 0.1))
    expect_equal(bands[, "upr"], apply(draws, 2, quantile, 0.9))
  })

  test_that(paste("offset and covariates shift the link:", family), {
    data <- study_data(family)
    before <- predict_study(family, 1:4, type = "link", preset = "paper")
    data$offset <- data$offset + 2
    data$covariates$age <- data$covariates$age + 10
    expect_equal(
      predict_study(family, 1:4, type = "link", data = data, preset = "paper"),
      before + 2 + 10 * coef(study_fit(family, "paper"))[["age"]],
      tolerance = 1e-5
    )
  })

  test_that(paste("zero rows keep their shape:", family), {
    fit <- small_fit(family)
    none <- small_data(family)$x[0, ]
    expect_length(predict(fit, none), 0)
    expect_equal(dim(predict(fit, none, interval = "credible")), c(0, 3))
    expect_equal(dim(predict(fit, none, type = "draws")), c(300, 0))
  })
}

test_that("the default is the posterior mean of the response", {
  for (family in c("gaussian", "probit")) {
    fit <- study_fit(family)
    draws <- predict(fit, type = "draws")
    expect_equal(predict(fit), colMeans(draws), tolerance = 1e-5)
  }
})

test_that("a formula fit finds covariates and offset in newdata", {
  data <- small_data()
  table <- data.frame(data$x, y = data$y, age = sqrt(1:80), base = 1:80 / 50)
  fit <- quick_fit(y ~ . + offset(base), table, covariates = ~age)
  expect_equal(unname(predict(fit, table[9:7, ])), unname(fitted(fit)[9:7]))
  expect_length(predict(fit, table[0, ]), 0)
})

test_that("classes come back in the type of y", {
  fit <- small_fit("probit")
  classes <- predict(fit, type = "class")
  expect_equal(levels(classes), c("healthy", "ill"))
  expect_equal(classes == "ill", unname(predict(fit) > 0.5))
  expect_gt(mean(classes == small_data("probit")$y), 0.85)
  expect_length(predict(fit, small_data()$x[0, ], type = "class"), 0)
})

test_that("prediction intervals cut the right tails of the mixture", {
  fit <- study_fit("gaussian", "paper")
  draws <- predict(fit, type = "draws")
  noise <- outer(fit$parameters[, "sigma"], sqrt(fit$data$weights), "/")
  bands <- predict(fit, interval = "prediction", level = 0.9)
  below <- function(limit) colMeans(pnorm(t(limit - t(draws)) / noise))
  expect_lt(max(abs(below(bands[, "lwr"]) - 0.05)), 1e-5)
  expect_lt(max(abs(below(bands[, "upr"]) - 0.95)), 1e-5)
})

test_that("mixture quantiles hold for awkward mixtures", {
  withr::local_seed(1)
  means <- cbind(
    two_modes = rep(c(-50, 50), c(60, 140)), skewed = rexp(200)^3,
    one_normal = 0, outlier = c(1e4, rnorm(199))
  )
  sds <- rexp(200) + 0.01
  fit <- small_fit()
  fit$run$draws <- 100L
  fit$parameters <- cbind(sigma = sds)
  for (p in c(0.0005, 0.05, 0.29, 0.5, 0.99)) {
    value <- c(predictive_quantiles(fit, means, rep(1, 4), p))
    expect_lt(max(abs(colMeans(pnorm(t(value - t(means)) / sds)) - p)), 1e-5)
  }
})

test_that("90% prediction intervals cover about 90% of new rows", {
  withr::local_seed(1)
  x <- matrix(runif(1400 * 4), 1400)
  log_time <- 2 * x[, 1] + sin(4 * x[, 2]) + rnorm(1400, sd = 0.5)
  train <- 1:400
  coverage <- function(y, truth) {
    fit <- quick_fit(x[train, ], y[train])
    bands <- predict(fit, x[-train, ], interval = "prediction", level = 0.9)
    mean(bands[, "lwr"] < truth[-train] & truth[-train] < bands[, "upr"])
  }
  expect_lt(abs(coverage(log_time, log_time) - 0.9), 0.04)
  limit <- rnorm(1400, 2)
  y <- survival::Surv(exp(pmin(log_time, limit)), log_time < limit)
  expect_lt(abs(coverage(y, exp(log_time)) - 0.9), 0.04)
})

test_that("survival curves pass through the median and the interval", {
  bands <- predict_study("survival", 4, interval = "prediction", level = 0.8)
  times <- c(0, bands[1, c("lwr", "fit", "upr")])
  curve <- predict_study("survival", 4, type = "survival", times = times)
  expect_equal(as.vector(curve), c(1, 0.9, 0.5, 0.1), tolerance = 1e-4)
})

test_that("survival curves have credible bands", {
  x <- small_data()$x
  y <- small_data("survival")$y
  fit <- quick_fit(x, y, prior = ogbart_prior(outliers = FALSE))
  curves <- function(rows, ...) {
    predict(fit, x[rows, ], "survival", ..., times = c(0.5, 2))
  }
  bands <- curves(1:4, interval = "credible")
  expect_equal(dimnames(bands)[-1], list(c("0.5", "2"), c("fit", "lwr", "upr")))
  expect_equal(bands[, , "fit"], curves(1:4))
  medians <- predict(fit, x[1:4, ], "draws")[, 3]
  alive <- plnorm(2, log(medians), fit$parameters[, "sigma"], FALSE)
  expect_equal(bands[[3, "2", "upr"]], quantile(alive, 0.975)[[1]])
  expect_equal(dim(curves(0)), c(0, 2))
  expect_equal(dim(curves(0, interval = "credible")), c(0, 2, 3))
  expect_equal(dim(predict(fit, x[0, ], interval = "prediction")), c(0, 3))
})

test_that("predictions leave the random stream alone", {
  fit <- study_fit("survival")
  withr::local_seed(1)
  before <- .Random.seed
  first <- predict(fit, interval = "prediction")
  expect_identical(.Random.seed, before)
  expect_identical(predict(fit, interval = "prediction"), first)
})

test_that("rows in different chunks keep their own weights", {
  fit <- small_fit()
  x <- small_data()$x
  rows <- rep_len(1:7, 34000)
  weights <- 2^(1:7)
  expect_gt(length(row_chunks(fit, training_rows(fit$data, rows))), 1)
  bands <- function(rows) {
    predict(fit, x[rows, ], interval = "prediction", weights = weights[rows])
  }
  expect_equal(bands(rows), bands(1:7)[rows, ], tolerance = 1e-6)
})

test_that("a weighted fit asks for the weights of new rows", {
  data <- small_data()
  fit <- quick_fit(data$x, data$y, weights = rep(c(50, 100), 40))
  expect_input_error(predict(fit, data$x, interval = "prediction"), "weights")
  expect_equal(predict(fit, data$x), predict(fit))
})

test_that("requests that make no sense are errors", {
  fit <- small_fit()
  probit <- small_fit("probit")
  expect_input_error(predict(fit, type = "class"), "gaussian fits")
  expect_input_error(predict(fit, type = "survival", times = 1), "gaussian")
  expect_input_error(predict(fit, type = "prob"), "type")
  expect_input_error(predict(fit, times = 1), "times")
  expect_input_error(predict(fit, intervals = "credible"), "intervals")
  expect_input_error(predict(fit, interval = "credible", level = 95), "level")
  expect_input_error(predict(fit, NULL, "draws", "credible"), "interval")
  expect_input_error(predict(fit, offset = rep(1, 80)), "newdata")
  expect_input_error(predict(fit, weights = c(1, 2)), "weights")
  expect_input_error(predict(fit, weights = 0), "weights")
  expect_input_error(predict(probit, interval = "prediction"), "credible")
  survival <- small_fit("survival")
  expect_input_error(predict(survival, type = "survival"), "times")
  expect_input_error(predict(survival, type = "survival", times = -1), "times")
})

test_that("threads change no prediction, and last for one call", {
  fit <- small_fit()
  expect_identical(predict(fit, threads = 2), predict(fit, threads = 1))
  expect_null(getOption("ogbart.threads"))
  expect_input_error(predict(fit, threads = 0), "threads")
})

test_that("predicted classes keep the levels of y, even unused ones", {
  two <- iris[51:150, ]
  classes <- predict(quick_fit(two[1:4], two$Species), type = "class")
  expect_identical(levels(classes), levels(iris$Species))
  expect_gt(mean(classes == two$Species), 0.9)
})
