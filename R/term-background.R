# The background: a small linear effect of every variable, as in ridge
# regression, through the leading principal components of X.

background_terms <- function(fit) {
  if (is.null(fit$background)) {
    return(NULL)
  }
  basis <- function(rows) {
    is_training <- identical(rows$x, fit$data$x)
    if (is_training) fit$background$scores else background_basis(fit, rows)
  }
  list(background = linear_term(
    basis,
    size_law(LEARNED$background, fit), LEARNED$background_absent
  ))
}

#' The `center` and `loadings` of each variable, and the training `scores`
#' @noRd
find_background <- function(fit, design, threads) {
  components <- function(design) {
    call_rust("components", design = design, count = LEARNED$components)
  }
  found <- if (is.null(design)) {
    with_design(design_inputs(fit), threads, components)
  } else {
    components(design)
  }
  if (found$count == 0L) {
    return(NULL)
  }
  parts <- lapply(found[c("loadings", "scores")], matrix, ncol = found$count)
  variance <- colMeans(parts$scores^2)
  share <- variance^LEARNED$component_power
  weight <- sqrt(share / sum(share) / variance)
  c(found["center"], lapply(parts, sweep, 2L, weight, `*`))
}

#' Whether to try a background at all
#'
#' With few variables, or very many rows, the trees can give each its effect.
#' @noRd
may_have_background <- function(fit) {
  rows <- nrow(fit$data$x)
  fit$prior$background && rows <= 5000L &&
    ncol(fit$data$x) >= max(20, rows / 10)
}

#' Whether the background is probable enough to bear on predictions
#'
#' Its prior leans towards it, because the leading components of correlated
#' variables so often help. Where no component leads, the data must ask for it.
#' @noRd
favours_background <- function(fit) {
  is_scale <- startsWith(colnames(fit$parameters), "sd[background")
  leading_share <- mean(fit$background$scores[, 1L]^2)
  mean(rowSums(fit$parameters[, is_scale, drop = FALSE]) > 0) >
    if (leading_share > 0.15) 0.5 else 0.95
}

# The parts of a fit that belong to one model's chains.
CHAIN_PARTS <- c(
  "run", "states", "forests", "parameters", "effects", "coefficients", "moves"
)

#' The fit without its background, from which all findings come
#'
#' A background can stand in for a set of correlated genes, and hide them. Since
#' every gene matters if there is one, findings without it hold either way.
#' @noRd
sparse_fit <- function(fit) {
  if (is.null(fit$sparse)) {
    return(fit)
  }
  fit[CHAIN_PARTS] <- fit$sparse[CHAIN_PARTS]
  fit[c("background", "sparse")] <- NULL
  fit
}

#' A fit with a background, which keeps the `sparse` one's draws for findings
#' @noRd
with_findings <- function(fit, sparse) {
  fit$sparse <- unclass(sparse)[CHAIN_PARTS]
  fit$run$converged <- fit$run$converged & sparse$run$converged
  fit
}
