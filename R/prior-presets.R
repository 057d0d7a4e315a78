# What each preset means to the sampler. vignette("prior") gives the reasons.
# A law is a list whose names are its parameters.

log_normal <- function(median, spread) list(median = median, spread = spread)

beta_law <- function(a, b) list(a = a, b = b)

# Sizes are in units of the response's standard deviation, or for classes of the
# latent noise.
LEARNED <- list(
  gamma = beta_law(2, 6),
  delta = beta_law(1, 8),
  bandwidth = log_normal(0.3, 0.3),
  bandwidth_spread = 0.45,
  leaf_scale = list(
    measured = log_normal(0.45, 0.7), class = log_normal(1, 0.8)
  ),
  size_spread = 0.5,
  linear_share = 0.75,
  background = list(measured = log_normal(0.4, 0.8), class = log_normal(1, 1)),
  curves = list(measured = log_normal(0.4, 0.8), class = log_normal(0.5, 0.7)),
  background_absent = 0.15,
  components = 48,
  component_power = 2
)

is_paper <- function(prior) prior$preset == "paper"

#' The law of a size, in the sampler's unit
#' @noRd
size_law <- function(laws, fit, factor = 1) {
  is_class <- family_of(fit$data)$discrete
  law <- if (is_class) laws$class else laws$measured
  law[[1L]] <- factor * law[[1L]] / if (is_class) 1 else SDS_IN_UNIT
  law
}

#' The chances that a root, and that a node below it, splits
#' @noRd
shape_laws <- function(prior) {
  list(
    gamma = prior$gamma %||% LEARNED$gamma,
    delta = prior$gamma %||% LEARNED$delta
  )
}

#' How far a variable's scale is from its ranks towards a straight line
#' @noRd
linear_share <- function(prior) if (is_paper(prior)) 0 else LEARNED$linear_share

sampler_prior <- function(fit) {
  prior <- fit$prior
  c(
    prior[c("trees", "alpha", "psi", "beta")], shape_laws(prior),
    if (is_paper(prior)) paper_leaves(fit) else effect_leaves(fit),
    list(
      bandwidth = prior$bandwidth %||% LEARNED$bandwidth,
      bandwidth_spread = is.null(prior$bandwidth) * LEARNED$bandwidth_spread,
      membership = fit$membership, variables = ncol(fit$data$x),
      sampler = fit$run$sampler
    )
  )
}

paper_leaves <- function(fit) {
  family <- family_of(fit$data)$prior
  scale <- family$leaf_range / (fit$prior$k * sqrt(fit$prior$trees))
  is_learned <- fit$prior$learn_leaf_scale %||% family$learn_leaf_scale
  list(leaf_scale = if (is_learned) list(scale = scale) else scale)
}

effect_leaves <- function(fit) {
  law <- size_law(LEARNED$leaf_scale, fit, 2 / fit$prior$k)
  list(
    leaf_scale = if (isFALSE(fit$prior$learn_leaf_scale)) law$median else law,
    effects = list(
      spread = LEARNED$size_spread,
      intercept_sd = family_of(fit$data)$prior$coefficient_sd
    )
  )
}
