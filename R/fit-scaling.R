# Between the user's units and the sampler's.

#' Each row's value less its known part, its side and its weight
#' @noRd
observed_rows <- function(data, scaling) {
  observed <- family_of(data)$observed(data$response)
  n <- length(observed$value)
  known <- known_part(data[c("covariates", "offset")], scaling)
  list(
    value = observed$value - known,
    side = rep_len(as.double(observed$side), n),
    weight = as.double(row_weights(data))
  )
}

#' The centres and scales of the covariates, then of what they leave of y
#'
#' `weight` is the unit in which the sampler sees weights that divide the
#' variance, so that single precision copes with weights of any size.
#' @param given Entries that tests fix, so that the prior is free of y.
#' @noRd
fit_scaling <- function(data, prior, given = NULL) {
  family <- family_of(data)
  check_magnitudes(data)
  plain <- observed_rows(replace(data, "covariates", list(NULL)), NULL)
  is_measured <- !family$discrete && is.null(given)
  scaling <- if (!is.null(data$covariates)) {
    scale_covariates(
      data$covariates, if (is_measured) plain$value, plain$weight,
      family$prior$coefficient_sd, prior
    )
  }
  observed <- observed_rows(data, scaling)
  response <- if (is_measured) {
    scale_measured(observed, plain$value, data, prior)
  } else {
    c(
      given %||% do.call(family$scaling, observed),
      outliers = !family$discrete && prior$outliers
    )
  }
  response$sigma <- max(response[["sigma"]] %||% 1, 1e-4 * response$scale)
  response$weight <- if (family$discrete) 1 else mean(observed$weight)
  c(response, scaling)
}

#' The scaling of a response that has noise, and whether it may have outliers
#' @param whole Its values before the covariates' part came off.
#' @noRd
scale_measured <- function(observed, whole, data, prior) {
  value <- if (prior$outliers) tame(observed$value) else observed$value
  scaling <- family_of(data)$scaling(value, observed$side, observed$weight)
  is_seen <- observed$side == 0
  if (!is_paper(prior) && all(is_seen)) {
    scaling$center <- mean(value)
    scaling$scale <- SDS_IN_UNIT * scaling$sigma
  }
  # Covariates that fit exactly leave only rounding error, or nothing.
  scaling$scale <- max(scaling$scale, 1e-10 * diff(range(tame(whole))))
  if (!isTRUE(scaling$scale >= 1e-100 && scaling$scale <= 1e100)) {
    abort_ogbart(
      "The response, less any offset, must have a range from 1e-100 to 1e100."
    )
  }
  c(scaling, if (prior$outliers) {
    allow_outliers(data$response$y[is_seen], observed$value, scaling)
  } else {
    list(outliers = FALSE)
  })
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

#' What one unit of the sampler's sigma is in the user's units
#' @noRd
sigma_unit <- function(scaling) scaling$scale * sqrt(scaling$weight)

#' The response and terms as the sampler takes them, with the rows of all but X
#' in the given order
#' @noRd
sampler_job <- function(fit, order = seq_len(nrow(fit$data$x))) {
  scaling <- fit$scaling
  observed <- take_rows(observed_rows(fit$data, scaling), order)
  rows <- training_rows(fit$data)
  rows[names(rows) != "x"] <- take_rows(rows[names(rows) != "x"], order)
  sigma_scale <- (fit$prior$sigma_scale %||% scaling$sigma) /
    sigma_unit(scaling)
  if (!is.null(fit$prior$sigma_scale) && abs(log10(sigma_scale)) > 8) {
    abort_ogbart(
      "{.arg sigma_scale} must be within a factor of 1e8 of the range of y."
    )
  }
  value <- (observed$value - scaling$center) / scaling$scale
  list(
    response = list(
      family = fit$data$response$family,
      value = if (scaling$outliers) pmin(pmax(value, -1e4), 1e4) else value,
      side = observed$side,
      weight = observed$weight / scaling$weight,
      classes = length(fit$data$response$labels),
      sigma_scale = sigma_scale, outliers = scaling$outliers,
      smallest_sigma = (scaling$smallest_sigma %||% 0) / scaling$scale
    ),
    terms = lapply(terms_of(fit), function(term) term$for_sampler(rows))
  )
}

#' Draws of the reported parameters as one matrix, in the user's units
#' @param draws A named list of matrices, with the sampler's `roles` for them.
#' @noRd
user_parameters <- function(draws, roles, fit) {
  unit <- sigma_unit(fit$scaling)
  units <- c(Number = 1, Link = fit$scaling$scale, Noise = unit)
  draws <- Map(`*`, draws, units[roles])
  for (name in names(draws)) {
    if (identical(fit$prior[[name]], Inf)) draws[[name]][] <- Inf
    columns <- ncol(draws[[name]])
    colnames(draws[[name]]) <- indexed_names(name, columns, link_columns(fit))
  }
  family <- family_of(fit$data)
  n <- nrow(fit$data$x)
  seen <- sum(family$observed(fit$data$response)$side + numeric(n) == 0)
  draws$log_likelihood <- draws$log_likelihood -
    seen * log(fit$scaling$scale) + family$log_jacobian(fit$data$response)
  do.call(cbind, unname(draws))
}

#' `names` for each of `count` copies: `a[1]`, or by `labels` if they fit
#' @noRd
indexed_names <- function(names, count, labels) {
  if (count == 1L) {
    return(names)
  }
  if (length(labels) != count) labels <- seq_len(count)
  indexed <- paste0(names, "[", rep(labels, each = length(names)), "]")
  sub("^(sd\\[.*)\\]\\[", "\\1,", indexed)
}
