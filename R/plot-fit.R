#' Plot the fit against the training responses, in the way that suits the family
#' @noRd
plot_fit <- function(fit) {
  # A few hundred draws place a point as well as the eye can tell.
  fit <- thin_to(fit, 400L)
  plot <- switch(fit$data$response$family,
    gaussian = plot_observed(fit),
    probit = plot_calibration(fit),
    survival = plot_risk_groups(fit)
  )
  plot + ggplot2::labs(
    caption = "Training rows: new rows will be predicted less well"
  )
}

plot_observed <- function(fit) {
  points <- data.frame(
    fitted = unname(fitted(fit)), observed = fit$data$response$y
  )
  limits <- range(points)
  ggplot2::ggplot(points, ggplot2::aes(.data$fitted, .data$observed)) +
    identity_line() +
    ggplot2::geom_point(
      colour = ogbart_colours[["estimate"]],
      alpha = min(0.7, max(0.05, 500 / nrow(points))), stroke = 0, size = 2
    ) +
    ggplot2::coord_equal(xlim = limits, ylim = limits) +
    ggplot2::labs(x = "Fitted value", y = "Observed value") +
    theme_ogbart()
}

plot_calibration <- function(fit) {
  response <- fit$data$response
  bins <- calibration_bins(fitted(fit), response$y, row_counts(fit$data))
  mapping <- ggplot2::aes(
    .data$fitted, .data$observed,
    ymin = .data$lower, ymax = .data$upper
  )
  ggplot2::ggplot(bins, mapping) +
    identity_line() +
    ggplot2::geom_pointrange(colour = ogbart_colours[["estimate"]]) +
    ggplot2::coord_equal(xlim = 0:1, ylim = 0:1) +
    ggplot2::labs(
      x = paste("Fitted probability that y is", response$labels[2L]),
      y = "Observed share, with 95% interval"
    ) +
    theme_ogbart()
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

#' Kaplan-Meier and fitted survival curves of each third of the predictions
#' @noRd
plot_risk_groups <- function(fit) {
  rlang::check_installed("survival")
  labels <- c("Shortest third", "Middle third", "Longest third")
  third <- rank_bins(predict(fit, type = "link"), 3L)
  curves <- lapply(sort(unique(third)), function(k) {
    rows <- which(third == k)
    rbind(
      data.frame(kaplan_meier(fit, rows), curve = "Kaplan-Meier", third = k),
      data.frame(mean_survival(fit, rows), curve = "Fitted", third = k)
    )
  })
  curves <- do.call(rbind, curves)
  curves$third <- factor(curves$third, 3:1, rev(labels))
  is_fitted <- curves$curve == "Fitted"
  mapping <- ggplot2::aes(
    .data$time, .data$survival,
    colour = .data$third, linetype = .data$curve
  )
  ggplot2::ggplot(curves, mapping) +
    ggplot2::geom_step(data = curves[!is_fitted, ]) +
    ggplot2::geom_line(data = curves[is_fitted, ]) +
    ggplot2::scale_colour_viridis_d(end = 0.75) +
    ggplot2::scale_linetype_manual(values = c("Kaplan-Meier" = 1, Fitted = 2)) +
    ggplot2::coord_cartesian(ylim = 0:1) +
    ggplot2::labs(
      x = "Time", y = "Probability of survival",
      colour = "Fitted time", linetype = NULL
    ) +
    theme_ogbart() +
    ggplot2::theme(legend.position = "right")
}

kaplan_meier <- function(fit, rows) {
  observed <- response_table(fit$data$response)[rows, ]
  curve <- survival::survfit(survival::Surv(time, status) ~ 1, data = observed)
  data.frame(time = c(0, curve$time), survival = c(1, curve$surv))
}

#' The fitted survival curve, averaged over `rows`, for as long as they last
#' @noRd
mean_survival <- function(fit, rows) {
  # Denser at the start, where a log-normal curve bends most.
  times <- max(fit$data$response$y[rows]) * seq(0, 1, length.out = 40L)^2
  rows <- spread_sample(rows, 200L)
  curves <- predict_survival(
    thin_to(fit, 100L), training_rows(fit$data, rows),
    row_weights(fit$data)[rows], times,
    interval = "none"
  )
  data.frame(time = times, survival = unname(colMeans(curves)))
}
