# What the sampler needs to know about each response family:
# - observed(response): the value on the link scale, and which side of it the
#   truth lies (0 if it was seen, 1 above, -1 below);
# - scaling(value, side, weight): the centre and scale of that value;
# - leaf_range: k * sqrt(trees) times the leaf scale.

scale_gaussian <- function(value, side, weight) {
  limits <- range(value)
  list(center = mean(limits), scale = diff(limits), sigma = stats::sd(value))
}

#' The intercept of a probit fit with no predictors; `value` is minus the offset
#' @noRd
scale_probit <- function(value, side, weight) {
  score <- function(center) {
    margin <- side * (center - value)
    ratio <- stats::dnorm(margin, log = TRUE) -
      stats::pnorm(margin, log.p = TRUE)
    sum(weight * side * exp(ratio))
  }
  root <- stats::uniroot(score, range(value) + c(-10, 10), tol = 1e-10)
  list(center = root$root, scale = 1, sigma = 1)
}

#' A censored normal fit with no predictors, since the range of censored times
#' says little about the range of the true ones
#' @noRd
scale_survival <- function(value, side, weight) {
  start <- c(mean(value), stats::sd(value))
  if (!isTRUE(start[2L] > 0)) {
    return(list(center = start[1L], scale = 0))
  }
  standard <- (value - start[1L]) / start[2L]
  deviance <- function(theta) {
    z <- (standard - theta[1L]) * sqrt(weight) / exp(theta[2L])
    censored <- stats::pnorm(-z[side != 0], log.p = TRUE)
    (sum(z[side == 0]^2 / 2 + theta[2L]) - sum(censored)) / length(z)
  }
  # The bounds keep the fit finite when every event comes last.
  spread <- log(mean(weight)) / 2
  theta <- stats::optim(
    c(0, spread), deviance,
    method = "L-BFGS-B", lower = c(-20, spread - 3), upper = c(20, spread + 3),
    control = list(factr = 1e4)
  )$par
  sigma <- start[2L] * exp(theta[2L])
  list(
    center = start[1L] + start[2L] * theta[1L],
    scale = 4 * sigma / sqrt(mean(weight)), sigma = sigma
  )
}

FAMILIES <- list(
  gaussian = list(
    observed = function(response) list(value = response$y, side = 0),
    scaling = scale_gaussian,
    leaf_range = 0.5, learn_leaf_scale = TRUE, coefficient_sd = 0.5
  ),
  # With P >> N the classes separate, and a learned leaf scale would run away.
  probit = list(
    observed = function(response) {
      list(value = numeric(length(response$y)), side = 2 * response$y - 1)
    },
    scaling = scale_probit,
    leaf_range = 3, learn_leaf_scale = FALSE, coefficient_sd = 2.5
  ),
  survival = list(
    observed = function(response) {
      list(value = log(response$y), side = 1 - response$status)
    },
    scaling = scale_survival,
    leaf_range = 0.5, learn_leaf_scale = FALSE, coefficient_sd = 0.5
  )
)
