#' Show the results of cross-validation
#'
#' `print()` shows each score with its standard error and, for a comparison,
#' the paired differences from the first model. `summary()` adds the range of
#' the scores over the repeats and the length of the runs.
#'
#' @param x,object The result of [cv_ogbart()].
#' @param type `"scores"` plots each model's scores, with those of single
#'   repeats as ticks. `"differences"` plots the paired differences from the
#'   first model, which are the ones to judge a comparison by: scores on the
#'   same rows share most of their error. `"calibration"` compares the first
#'   repeat's predictions with the response, as [plot.ogbart()] describes
#'   for its type `"fit"`.
#' @param model The name of the model whose calibration is drawn; by default the
#'   first that uses X.
#' @param ... Must be empty.
#' @return `print()` returns `x` invisibly, and `plot()` a ggplot object.
#'   `summary()` returns a list of class `summary.ogbart_cv`: `object` without
#'   its predictions, and with the `lowest` and `highest` score of any repeat
#'   added to `metrics`.
#' @examples
#' set.seed(1)
#' X <- matrix(runif(300), 60)
#' y <- X[, 1] + rnorm(60, sd = 0.3) > 0.5
#' priors <- list(soft = ogbart_prior(), hard = ogbart_prior(bandwidth = 0))
#' cv <- cv_ogbart(X, y,
#'   prior = priors, folds = 3,
#'   warmup = 100, draws = 100, chains = 2, seed = 1
#' )
#'
#' summary(cv)
#' plot(cv, "differences")
#' @export
summary.ogbart_cv <- function(object, ...) {
  check_no_dots(...)
  scores <- matrix(object$by_repeat$estimate, nrow = ncol(object$folds))
  object$metrics$lowest <- apply(scores, 2L, min)
  object$metrics$highest <- apply(scores, 2L, max)
  object[c("predictions", "outcomes")] <- NULL
  structure(object, class = "summary.ogbart_cv")
}

#' @rdname summary.ogbart_cv
#' @export
print.ogbart_cv <- function(x, ...) {
  cli::cat_line("Cross-validation (", x$family, "): ", cv_design(x))
  if (!is.null(x$balance)) {
    cli::cat_line("Balanced deviance gives events weight ", x$balance, ".")
  }
  scores <- x$metrics
  if (ncol(x$folds) == 1L) scores[c("lowest", "highest")] <- NULL
  writeLines(score_lines("Held-out scores", scores))
  if (nrow(x$differences) > 0L) {
    title <- paste("Paired differences from", scores$model[1L])
    writeLines(score_lines(title, x$differences, named = TRUE))
  }
  unsettled <- sum(!x$runs$converged, na.rm = TRUE)
  if (unsettled > 0L) {
    cat("\nPredictions had not settled in", unsettled, "of the fits.\n")
  }
  invisible(x)
}

#' @export
print.summary.ogbart_cv <- function(x, ...) {
  print.ogbart_cv(x)
  cli::cat_line(
    "\n", nrow(x$runs), " fits of ", format_range(x$runs$sweeps),
    " sweeps per chain; seed ", x$seed, "."
  )
  invisible(x)
}

cv_design <- function(x) {
  paste0(
    nrow(x$folds), " rows, ", format_range(apply(x$folds, 2L, max)), " folds, ",
    count_of(ncol(x$folds), "repeat")
  )
}

format_range <- function(x) {
  paste(vapply(unique(range(x)), with_commas, ""), collapse = " to ")
}

#' Each row's numbers, to the second digit of its standard error
#' @noRd
score_lines <- function(title, table, named = !is_constant(table$model)) {
  places <- pmax(0, 1 - floor(log10(table$se)))
  places[!is.finite(places)] <- 3
  cells <- lapply(Filter(is.numeric, table), decimals, as.integer(places))
  if (!is.null(table$p_value)) {
    cells$p_value <- format.pval(table$p_value, digits = 2L, eps = 0.001)
  }
  labels <- table$metric
  if (named) labels <- paste(format(labels), table$model, sep = "  ")
  table_lines(title, labels, cells)
}

#' @rdname summary.ogbart_cv
#' @export
plot.ogbart_cv <- function(x, type = "scores", ..., model = NULL) {
  check_no_dots(...)
  check_choice(type, c("scores", "differences", "calibration"))
  if (type == "calibration") {
    return(plot_cv_calibration(x, model))
  }
  if (!is.null(model)) abort_ogbart("{.arg model} is only for calibration.")
  plot_cv_scores(x, type)
}

plot_cv_calibration <- function(x, model) {
  models <- unique(x$predictions$model)
  model <- model %||% c(setdiff(models, "without X"), models)[1L]
  check_choice(model, models)
  shown <- x$predictions$model == model & x$predictions$repetition == 1L
  family_of(x$outcomes)$plot(x$predictions[shown, ], x$outcomes) +
    ggplot2::labs(caption = paste0(
      "Held-out predictions from ", max(x$folds[, 1L]), " folds",
      if (length(models) > 1L) paste0("\nModel: ", short_labels(model, 60L))
    ))
}

plot_cv_scores <- function(x, type) {
  labelled <- function(table) {
    models <- rev(unique(table$model))
    table$model <- factor(table$model, models, short_labels(models))
    titles <- families()[[x$family]]$metrics
    titles["deviance"] <- "Deviance (lower is better)"
    table$metric <- factor(table$metric, names(titles), titles)
    table
  }
  colour <- ogbart_colours[["reference"]]
  if (type == "scores") {
    table <- x$metrics
    title <- "Held-out score"
    background <- if (ncol(x$folds) > 1L) {
      ggplot2::geom_point(
        data = labelled(x$by_repeat), shape = "|", size = 4, colour = colour
      )
    }
  } else {
    table <- x$differences
    if (nrow(table) == 0L) {
      abort_ogbart("There is only one model, so there are no differences.")
    }
    table$estimate <- table$difference
    title <- paste("Paired difference from", short_labels(table$reference[1L]))
    background <- ggplot2::geom_vline(
      xintercept = 0, colour = colour, linetype = 2L
    )
  }
  plot_score_table(labelled(table), background) +
    ggplot2::labs(x = title, y = NULL, caption = paste0(
      "Bars: approximate 95% confidence intervals",
      if (type == "scores" && ncol(x$folds) > 1L) "; ticks: single repeats",
      "\n", cv_design(x)
    ))
}

plot_score_table <- function(table, background) {
  z <- stats::qnorm(0.975)
  interval <- ggplot2::aes(
    xmin = .data$estimate - z * .data$se, xmax = .data$estimate + z * .data$se
  )
  ggplot2::ggplot(table, ggplot2::aes(.data$estimate, .data$model)) +
    background +
    ggplot2::geom_pointrange(interval, colour = ogbart_colours[["estimate"]]) +
    ggplot2::facet_wrap("metric", ncol = 1L, scales = "free_x") +
    theme_ogbart()
}
