# Covariates. Their prior is set on uncorrelated combinations of them, so it is
# the same however the user centres, scales or codes them.

covariate_terms <- function(fit) {
  scaling <- fit$scaling
  basis <- function(rows) {
    centre_covariates(rows$covariates, scaling) %*% scaling$covariate_basis
  }
  if (!is.null(fit$data$covariates)) list(covariates = linear_term(basis, 1))
}

centre_covariates <- function(covariates, scaling) {
  covariates - rep(scaling$covariate_center, each = nrow(covariates))
}

#' The covariates' centres, whitening matrix, least-squares slopes and curves
#'
#' The slopes come off the response in double precision, so that the sampler's
#' unit follows what is left, however large the covariates' effects are.
#' @param value What to regress on them, or `NULL` for no slopes.
#' @noRd
scale_covariates <- function(covariates, value, weight, prior_sd, prior) {
  scaling <- list(covariate_center = colMeans(covariates))
  centred <- centre_covariates(covariates, scaling)
  # Within a fold a covariate can be constant, or repeat another.
  spread <- sqrt(colMeans(centred^2))
  spread[spread == 0] <- 1
  parts <- svd(t(t(centred) / spread) / sqrt(nrow(centred)), nu = 0L)
  varies <- parts$d > 1e-10
  basis <- t(t(parts$v) / ifelse(varies, parts$d, 1)) / spread
  slopes <- numeric(ncol(basis))
  if (!is.null(value)) {
    whitened <- cbind(1, centred %*% basis[, varies, drop = FALSE])
    slopes[varies] <- if (prior$outliers) {
      tame_least_squares(whitened, value, weight)[-1L]
    } else {
      stats::lm.wfit(whitened, value, weight)$coefficients[-1L]
    }
  }
  c(scaling, list(
    covariate_basis = basis * prior_sd,
    covariate_slope = drop(basis %*% replace(slopes, is.na(slopes), 0)),
    curves = if (!is_paper(prior)) plan_curves(covariates, scaling)
  ))
}

#' The part of each row's link that no draw changes, apart from the centre
#' @noRd
known_part <- function(rows, scaling) {
  slopes <- if (!is.null(rows$covariates)) {
    as.vector(
      centre_covariates(rows$covariates, scaling) %*% scaling$covariate_slope
    )
  }
  (rows$offset %||% 0) + (slopes %||% 0)
}

#' Draws of the coefficients, per unit of each covariate
#' @noRd
user_coefficients <- function(fit) {
  if (is.null(fit$data$covariates)) {
    return(NULL)
  }
  scaling <- fit$scaling
  links <- n_links(fit)
  # Only differences between links matter, so theirs are given a sum of zero.
  contrasts <- diag(links) - if (links > 1L) 1 / links else 0
  units <- kronecker(contrasts, scaling$covariate_basis * scaling$scale)
  departures <- tcrossprod(units, fit$effects$covariates)
  draws <- t(departures + scaling$covariate_slope)
  names <- colnames(fit$data$covariates)
  colnames(draws) <- indexed_names(names, links, link_columns(fit))
  draws
}
