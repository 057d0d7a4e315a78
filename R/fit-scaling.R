# Between the user's units and the sampler's.

#' Each row's value less its offset, its side and its weight
#' @noRd
observed_rows <- function(data) {
  observed <- family_of(data)$observed(data$response)
  n <- length(observed$value)
  list(
    value = observed$value - (data$offset %||% 0),
    side = rep_len(as.double(observed$side), n),
    weight = data$weights %||% rep(1, n)
  )
}

#' The centres and scales of the response and the covariates
#'
#' `weight` is the unit in which the sampler sees weights that divide the
#' variance, so that single precision copes with weights of any size.
#' @noRd
fit_scaling <- function(data, given = NULL) {
  family <- family_of(data)
  observed <- observed_rows(data)
  check_magnitudes(data)
  scaling <- given %||% do.call(family$scaling, observed)
  if (!isTRUE(scaling$scale >= 1e-100 && scaling$scale <= 1e100)) {
    abort_ogbart(
      "The response, less any offset, must have a range from 1e-100 to 1e100."
    )
  }
  scaling$weight <- if (family$discrete) 1 else mean(observed$weight)
  covariates <- data$covariates %||% matrix(0, length(observed$value), 0L)
  spread <- vapply(asplit(covariates, 2L), stats::sd, 0)
  scaling$covariate_center <- colMeans(covariates)
  # A covariate can be constant within a fold.
  scaling$covariate_scale <- ifelse(spread > 0, spread, 1)
  scaling
}

#' Refuse values whose squares overflow, or that single precision cannot hold
#' @noRd
check_magnitudes <- function(data) {
  if (any(abs(data$covariates %||% 0) > 1e100)) {
    abort_ogbart("{.arg covariates} must lie between -1e100 and 1e100.")
  }
  if (family_of(data)$discrete && any(abs(data$offset %||% 0) > 1e3)) {
    abort_ogbart("A probit {.arg offset} must lie between -1000 and 1000.")
  }
  weights <- row_weights(data)
  if (max(weights) / min(weights) > 1e12) {
    abort_ogbart("{.arg weights} may differ by a factor of 1e12 at most.")
  }
}

standard_covariates <- function(covariates, scaling, n) {
  if (is.null(covariates)) {
    return(matrix(0, n, 0L))
  }
  t((t(covariates) - scaling$covariate_center) / scaling$covariate_scale)
}

#' What one unit of the sampler's sigma is in the user's units
#' @noRd
sigma_unit <- function(scaling) scaling$scale * sqrt(scaling$weight)

#' The response as the sampler takes it, with its rows in the given order
#' @noRd
sampler_response <- function(data, scaling, order = seq_len(nrow(data$x))) {
  observed <- observed_rows(data)
  covariates <- standard_covariates(data$covariates, scaling, length(order))
  list(
    family = data$response$family,
    value = (observed$value[order] - scaling$center) / scaling$scale,
    side = observed$side[order],
    weight = observed$weight[order] / scaling$weight,
    covariates = covariates[order, , drop = FALSE],
    coefficient_sd = family_of(data)$prior$coefficient_sd
  )
}

sampler_prior <- function(fit) {
  prior <- fit$prior
  family <- family_of(fit$data)$prior
  sigma_scale <- (prior$sigma_scale %||% fit$scaling$sigma %||% 1) /
    sigma_unit(fit$scaling)
  if (!is.null(prior$sigma_scale) && abs(log10(sigma_scale)) > 8) {
    abort_ogbart(
      "{.arg sigma_scale} must be within a factor of 1e8 of the range of y."
    )
  }
  c(prior[c("trees", "alpha", "psi", "bandwidth", "gamma", "beta")], list(
    membership = fit$membership,
    leaf_scale = family$leaf_range / (prior$k * sqrt(prior$trees)),
    learn_leaf_scale = prior$learn_leaf_scale %||% family$learn_leaf_scale,
    sigma_scale = sigma_scale
  ))
}

#' A chain's draws of the scalar parameters, in the user's units
#' @noRd
user_parameters <- function(chain, fit) {
  shown <- function(name) {
    if (identical(fit$prior[[name]], Inf)) Inf else chain[[name]]
  }
  cbind(
    sigma = if (!family_of(fit$data)$discrete) {
      chain$sigma * sigma_unit(fit$scaling)
    },
    leaf_scale = chain$leaf_scale * fit$scaling$scale,
    alpha = shown("alpha"),
    psi = shown("psi"),
    branches = chain$branches,
    log_likelihood = chain$log_likelihood + likelihood_rest(chain$sigma, fit)
  )
}

#' The terms of the log likelihood that the sampler leaves out
#' @noRd
likelihood_rest <- function(sigma, fit) {
  observed <- observed_rows(fit$data)
  seen <- observed$side == 0
  terms <- log(observed$weight[seen] / (2 * pi)) / 2 -
    log(sigma_unit(fit$scaling))
  jacobian <- family_of(fit$data)$log_jacobian(fit$data$response)
  sum(terms) + jacobian - sum(seen) * log(sigma)
}

#' A chain's draws of the coefficients, per unit of each covariate
#' @noRd
user_coefficients <- function(chain, fit) {
  if (is.null(fit$data$covariates)) {
    return(NULL)
  }
  names <- colnames(fit$data$covariates)
  units <- fit$scaling$scale / fit$scaling$covariate_scale
  t(matrix(chain$coefficients * units, length(names), dimnames = list(names)))
}
