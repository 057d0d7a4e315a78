# The trees plus the other terms plus the offset, in the units of y, of the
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
  draws <- evaluate_links(fit, rows, "draws")
  structure(draws, dim = link_dim(fit, nrow(rows$x)))
}

#' Each row's posterior mean of the link, or of its normal probability; a column
#' for each link if there are several
#' @noRd
link_mean <- function(fit, rows, probability = FALSE) {
  means <- evaluate_links(fit, rows, "means", probability)
  if (n_links(fit) > 1L) matrix(means, ncol = n_links(fit)) else means
}

#' Draws of the mean over `rows`, with `variables` held at each row of `values`
#' @noRd
dependence_draws <- function(fit, rows, variables, values,
                             probability = FALSE) {
  check_memory(
    4 * n_draws(fit) * nrow(values) * n_links(fit),
    "the partial dependence", "Use fewer values or draws."
  )
  storage.mode(values) <- "double"
  # Missing values add nothing to the background, which leaves it to `values`.
  rows$x[, variables] <- NA
  draws <- evaluate_links(
    fit, rows, "dependence", probability,
    held = as.integer(variables), points = values,
    additions = background_additions(fit, variables, values)
  )
  structure(draws, dim = link_dim(fit, nrow(values)))
}

#' `rows` in pieces whose draws take a bounded amount of memory
#'
#' A piece is a copy, so rows that are larger than their draws stay whole. They
#' are scaled first, or every piece would sort the training rows again.
#' @noRd
row_chunks <- function(fit, rows) {
  n <- nrow(rows$x)
  size <- max(MOST_CELLS %/% n_draws(fit), 16)
  if (n <= size || ncol(rows$x) >= n_draws(fit)) {
    return(list(rows))
  }
  rows$x <- scale_rows(fit, rows$x)
  lapply(index_runs(n, size), function(run) {
    c(take_rows(rows, run), is_scaled = TRUE)
  })
}

#' `1..n` in consecutive runs of about `size`
#' @noRd
index_runs <- function(n, size) parallel::splitIndices(n, ceiling(n / size))

link_shift <- function(fit, rows) {
  fit$scaling$center + known_part(rows, fit$scaling)
}

#' Rust's `output` for each link in turn
#'
#' Only differences between links matter, so several are given a sum of zero.
#' @param additions For partial dependence: an element for each link.
#' @noRd
evaluate_links <- function(fit, rows, output, probability = FALSE, ...,
                           additions = NULL) {
  terms <- terms_at(fit, rows)
  shift <- rep_len(link_shift(fit, rows), nrow(rows$x))
  values <- lapply(seq_len(n_links(fit)), function(link) {
    call_on_trees(
      "predict", fit, link, rows,
      x = rows$x, covariates = terms$basis,
      coefficients = terms$coefficients(link), clusters = terms$clusters(link),
      unit = fit$scaling$scale, shift = shift, probability = probability,
      contrast = FALSE, output = output, additions = additions[[link]], ...
    )
  })
  if (length(values) == 1L) {
    return(values[[1L]])
  }
  unlist(values) - Reduce(`+`, values) / length(values)
}

#' Call a Rust routine that reads one link's trees at `rows`
#' @noRd
call_on_trees <- function(routine, fit, link, rows, ...) {
  work <- length(fit$forests$node) * as.double(nrow(rows$x) + nrow(fit$data$x))
  call_with_scale(
    routine, fit, isTRUE(rows$is_scaled), work,
    forests = fit$forests, trees = fit$prior$trees, links = n_links(fit),
    link = link, variable = fit$membership$variable, ...
  )
}
