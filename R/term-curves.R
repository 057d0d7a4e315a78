# Curves: what the effects of continuous covariates have beyond straight lines.
# Without them, a gene that merely tracks age would be found for age's curve.

CURVE_TERMS <- 8L
MOST_CURVES <- 8L

curve_terms <- function(fit) {
  curves <- fit$scaling$curves
  if (is.null(curves)) {
    return(NULL)
  }
  basis <- function(rows) {
    centred <- centre_covariates(rows$covariates, fit$scaling)
    straight <- cbind(rep(1, nrow(centred)), centred)
    waves <- cosines(rows$covariates, curves$knots)
    (waves - straight %*% curves$straight) * curves$unit
  }
  list(curves = linear_term(basis, size_law(LEARNED$curves, fit), 0.5))
}

#' Each curved covariate's `knots`, and what makes the curves uncorrelated with
#' the covariates, whose coefficients thus keep their meaning
#' @noRd
plan_curves <- function(covariates, scaling) {
  knots <- lapply(asplit(covariates, 2L), function(x) {
    if (length(unique(x)) > 2L) unique(stats::quantile(x, 0:20 / 20, type = 1L))
  })
  curved <- which(lengths(knots) > 2L)
  knots[!seq_along(knots) %in% utils::head(curved, MOST_CURVES)] <- list(NULL)
  if (length(curved) == 0L) {
    return(NULL)
  }
  straight <- cbind(1, centre_covariates(covariates, scaling))
  line <- stats::lm.fit(straight, cosines(covariates, knots))
  spread <- sqrt(sum(line$residuals^2) / nrow(covariates))
  if (spread > 1e-6) {
    slopes <- unname(replace(line$coefficients, is.na(line$coefficients), 0))
    list(knots = unname(knots), straight = slopes, unit = 1 / spread)
  }
}

#' Waves that shrink as they quicken, halfway between ranks and the given scale
#' @noRd
cosines <- function(covariates, knots) {
  do.call(cbind, lapply(which(lengths(knots) > 0L), function(k) {
    at <- knots[[k]]
    position <- seq(0, 1, length.out = length(at)) +
      (at - at[1L]) / diff(range(at))
    u <- stats::approx(at, position / 2, covariates[, k], rule = 2L)$y
    outer(u, seq_len(CURVE_TERMS), function(u, j) cos(pi * j * u) / j^1.5)
  }))
}
