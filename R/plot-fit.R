#' Plot the fit against the training responses, in the way that suits the family
#' @noRd
plot_fit <- function(fit, ...) {
  check_no_dots(...)
  # A few hundred draws place a point as well as the eye can tell.
  family_of(fit$data)$plot(thin_to(fit, 400L)) + ggplot2::labs(
    caption = "Training rows: new rows will be predicted less well"
  )
}

identity_line <- function() {
  ggplot2::geom_abline(colour = ogbart_colours[["reference"]], linetype = 2L)
}

#' Event rates in up to ten bins of fitted probability, with Wilson intervals
#' @noRd
calibration_bins <- function(probability, y, counts) {
  bin <- rank_bins(probability, min(10, max(2, sum(counts) %/% 15)))
  totals <- rowsum(counts * cbind(1, unname(probability), y), bin)
  n <- totals[, 1L]
  observed <- totals[, 3L] / n
  z <- stats::qnorm(0.975)
  centre <- (observed + z^2 / (2 * n)) / (1 + z^2 / n)
  half <- z * sqrt(observed * (1 - observed) / n + z^2 / (4 * n^2)) /
    (1 + z^2 / n)
  data.frame(
    fitted = totals[, 2L] / n, observed = observed,
    lower = centre - half, upper = centre + half
  )
}

#' Bins 1 to `bins` of about equal size, by rank; ties share a bin
#' @noRd
rank_bins <- function(x, bins) {
  ceiling((rank(x) - 0.5) * bins / length(x))
}
