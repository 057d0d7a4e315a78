# What the default model is for. test-exact-default.R shows that it is sampled
# rightly.

default_fit <- function(x, y, ...) {
  ogbart(x, y, ..., draws = 200, thin = 5, chains = 2, threads = 1, seed = 1)
}

found <- function(fit) with(inclusion(fit), sort(name[probability > 0.9]))

rmse <- function(a, b) sqrt(mean((a - b)^2))

test_that("one wild response, or heavy tails, cost little", {
  withr::local_seed(1)
  x <- matrix(rnorm(200 * 100), 200)
  f <- 1.5 * rowSums(x[, 1:3])
  noise <- rnorm(200)
  clean <- rmse(fitted(default_fit(x, f + noise)), f)
  for (wild in c(140, -1e12)) {
    fit <- default_fit(x, replace(f + noise, 5, wild))
    expect_identical(found(fit), paste0("V", 1:3))
    expect_lt(rmse(fitted(fit), f), 1.5 * clean)
    expect_equal(summary(fit)$outliers$row[1], 5, ignore_attr = TRUE)
  }
  expect_lt(rmse(fitted(default_fit(x, f + rt(200, 2))), f), 2 * clean)
})

test_that("a few carriers of a large effect are explained, not set aside", {
  withr::local_seed(2)
  x <- cbind(rare = rep(1:0, c(5, 295)), matrix(rnorm(300 * 200), 300))
  fit <- default_fit(x, 15 * x[, "rare"] + rnorm(300))
  expect_identical(found(fit), "rare")
  expect_equal(mean(fitted(fit)[1:5]), 15, tolerance = 0.1)
})

test_that("a mostly tied response is not fitted by setting the rest aside", {
  withr::local_seed(3)
  x <- matrix(rnorm(200 * 5), 200)
  y <- pmax(x[, 1] + rnorm(200) - 1, 0)
  expect_equal(mean(fitted(default_fit(x, y))), mean(y), tolerance = 0.1)
})

test_that("a pair with no main effects is found, and predicted", {
  withr::local_seed(4)
  x <- matrix(rnorm(400 * 300), 400)
  f <- 3 * sign(x[, 1]) * sign(x[, 2])
  fit <- ogbart(x, f + rnorm(400), threads = 1, seed = 1)
  expect_identical(found(fit), c("V1", "V2"))
  expect_lt(rmse(fitted(fit), f), 1)
})

test_that("a chain that has missed an effect restarts from one that has not", {
  withr::local_seed(5)
  x <- matrix(rnorm(200 * 4), 200)
  fit <- default_fit(x, 5 * x[, 1] + rnorm(200))
  expect_null(catch_up(fit))
  fit$parameters[1:200, "log_likelihood"] <- -1000
  ahead <- catch_up(fit)
  expect_identical(ahead$run$draws, 0L)
  expect_identical(ahead$states[[1]]$value, fit$states[[2]]$value)
  expect_identical(ahead$states[[1]]$rng, fit$states[[1]]$rng)
})

test_that("the verdict fails when only the predictions disagree", {
  withr::local_seed(6)
  x <- matrix(rnorm(100 * 2), 100)
  fit <- default_fit(x, 3 * rowSums(x) + rnorm(100))
  expect_lt(run_error(fit), 1)
  first_chain <- seq_len(length(fit$forests$node) / 3)
  is_leaf <- first_chain[fit$forests$node[first_chain] == 0]
  fit$forests$value[is_leaf] <- fit$forests$value[is_leaf] + 0.002
  expect_lt(inclusion_error(fit), 1)
  expect_gt(run_error(fit), 1)
})

test_that("a background helps predictions, and leaves findings as they are", {
  withr::local_seed(7)
  hidden <- rnorm(260)
  x <- outer(hidden, rep(0.4, 300)) + rnorm(260 * 300)
  y <- hidden + rnorm(260, sd = 0.3)
  fit <- default_fit(x[1:60, ], y[1:60])
  sparse <- default_fit(
    x[1:60, ], y[1:60],
    prior = ogbart_prior(background = FALSE)
  )
  errors <- vapply(list(fit, sparse), function(fit) {
    rmse(predict(fit, x[-(1:60), ]), y[-(1:60)])
  }, 0)
  expect_lt(errors[1], 0.85 * errors[2])
  expect_identical(inclusion(fit), inclusion(sparse))
  longer <- lapply(list(fit, sparse), extend, draws = 20, threads = 1)
  expect_identical(inclusion(longer[[1]]), inclusion(longer[[2]]))
  expect_identical(n_draws(longer[[1]]), 440L)
})

test_that("independent variables get no background unless the data ask", {
  withr::local_seed(10)
  x <- matrix(rnorm(150 * 200), 150)
  expect_null(default_fit(x, x[, 1] + rnorm(150))$background)
})

test_that("a gene that tracks a covariate is not found for its curve", {
  withr::local_seed(8)
  age <- runif(200, 30, 80)
  x <- cbind(tracker = age + rnorm(200, sd = 4), matrix(rnorm(200 * 50), 200))
  y <- ((age - 55) / 12)^2 + rnorm(200)
  fit <- default_fit(x, y, covariates = age)
  expect_lt(max(inclusion(fit)$probability), 0.5)
  blind <- default_fit(
    x, y,
    covariates = age, prior = ogbart_prior(preset = "paper")
  )
  expect_identical(found(blind), "tracker")
})

test_that("random intercepts agree with lme4, and a new level gets none", {
  skip_if_not_installed("lme4")
  withr::local_seed(9)
  patient <- rep(1:60, each = 3)
  d <- data.frame(matrix(rnorm(60 * 100), 60)[patient, ], patient)
  y <- 2 * d$X1 + rnorm(60, sd = 1.5)[patient] + rnorm(180, sd = 0.5)
  fit <- default_fit(d, y, covariates = ~ (1 | patient))
  expect_identical(found(fit), "X1")
  truth <- as.data.frame(lme4::VarCorr(lme4::lmer(y ~ X1 + (1 | patient), d)))
  means <- colMeans(fit$parameters)[c("sd[patient]", "sigma")]
  expect_equal(unname(means / truth$sdcor), c(1, 1), tolerance = 0.1)

  strangers <- transform(d, patient = -patient)
  expect_lt(rmse(predict(fit, strangers), 2 * d$X1), 0.7)
  width <- function(rows) {
    mean(predict(fit, rows, interval = "prediction")[, 3] - predict(fit, rows))
  }
  expect_gt(width(strangers), 2 * width(d))
})
