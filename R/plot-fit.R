#' Plot predictions against responses that the fit behind them never saw
#'
#' Among many predictors, a fit separates its own rows even if they are noise.
#' @noRd
plot_fit <- function(fit, ..., newdata = NULL, y = NULL, folds = 5, id = NULL,
                     times = NULL, threads = NULL) {
  local_threads(threads)
  if (is.null(newdata)) {
    check_no_dots(...)
    if (!is.null(y)) abort_ogbart("{.arg y} is the response of {.arg newdata}.")
    return(plot(cross_validate_fit(fit, folds, id, times), "calibration"))
  }
  family <- family_of(fit$data)
  new <- rows_with_response(fit, newdata, y, ...)
  family$check(new$response, "the new rows")
  new$response$times <- family$follow_up(new$response, times)
  family$plot(predict_held_out(fit, new$rows, new), new) +
    ggplot2::labs(caption = count_of(nrow(new$rows$x), "new row"))
}

plot_calibration <- function(bins, title) {
  ggplot2::ggplot(bins, ggplot2::aes(.data$predicted, .data$observed)) +
    identity_line() +
    ggplot2::geom_pointrange(
      ggplot2::aes(ymin = .data$lower, ymax = .data$upper),
      colour = ogbart_colours[["estimate"]], size = 0.3
    ) +
    ggplot2::coord_equal(xlim = 0:1, ylim = 0:1) +
    ggplot2::scale_x_continuous(title, labels = as.character) +
    ggplot2::labs(y = "Observed share, with 95% interval") +
    theme_ogbart()
}

identity_line <- function() {
  ggplot2::geom_abline(colour = ogbart_colours[["reference"]], linetype = 2L)
}

#' Event rates in up to ten bins of probability, with Wilson intervals
#' @noRd
calibration_bins <- function(probability, y, data) {
  counts <- row_counts(data)
  bin <- rank_bins(probability, min(10, max(2, sum(counts) %/% 15)))
  totals <- rowsum(counts * cbind(1, unname(probability), y), bin)
  n <- totals[, 1L]
  observed <- totals[, 3L] / n
  z <- stats::qnorm(0.975)
  centre <- (observed + z^2 / (2 * n)) / (1 + z^2 / n)
  half <- z * sqrt(observed * (1 - observed) / n + z^2 / (4 * n^2)) /
    (1 + z^2 / n)
  data.frame(
    predicted = totals[, 2L] / n, observed = observed,
    lower = centre - half, upper = centre + half
  )
}

#' Bins 1 to `bins` of about equal size, by rank; ties share a bin
#' @noRd
rank_bins <- function(x, bins) {
  ceiling((rank(x) - 0.5) * bins / length(x))
}
