# The noise around the link: normal, or with an `outlier_rate` a mixture of ever
# wider normals. `link` and `x` are draws by rows, and `weights` is by row.

#' Each draw's standard deviation of an ordinary row's noise, at unit weight
#' @noRd
sigma_draws <- function(fit) parameter_draws(fit, "sigma", otherwise = 1)

parameter_draws <- function(fit, name, otherwise) {
  if (!name %in% colnames(fit$parameters)) {
    return(rep(otherwise, n_draws(fit)))
  }
  unname(fit$parameters[, name])
}

#' The weights that divide the noise's variance; a count does not
#' @noRd
noise_weights <- function(fit, weights) {
  if (family_of(fit$data)$discrete) weights^0 else weights
}

evaluate_noise <- function(fit, output, x, weights, ...) {
  call_rust(
    "noise",
    output = output, x = x, weights = as.double(noise_weights(fit, weights)),
    sigma = sigma_draws(fit),
    outlier_rate = parameter_draws(fit, "outlier_rate", otherwise = 0), ...
  )
}

noise_log_density <- function(fit, x, weights) {
  array(evaluate_noise(fit, "log_density", x, weights), dim(x))
}

#' The log probability that the noise is below `x`
#' @noRd
noise_log_below <- function(fit, x, weights) {
  array(evaluate_noise(fit, "log_below", x, weights), dim(x))
}

#' Quantiles of link plus noise: a row for each column of `link`
#' @noRd
predictive_quantiles <- function(fit, link, weights, probs) {
  quantiles <- evaluate_noise(
    fit, "quantiles", link, weights,
    probs = probs, normal = stats::qnorm(probs)
  )
  matrix(quantiles, ncol = length(probs))
}

add_noise <- function(fit, link, weights) {
  uniform <- stats::runif(nrow(link) * ncol(link))
  width <- evaluate_noise(fit, "width", uniform, weights)
  link + width * stats::rnorm(length(link))
}
