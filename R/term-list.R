#' The terms of a fit other than its forests, by name
#'
#' Each is linear in something made from the rows, and `fit$effects` holds its
#' draws under the same name, in the sampler's units.
#' @noRd
terms_of <- function(fit) {
  c(
    covariate_terms(fit), curve_terms(fit), intercept_terms(fit),
    background_terms(fit)
  )
}

#' @param basis A function of `rows`, which gives a matrix with a row for each.
#' @param scale The prior standard deviation of each coefficient, or its law.
#' @param absent The prior probability that all of them are zero.
#' @noRd
linear_term <- function(basis, scale, absent = 0) {
  list(
    basis = basis,
    for_sampler = function(rows) {
      list(basis = basis(rows), scale = scale, absent = absent)
    }
  )
}

#' One link's draws of a term
#'
#' Only differences between links matter, so several are given a sum of zero.
#' @noRd
term_draws <- function(fit, name, link) {
  draws <- fit$effects[[name]]
  links <- n_links(fit)
  if (links == 1L) {
    return(draws)
  }
  by_link <- matrix(draws, ncol = links)
  matrix(by_link[, link] - rowMeans(by_link), nrow(draws))
}

#' The terms at `rows`, as Rust takes them
#'
#' @return A list: the linear terms' `basis`, as one matrix; and functions of a
#'   link that give its `coefficients` and its `clusters`.
#' @noRd
terms_at <- function(fit, rows) {
  terms <- terms_of(fit)
  linear <- Filter(function(term) is.null(term$clusters), terms)
  bind <- function(n, parts) do.call(cbind, c(list(matrix(0, n, 0L)), parts))
  list(
    basis = bind(nrow(rows$x), lapply(linear, function(term) term$basis(rows))),
    coefficients = function(link) {
      bind(n_draws(fit), lapply(names(linear), term_draws, fit = fit, link))
    },
    clusters = function(link) {
      lapply(setdiff(names(terms), names(linear)), function(name) {
        intercepts_at(fit, name, rows$clusters[[terms[[name]]$clusters]], link)
      })
    }
  )
}
