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

#' The standard deviation of link plus noise, for each row
#' @noRd
predictive_sd <- function(link, noise) {
  sqrt(colMeans(subtract_by_column(link, colMeans(link))^2 + noise^2))
}

#' Quantiles of link plus noise: a row for each column of `link`
#' @noRd
predictive_quantiles <- function(fit, link, weights, probs) {
  noise <- noise_draws(fit, weights)
  spread <- predictive_sd(link, noise)
  quantiles <- lapply(probs, mixture_quantile, link, noise, spread)
  matrix(unlist(quantiles), ncol = length(probs))
}

#' The `p` quantile of each column's equal mixture of N(`means`, `sds`^2)
#'
#' Halley's method starts from the normal of the same mean and `spread`, which
#' is so close that most columns need one step. A step that leaves the bracket
#' is replaced by bisection. Each column stops by itself, so its result does
#' not depend on the others.
#' @noRd
mixture_quantile <- function(p, means, sds, spread) {
  centre <- colMeans(means)
  value <- centre + spread * stats::qnorm(p)
  # Cantelli's inequality brackets the quantile of any distribution.
  lower <- centre - spread * sqrt((1 - p) / p)
  upper <- centre + spread * sqrt(p / (1 - p))
  # Near the root, the error left by a step is about the cube of its size.
  small_step <- 0.02 / colMeans(1 / sds)
  open <- seq_along(value)
  for (iteration in seq_len(60L)) {
    if (length(open) == 0L) break
    move <- halley_move(p, value[open], means, sds)
    lower[open] <- ifelse(move$excess < 0, value[open], lower[open])
    upper[open] <- ifelse(move$excess > 0, value[open], upper[open])
    proposal <- value[open] + move$step
    inside <- !is.na(proposal) & proposal >= lower[open] &
      proposal <= upper[open]
    value[open] <- ifelse(inside, proposal, (lower[open] + upper[open]) / 2)
    going <- !(inside & abs(move$step) < small_step[open])
    open <- open[going]
    means <- means[, going, drop = FALSE]
    sds <- sds[, going, drop = FALSE]
  }
  value
}

#' The mixtures' distribution functions at `value` less `p`, and Halley's step
#' @noRd
halley_move <- function(p, value, means, sds) {
  z <- subtract_by_column(means, value) / sds
  excess <- colMeans(stats::pnorm(z, lower.tail = FALSE)) - p
  kernel <- exp(-0.5 * z * z) / sds
  density <- colMeans(kernel) / sqrt(2 * pi)
  slope <- colMeans(kernel * z / sds) / sqrt(2 * pi)
  newton <- -excess / density
  # Far from the root the correction could shrink a long step to nothing.
  correction <- pmin(pmax(1 + newton * slope / (2 * density), 0.5), 2)
  list(excess = excess, step = newton / correction)
}
