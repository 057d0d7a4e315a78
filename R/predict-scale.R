# New rows on the scale of the trees, and in the dense background term.

# Below this many nodes times rows, counting the cores takes longer than a
# second thread would save.
THREADED_WORK <- 2e8
# Scaling a value takes about as long as this many nodes.
SCALING_WORK <- 300

#' Call a Rust routine with what it needs to scale rows, unless they are scaled
#' @noRd
call_with_scale <- function(routine, fit, is_scaled, work, ...) {
  call_rust(
    routine,
    training = if (!is_scaled) fit$data$x, levels = fit$data$variables$n_levels,
    linear_share = linear_share(fit$prior),
    threads = if (work < THREADED_WORK) 1L else settle_threads(), ...
  )
}

scaling_work <- function(fit, x) {
  SCALING_WORK * ncol(x) * (nrow(x) + nrow(fit$data$x))
}

#' `x` with its `variables` as the trees see them, and zeros in other columns
#' @noRd
scale_rows <- function(fit, x, variables = predicting_variables(fit)) {
  scaled <- call_with_scale(
    "scale", fit, FALSE, scaling_work(fit, x),
    x = x, wanted = tabulate(variables, ncol(x))
  )
  structure(scaled, dim = dim(x))
}

predicting_variables <- function(fit) {
  if (is.null(fit$background)) {
    branch_table(fit)$variable
  } else {
    seq_len(ncol(fit$data$x))
  }
}

#' The rows by components matrix that the background's effects multiply
#' @noRd
background_basis <- function(fit, rows) {
  background <- fit$background
  scores <- call_with_scale(
    "scale", fit, isTRUE(rows$is_scaled), scaling_work(fit, rows$x),
    x = rows$x, center = background$center, loadings = background$loadings
  )
  structure(scores, dim = c(nrow(rows$x), ncol(background$loadings)))
}

#' For each link, draws by `values`: what the background adds for `variables`
#' @noRd
background_additions <- function(fit, variables, values) {
  links <- seq_len(n_links(fit))
  background <- fit$background
  if (is.null(background)) {
    return(lapply(links, function(link) numeric(n_draws(fit) * nrow(values))))
  }
  # To a fit that has only these variables, the values are whole rows.
  fit$data$x <- fit$data$x[, variables, drop = FALSE]
  fit$data$variables <- fit$data$variables[variables, ]
  fit$background <- list(
    center = background$center[variables],
    loadings = background$loadings[variables, , drop = FALSE]
  )
  basis <- background_basis(fit, list(x = values))
  lapply(links, function(link) {
    tcrossprod(term_draws(fit, "background", link), basis)
  })
}
