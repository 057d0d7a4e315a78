# What shapley(), effect_sizes() and interactions() share. Rust credits the
# trees to "players", against a reference of training rows.

REFERENCE_ROWS <- 1000L

#' The variables, or sets of identical groups, and the rows to compare with
#'
#' @return A list: the `fit`; the players' `info`; each membership's player in
#'   `of_membership`; and the `reference` rows.
#' @noRd
new_explainer <- function(fit, level, rows = REFERENCE_ROWS) {
  items <- reported_items(fit, level, singletons = TRUE)
  list(
    fit = fit,
    info = items$info[items$listed, , drop = FALSE],
    of_membership = cumsum(items$listed)[items$of_membership],
    reference = training_rows(fit$data, representative_rows(fit, rows))
  )
}

#' One of Rust's results for a `link`'s trees and background, in the sampler's
#' units
#' @param players Those whose results are needed.
#' @noRd
explain_link <- function(explainer, link, output, ...,
                          rows = explainer$reference,
                          players = seq_len(nrow(explainer$info))) {
  fit <- explainer$fit
  background <- fit$background
  call_on_trees(
    "explain", fit, link, rows,
    x = rows$x, reference = explainer$reference$x,
    center = background$center, loadings = background$loadings,
    effects = if (!is.null(background)) term_draws(fit, "background", link),
    contrast = n_links(fit) > 1L, players = explainer$of_membership,
    wanted = tabulate(players, nrow(explainer$info)), output = output, ...
  )
}

#' The reference rows without their offset, which the model does not explain
#' @noRd
modelled_rows <- function(explainer) {
  replace(explainer$reference, "offset", list(NULL))
}

#' The posterior mean link at the reference rows, centred; a column a link
#' @noRd
fitted_deviations <- function(explainer) {
  centre_columns(as.matrix(link_mean(explainer$fit, modelled_rows(explainer))))
}

centre_columns <- function(x, centres = colMeans(x)) {
  x - rep(centres, each = nrow(x))
}

#' `part / whole`, or 0 if the fit explains nothing at all
#' @noRd
share_of <- function(part, whole) part / replace(whole, whole == 0, Inf)
