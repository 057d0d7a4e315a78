for (family in all_families) {
  test_that(paste("it averages predictions with values set:", family), {
    table <- partial_dependence(
      study_fit(family), c("site", "g2"),
      values = list(g2 = c(0.2, 0.7)), level = 0.8
    )
    expect_named(table, c("site", "g2", "fit", "lwr", "upr"))
    expect_equal(nrow(table), 6)
    data <- study_data(family)
    data$x$site[] <- "south"
    data$x$g2 <- 0.7
    draws <- predict_study(family, 1:80, type = "draws", data = data)
    averages <- switch(family,
      gaussian = rowMeans(draws),
      probit = apply(draws, 1, weighted.mean, data$weights),
      survival = exp(rowMeans(log(draws)))
    )
    expect_equal(
      unlist(table[table$site == "south" & table$g2 == 0.7, 3:5]),
      c(mean(averages), quantile(averages, c(0.1, 0.9))),
      tolerance = 1e-4, ignore_attr = TRUE
    )
  })
}

test_that("it finds the slope of a signal and none for noise", {
  rise <- function(variable) {
    diff(partial_dependence(small_fit(), variable, values = c(0.2, 0.8))$fit)
  }
  expect_equal(rise("g1"), 4 * 0.6, tolerance = 0.2)
  expect_identical(rise(1), rise("g1"))
  expect_lt(abs(rise("g9")), 0.15)
})

test_that("a subsample of rows and draws is close and repeatable", {
  fit <- small_fit("probit")
  full <- partial_dependence(fit, "g1", rows = Inf, draws = Inf)
  withr::local_seed(1)
  before <- .Random.seed
  part <- partial_dependence(fit, "g1", rows = 40, draws = 150)
  expect_identical(.Random.seed, before)
  expect_false(identical(part$fit, full$fit))
  expect_lt(max(abs(part$fit - full$fit)), 0.08)
})

test_that("rows are sampled in proportion to their counts", {
  expect_equal(spread_sample(1:3, 5, c(2, 6, 2)), c(1, 2, 2, 2, 3))
  expect_equal(spread_sample(4:6, 100), 4:6)
})

test_that("unusable variables and values are errors", {
  fit <- study_fit("gaussian")
  expect_input_error(partial_dependence(fit, "{g}"), "\\{g\\}")
  expect_input_error(partial_dependence(fit, "age"), "covariate")
  expect_input_error(partial_dependence(fit, 1.5), "no variable")
  expect_input_error(partial_dependence(fit, 1:3), "one or two")
  expect_input_error(partial_dependence(fit, c(1, 1)), "different")
  expect_input_error(partial_dependence(fit, "site", values = "west"), "north")
  expect_input_error(partial_dependence(fit, 1, values = Inf), "finite")
  expect_input_error(partial_dependence(fit, 1:2, values = 1:2), "list")
  expect_input_error(partial_dependence(fit, 1, rows = 0), "rows")
  expect_input_error(partial_dependence(fit, 1, grid = 3), "grid")
})

test_that("each kind of variable gets its kind of plot", {
  fit <- study_fit("gaussian")
  shape <- function(variables) {
    plot <- plot(partial_dependence(fit, variables, points = 5))
    panels <- nlevels(ggplot2::layer_data(plot)$PANEL)
    paste(class(plot$layers[[1]]$geom)[1], panels, plot$labels$x)
  }
  expect_equal(shape("g1"), "GeomRibbon 1 g1")
  expect_equal(shape("site"), "GeomPointrange 1 site")
  expect_equal(shape(c("site", "g1")), "GeomRibbon 3 g1")
  expect_equal(shape(c("g1", "site")), "GeomRibbon 3 g1")
  expect_equal(shape(c("g2", "g1")), "GeomRect 3 g2")
})

test_that("any name survives into the table and the plot", {
  data <- small_data()
  colnames(data$x)[1:2] <- c("fit", "50% `{a}`")
  fit <- quick_fit(data$x, data$y)
  expect_equal(plot(partial_dependence(fit, 2))$labels$x, "50% `{a}`")
  table <- partial_dependence(fit, "fit")
  expect_equal(ggplot2::layer_data(plot(table), 2)$y, table[[2]])
})

test_that("a conditional curve leaves out the draws without the variable", {
  fit <- small_fit()
  rise <- function(...) {
    diff(partial_dependence(fit, "g5", values = c(0.1, 0.9), ...)$fit)
  }
  table <- inclusion(fit)
  probability <- table$probability[table$name == "g5"]
  expect_lt(probability, 0.9)
  expect_equal(rise(conditional = TRUE) * probability, rise(), tolerance = 1e-3)
  curve <- partial_dependence(fit, "g5", conditional = TRUE)
  expect_match(plot(curve)$labels$caption, "if included")
  expect_input_error(
    partial_dependence(awkward_fit(), 9, conditional = TRUE), "No draw"
  )
})
