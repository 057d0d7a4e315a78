# What users see. Draws differ between processors, so the fits are stored ones,
# and figures that pass through single precision are rounded.

# A plot as text: its labels, and each layer's geometry and positions.
describe_plot <- function(plot) {
  built <- ggplot2::ggplot_build(plot)
  labels <- unlist(plot$labels[c("x", "y", "caption")])
  cli::cat_line(names(labels), ": ", labels)
  panel <- built$layout$panel_params[[1L]]
  if (!is.null(panel$y) && panel$y$is_discrete()) print(panel$y$get_labels())
  for (i in seq_along(built$data)) {
    layer <- built$data[[i]]
    cli::cat_line(class(plot$layers[[i]]$geom)[1L], ", ", nrow(layer), " rows")
    shown <- grep("^[xy](min|max)?$", names(layer))
    means <- vapply(layer[shown], function(x) mean(unclass(x)), 0)
    if (length(means) > 0L) print(signif(means, 2L))
  }
}

for (family in all_families) {
  test_that(paste("a fit prints as it did:", family), {
    fit <- saved_fit(family)$fit
    expect_snapshot(print(fit))
    expect_snapshot(print(summary(fit, top = 3)))
  })
}

test_that("fits to several classes, and with a background, print as they did", {
  expect_snapshot(print(saved_fit("ordinal", 2L)$fit))
  expect_snapshot(print(saved_fit("multiclass", 2L)$fit))
  expect_snapshot(print(saved_fit("background", 2L)$fit))
})

test_that("plots show what they did", {
  fit <- saved_fit("probit")$fit
  expect_snapshot(describe_plot(plot(fit, "inclusion")))
  expect_snapshot(describe_plot(plot(fit, "attribution")))
  expect_snapshot(describe_plot(plot(fit, "trace")))
  expect_snapshot(describe_plot(plot(fit, "chains")))
  expect_snapshot(describe_plot(plot(partial_dependence(fit, "g1"))))
})

test_that("cross-validation prints and plots as it did", {
  y <- c(1, 4, 2, 8, 5, 7)
  held_out <- expand.grid(row = 1:6, repetition = 1:2, model = c("a", "b"))
  held_out$model <- as.character(held_out$model)
  held_out$prediction <- y + sin(1:24) * rep(1:2, each = 12)
  held_out$log_density <- dnorm(y, held_out$prediction, log = TRUE)
  data <- list(x = matrix(0, 6), response = new_response("gaussian", y))
  cv <- structure(class = "ogbart_cv", c(
    cv_scores(held_out, data, unit = 1:6, balance = NULL),
    list(
      folds = cbind(rep(1:2, 3), rep(1:2, each = 3)), family = "gaussian",
      runs = data.frame(sweeps = 1:8 * 500, converged = 1:8 > 1), seed = 1
    )
  ))
  expect_snapshot(print(summary(cv)))
  expect_snapshot(describe_plot(plot(cv, "differences")))
})

test_that("messages name the cause", {
  saved <- saved_fit("probit")
  data <- small_data()
  expect_snapshot(error = TRUE, {
    ogbart(data$x, data$y, family = "survival")
    ogbart(data$x, rep("ill", 80))
    ogbart(data$x, data$y, event = 1)
    ogbart(data$x, data$y, chians = 2)
    predict(saved$fit, type = "survival", times = 1)
    predict(saved$fit, interval = "prediction")
    predict(saved$fit, saved$rows[-1L])
    cv_ogbart(data$x, data$y, folds = 100)
    nobs(replace(saved$fit, "states", 1))
  })
})
