#' The terms of a fit other than its forests, by name
#'
#' Each is linear in something made from the rows, and `fit$effects` holds its
#' draws under the same name, in the sampler's units.
#' @noRd
terms_of <- function(fit) covariate_terms(fit)

#' @param basis A function of `rows`, which gives a matrix with a row for each.
#' @param scale The prior standard deviation of each coefficient.
#' @noRd
linear_term <- function(basis, scale) {
  list(
    basis = basis,
    for_sampler = function(rows) list(basis = basis(rows), scale = scale)
  )
}

#' The terms at `rows` as one matrix, with the draws that multiply it
#'
#' With several links, all the first link's draws come first.
#' @noRd
linear_part <- function(fit, rows) {
  terms <- terms_of(fit)
  links <- n_links(fit)
  by_link <- lapply(fit$effects[names(terms)], function(draws) {
    dim(draws) <- c(nrow(draws), ncol(draws) / links, links)
    matrix(aperm(draws, c(1L, 3L, 2L)), nrow(draws) * links)
  })
  bases <- lapply(terms, function(term) term$basis(rows))
  list(
    basis = do.call(cbind, c(list(matrix(0, nrow(rows$x), 0L)), bases)),
    draws = do.call(cbind, c(list(matrix(0, n_draws(fit) * links, 0L)), by_link))
  )
}
