test_that("new rows get the background of the same training rows", {
  fit <- dense_fit()
  expected <- predict(fit, type = "draws")
  expect_equal(
    predict(fit, fit$data$x[50:1, ], type = "draws"), expected[, 50:1],
    tolerance = 1e-5
  )
  scaled <- list(x = scale_rows(fit, fit$data$x), is_scaled = TRUE)
  expect_equal(pnorm(link_draws(fit, scaled)), expected, tolerance = 1e-5)
})

test_that("partial dependence moves the background too", {
  fit <- dense_fit()
  x <- fit$data$x
  x[, c("g2", "g50")] <- rep(c(3, -1), each = nrow(x))
  for (type in c("response", "link")) {
    curve <- partial_dependence(
      fit, c("g2", "g50"),
      values = list(c(0, 3), -1), type = type
    )
    expect_equal(curve$fit[2], mean(predict(fit, x, type)), tolerance = 1e-5)
  }
})

test_that("Shapley values with a background equal the formula", {
  fit <- dense_fit()
  expected <- brute_shapley(fit, fit$data$x[1:4, ], fit$data$groups)
  expect_lt(max(abs(shapley(fit, level = "group")[1:4, ] - expected)), 1e-5)
  values <- shapley(fit)
  expect_equal(
    rowSums(values) + attr(values, "baseline"), predict(fit, type = "link"),
    tolerance = 1e-5
  )
})

test_that("overlapping groups divide a variable's background equally", {
  fit <- dense_fit()
  fit$forests$value[fit$forests$node == 0] <- 0
  genes <- shapley(fit)
  # Group b gains g1.
  fit$membership$variable[31] <- 1L
  groups <- new_explainer(fit, "group")
  values <- shapley_means(groups, 1L, training_rows(fit$data))
  expect_equal(
    values[, "a"], rowSums(genes[, 1:30]) - genes[, 1] / 2,
    tolerance = 1e-5
  )
})

test_that("intervals with a background are quantiles over the draws", {
  fit <- dense_fit()
  x <- fit$data$x[1:3, ]
  for (level in c("variable", "group")) {
    by_draw <- sapply(seq_len(n_draws(fit)), function(draw) {
      explainer <- new_explainer(as_one_chain(fit, draw), level)
      shapley_means(explainer, 1L, list(x = x))
    }, simplify = "array")
    ends <- apply(by_draw, 1:2, quantile, c(0.1, 0.9))
    values <- shapley(fit, x, level, interval = 0.8)
    expect_equal(attr(values, "lower"), ends[1, , ], tolerance = 1e-5)
    expect_equal(attr(values, "upper"), ends[2, , ], tolerance = 1e-5)
  }
})

test_that("curves and random intercepts are credited to their own inputs", {
  withr::local_seed(1)
  x <- small_data()$x
  clinic <- data.frame(
    age = runif(80, -1, 1), dose = runif(80), site = gl(8, 10)
  )
  y <- 4 * x[, 1] + 4 * clinic$age^2 + clinic$dose + rnorm(8)[clinic$site] +
    rnorm(80, sd = 0.2)
  fit <- quick_fit(
    data.frame(x, clinic), y,
    covariates = ~ age + dose + (1 | site)
  )
  new <- data.frame(x, clinic)[c(1, 1, 1, 1), ]
  new$age[2] <- 0.1
  new$site <- c("1", "1", "5", "unseen")
  values <- shapley(fit, new, interval = 0.9)
  link <- predict(fit, new)
  expect_equal(
    rowSums(values) + attr(values, "baseline"), link,
    tolerance = 1e-5
  )
  expect_equal(
    c(values[2, "age"] - values[1, "age"], diff(values[2:4, "site"])),
    c(link[2] - link[1], link[3] - link[1], link[4] - link[3]),
    tolerance = 1e-4, ignore_attr = TRUE
  )
  widths <- attr(values, "upper")[, "site"] - attr(values, "lower")[, "site"]
  expect_gt(widths[4], 2 * widths[1])
  expect_equal(nrow(expect_silent(shapley(fit, new[0, ]))), 0)
})
