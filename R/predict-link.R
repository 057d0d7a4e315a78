# The trees plus the linear terms plus the offset, in the units of y, of the
# probit index or of log time.

MOST_CELLS <- 1e7

n_links <- function(fit) family_of(fit$data)$links(fit$data$response)

#' Draws by `rows`, and by links if there are several
#' @noRd
link_dim <- function(fit, rows) {
  c(n_draws(fit), rows, if (n_links(fit) > 1L) n_links(fit))
}

#' Every draw of the link, in the shape of `link_dim()`
#' @noRd
link_draws <- function(fit, rows) {
  shift <- link_shift(fit, rows)
  if (length(shift) > 1L) shift <- rep(shift, each = n_draws(fit))
  draws <- evaluate_forests(fit, rows, "draws") * fit$scaling$scale + shift
  dim(draws) <- link_dim(fit, nrow(rows$x))
  draws
}

#' Each row's posterior mean of the link, or of its normal probability
#' @noRd
link_mean <- function(fit, rows, probability = FALSE) {
  means <- evaluate_forests(fit, rows, "means", probability)
  if (probability) means else means * fit$scaling$scale + link_shift(fit, rows)
}

#' Draws of the mean over `rows`, with `variables` held at each row of `values`
#' @noRd
dependence_draws <- function(fit, rows, variables, values,
                             probability = FALSE) {
  check_memory(
    3 * n_draws(fit) * nrow(values),
    "the partial dependence", "Use fewer values or draws."
  )
  storage.mode(values) <- "double"
  draws <- evaluate_forests(
    fit, rows, "dependence", probability,
    held = as.integer(variables), points = values
  )
  dim(draws) <- link_dim(fit, nrow(values))
  if (probability) {
    return(draws)
  }
  draws * fit$scaling$scale + mean(link_shift(fit, rows))
}

#' `rows` in pieces whose draws take a bounded amount of memory
#'
#' A piece is a copy, so rows that are larger than their draws stay whole.
#' @noRd
row_chunks <- function(fit, rows) {
  n <- nrow(rows$x)
  size <- max(MOST_CELLS %/% n_draws(fit), 16)
  if (n <= size || ncol(rows$x) >= n_draws(fit)) {
    return(list(rows))
  }
  lapply(index_runs(n, size), take_rows, rows = rows)
}

#' `1..n` in consecutive runs of about `size`
#' @noRd
index_runs <- function(n, size) parallel::splitIndices(n, ceiling(n / size))

link_shift <- function(fit, rows) {
  fit$scaling$center + known_part(rows, fit$scaling)
}

#' The shift goes to Rust only for probabilities: elsewhere it can be too large
#' for single precision
#' @noRd
evaluate_forests <- function(fit, rows, output, probability = FALSE, ...) {
  n <- nrow(rows$x)
  linear <- linear_part(fit, rows)
  call_rust(
    "predict",
    forests = fit$forests, trees = fit$prior$trees,
    variable = fit$membership$variable, levels = fit$data$variables$n_levels,
    coefficients = linear$draws, covariates = linear$basis,
    training = fit$data$x, x = rows$x,
    shift = rep_len(if (probability) link_shift(fit, rows) else 0, n),
    probability = probability, output = output, threads = settle_threads(), ...
  )
}
