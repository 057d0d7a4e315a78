test_that("values of variables equal Shapley's formula", {
  fit <- nested_fit()
  expect_gt(nrow(interactions(fit)), 5)
  expected <- brute_shapley(fit, fit$data$x[1:6, ], as.list(1:5))
  expect_lt(max(abs(shapley(fit)[1:6, ] - expected)), 1e-5)
})

test_that("values of overlapping groups equal Shapley's formula", {
  fit <- nested_fit()
  # The same trees, on a copy of each variable for each of its groups.
  copies <- fit
  variable <- fit$membership$variable
  copies$data$x <- fit$data$x[, variable]
  copies$data$variables <- fit$data$variables[variable, ]
  copies$membership$variable <- seq_along(variable)
  branches <- branch_table(fit)
  first_use <- vapply(seq_len(nrow(branches)), function(branch) {
    first <- above <- branch
    while (!is.na(above <- branches$parent[above])) {
      if (branches$variable[above] == branches$variable[branch]) first <- above
    }
    branches$membership[first]
  }, 0L)
  node <- fit$forests$node
  side <- ifelse(node[node != 0] > 0, 1L, -1L)
  copies$forests$node[node != 0] <- side * first_use

  players <- split(seq_along(variable), fit$membership$group)
  expected <- brute_shapley(copies, copies$data$x[1:6, ], players)
  values <- shapley(fit, level = "group")
  expect_setequal(colnames(values), c("one", "two", "three", "e"))
  expect_lt(max(abs(values[1:6, ] - expected)), 1e-5)
})

for (family in all_families) {
  test_that(paste("a row plus the baseline is the prediction:", family), {
    data <- study_data(family)
    for (level in c("variable", "group")) {
      values <- shapley(
        study_fit(family), data$x[3:12, ], level,
        covariates = data$covariates[3:12, , drop = FALSE],
        offset = data$offset[3:12], rows = 30
      )
      expect_equal(tail(colnames(values), 2), c("age", "(offset)"))
      expect_equal(
        rowSums(values) + attr(values, "baseline"),
        predict_study(family, 3:12, type = "link"),
        tolerance = 1e-5
      )
    }
  })
}

test_that("intervals are the quantiles of each draw's values", {
  fit <- thin_fit(study_fit("gaussian"), 15L)
  by_draw <- sapply(seq_len(n_draws(fit)), function(draw) {
    shapley(as_one_chain(fit, draw))[, ]
  }, simplify = "array")
  values <- shapley(fit, interval = 0.8)
  ends <- apply(by_draw, 1:2, quantile, c(0.1, 0.9))
  expect_equal(attr(values, "lower"), ends[1, , ], tolerance = 1e-5)
  expect_equal(attr(values, "upper"), ends[2, , ], tolerance = 1e-5)
})

test_that("a row's values do not depend on the rows beside it", {
  x <- small_data()$x
  many <- shapley(small_fit(), x[rep(1:80, 14), ], interval = 0.5)
  one <- shapley(small_fit(), x[80, ], interval = 0.5)
  expect_equal(many[1120, ], one[1, ])
  expect_equal(attr(many, "upper")[1120, ], attr(one, "upper")[1, ])
  expect_equal(dim(shapley(small_fit(), x[0, ], interval = 0.5)), c(0, 12))
})

test_that("a patient's bars add up, and a cohort is coloured by value", {
  values <- shapley(study_fit("gaussian"), interval = 0.9)
  patient <- plot(values, row = "s5", top = 3)
  bars <- patient$data
  rest <- signif(sum(values["s5", ]) - sum(bars$value), 3)
  expect_match(patient$labels$subtitle, paste("12 others, with a sum of", rest))
  expect_equal(
    bars$lower[1], attr(values, "lower")["s5", sub(" =.*", "", bars$label[1])]
  )
  points <- plot(values, top = 1)$data
  expect_equal(levels(points$label), "g1")
  expect_gt(cor(points$rank, points$value), 0.95)
  expect_output(print(values), "80 rows by 15 columns")

  for (level in c("variable", "group")) {
    values <- shapley(awkward_fit(), level = level)
    expect_no_warning(ggplot2::ggplot_build(plot(values)))
    expect_no_warning(ggplot2::ggplot_build(plot(values, row = 2)))
  }
})

test_that("unusable arguments are errors", {
  fit <- small_fit()
  expect_input_error(shapley(fit, level = 0.9), "level")
  expect_input_error(shapley(fit, interval = 95), "interval")
  expect_input_error(shapley(fit, rows = 0), "rows")
  expect_input_error(plot(shapley(fit), row = "nobody"), "row")
})
