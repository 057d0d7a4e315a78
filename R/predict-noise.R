# The noise around the link. Throughout, `link` and `x` are draws by rows, and
# `weights` has one value for each row.

#' Draws by rows matrix of the standard deviation of the noise
#' @noRd
noise_draws <- function(fit, weights) {
  if (family_of(fit$data)$discrete) {
    return(matrix(1, n_draws(fit), length(weights)))
  }
  outer(fit$parameters[, "sigma"], 1 / sqrt(weights))
}

noise_log_density <- function(fit, x, weights) {
  replace(x, TRUE, stats::dnorm(x, 0, noise_draws(fit, weights), log = TRUE))
}

#' The probability that the noise is below `x`
#' @noRd
noise_below <- function(fit, x, weights, log = FALSE) {
  replace(x, TRUE, stats::pnorm(x, 0, noise_draws(fit, weights), log.p = log))
}

#' Quantiles of link plus noise: a row for each column of `link`
#' @noRd
predictive_quantiles <- function(fit, link, weights, probs) {
  quantiles <- call_rust(
    "predictive_quantiles",
    link = link, sigma = noise_draws(fit, 1), weights = weights,
    probs = probs, normal = stats::qnorm(probs)
  )
  matrix(quantiles, ncol = length(probs))
}
