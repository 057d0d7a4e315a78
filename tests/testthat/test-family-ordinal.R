grades <- c("low", "mid", "high", "top")

# The latent value is small_data()'s response, with more noise.
ordinal_data <- function() {
  data <- study_data("gaussian")
  withr::local_seed(3)
  latent <- data$y + rnorm(80, sd = 0.5)
  data$y <- cut(latent, c(-Inf, 9, 10, 11, Inf), grades, ordered_result = TRUE)
  data
}

data <- ordinal_data()
fit <- do.call(quick_fit, c(data, draws = 50))

test_that("ordered factors are ordinal by default, and numbers on request", {
  family <- function(y, ...) prepare_data(data$x, y, ...)$response$family
  expect_equal(family(data$y), "ordinal")
  expect_equal(family(as.integer(data$y)), "gaussian")
  expect_equal(family(as.integer(data$y), family = "ordinal"), "ordinal")
  expect_equal(family(ordered(data$y > "mid")), "probit")
  expect_input_error(family(data$y > "mid", family = "ordinal"), "3 to 100")
})

test_that("class probabilities follow the cutpoints", {
  link <- link_draws(fit, training_rows(fit$data))
  draws <- predict(fit, type = "draws")
  expect_equal(dimnames(draws), list(NULL, rownames(data$x), grades))
  below <- pnorm(fit$parameters[, "cutpoint[2]"] - link)
  expect_equal(unname(draws[, , "low"] + draws[, , "mid"]), below)
  chances <- predict(fit)
  expect_equal(chances, colMeans(draws))
  expect_equal(unname(rowSums(chances)), rep(1, 80))
  bands <- predict(fit, interval = "credible", level = 0.8)
  expect_equal(bands[, , "fit"], chances)
  expect_equal(bands[7, "high", "upr"], quantile(draws[, 7, "high"], 0.9)[[1]])

  classes <- predict(fit, type = "class")
  expect_identical(levels(classes), grades)
  expect_gt(mean(classes == data$y), 0.55)
  expect_equal(
    residuals(fit)[data$y == "mid"],
    (chances[, "low"] - chances[, "high"] - chances[, "top"])[data$y == "mid"]
  )
})

test_that("one new row, or none, keeps the shape", {
  for (rows in list(3, integer())) {
    chances <- predict(
      fit, data$x[rows, ],
      covariates = data$covariates[rows, , drop = FALSE],
      offset = data$offset[rows]
    )
    expect_equal(dim(chances), c(length(rows), 4))
    expect_equal(c(chances), as.vector(fitted(fit)[rows, ]), tolerance = 1e-5)
  }
})

test_that("the likelihood is the sampler's, and holds far into the tails", {
  expect_equal(
    rowSums(pointwise_log_likelihood(fit)), fit$parameters[, "log_likelihood"],
    tolerance = 1e-4
  )
  expect_equal(log_normal_between(60, Inf), pnorm(-60, log.p = TRUE))
})

test_that("partial dependence averages each class's probability", {
  curve <- partial_dependence(fit, "g1", values = c(0.1, 0.9), draws = Inf)
  held <- fit
  held$data$x[, 1] <- 0.9
  rows <- training_rows(held$data)
  counted <- rep(1:80, data$weights)
  expected <- colMeans(predict_by_draws(fit, rows, NULL)[counted, ])
  expect_equal(curve$fit[curve$g1 == 0.9], unname(expected))
  expect_equal(nlevels(ggplot2::layer_data(plot(curve))$PANEL), 4)
  map <- partial_dependence(fit, c("g1", "g2"), points = 5, rows = 10)
  expect_equal(nlevels(ggplot2::layer_data(plot(map))$PANEL), 12)
})

test_that("the tables and plots of a fit know its classes", {
  expect_output(print(summary(fit)), '"low" .* < "mid".*cutpoint\\[3\\]')
  expect_setequal(head(inclusion(fit)$name, 2), c("g1", "g2"))
  expect_true(is.finite(glance(fit)$max_rhat))
  table <- augment(fit, interval = "credible")
  expect_identical(table$y, data$y)
  expect_equal(table$.fitted_top, unname(fitted(fit)[, "top"]))
  expect_true(all(table$.lower_mid < table$.upper_mid))
  expect_length(posterior::as_draws_rvars(fit)$cutpoint, 3)
  expect_equal(n_draws(extend(fit, 5, threads = 1)), 110)
})

test_that("cross-validation scores classes, even one that a fold lacks", {
  y <- replace(data$y, which(data$y == "low")[-1], "mid")
  cv <- cv_ogbart(
    data$x, y,
    folds = 3, chains = 1, warmup = 100, draws = 50, threads = 1, seed = 1
  )
  held_out <- cv$predictions
  expect_equal(colnames(held_out$prediction), grades)
  expect_equal(
    log(held_out$prediction[cbind(1:80, as.integer(y))]), held_out$log_density
  )
  expect_gt(cv$metrics$estimate[cv$metrics$metric == "concordance"], 0.75)
  bins <- ggplot2::layer_data(plot(cv, "calibration"), 2)
  expect_equal(nlevels(bins$PANEL), 4)
  expect_equal(ggplot2::layer_data(plot(cv))$x, cv$metrics$estimate)
})

test_that("replicates fall in the classes as often as predicted", {
  drawn <- posterior_predict.ogbart(fit, seed = 1)
  expect_lt(max(abs(tabulate(drawn) / 8000 - colMeans(fitted(fit)))), 0.02)
})
