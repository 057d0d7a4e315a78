# Keeping outliers out of the centre and the scale, which the priors refer to.

# The sampler's unit of a measured response, in standard deviations.
SDS_IN_UNIT <- 4

#' The limits past which a value is wild: about five standard deviations out
#'
#' The spread of the distinct values counts too, since most may be tied.
#' @noRd
wild_limits <- function(value) {
  inner_range <- function(x) {
    trimmed <- ceiling(length(x) / 10)
    diff(sort(x)[c(trimmed + 1L, max(length(x) - trimmed, trimmed + 1L))])
  }
  spread <- max(inner_range(value), inner_range(unique(value)), 0, na.rm = TRUE)
  stats::median(value) + c(-2, 2) * if (spread > 0) spread else Inf
}

tame <- function(value) {
  limits <- wild_limits(value)
  pmin(pmax(value, limits[1L]), limits[2L])
}

#' Least-squares coefficients in which a wild residual counts as if at its limit
#' @noRd
tame_least_squares <- function(x, value, weight) {
  shrink <- 1
  for (step in 1:30) {
    line <- stats::lm.wfit(x, value, weight * shrink)
    residuals <- line$residuals - stats::median(line$residuals)
    previous <- shrink
    shrink <- pmin(wild_limits(residuals)[2L] / abs(residuals), 1)
    if (all(abs(log(shrink / previous)) < 0.1)) break
  }
  line$coefficients
}

#' Whether rows may be set aside, and the least sigma, given tamed `scaling`
#'
#' Where many values are tied, the model could fit those exactly and set all the
#' others aside. Rows are then set aside only if some are wild, with sigma held
#' away from zero.
#' @noRd
allow_outliers <- function(seen, value, scaling) {
  is_tied <- max(tabulate(match(seen, seen))) > max(length(seen) / 5, 1)
  has_wild <- any(tame(value) != value)
  list(
    outliers = !is_tied || has_wild,
    smallest_sigma = is_tied * has_wild * scaling$scale / SDS_IN_UNIT / 4
  )
}
