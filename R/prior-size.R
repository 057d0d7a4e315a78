#' Prior number of active variables and groups
#'
#' Simulates forests from the prior and counts what they use. Compare the counts
#' with the number of variables and groups that you expect to matter, and adjust
#' `alpha` (groups), `psi` (variables in a group) or `trees`.
#'
#' @inheritParams rogdirichlet
#' @param draws Number of forests.
#' @return A data frame with a row for each forest: its number of `branches`,
#'   and the numbers of distinct `groups` and `variables` that they use.
#' @family prior
#' @export
#' @examples
#' groups <- split(1:1000, rep(1:50, each = 20))
#' summary(prior_size(groups, seed = 1))
#'
#' sparse <- ogbart_prior(alpha = exp_prior(mean = 1), psi = 1)
#' summary(prior_size(groups, prior = sparse, seed = 1))
prior_size <- function(groups, variables = NULL, prior = ogbart_prior(),
                       draws = 4000, seed = NULL) {
  draws <- check_count(draws, max = 1000000L)
  fit <- prior_fit(groups, variables, prior)
  as.data.frame(draw_forests(fit, draws, settle_seed(seed))$sizes)
}

#' The `sizes` of forests from a fit's prior, and the `last` of those forests
#' @noRd
draw_forests <- function(fit, draws, seed) {
  call_rust(
    "prior_forests",
    prior = sampler_prior(fit), draws = draws, seed = seed
  )
}
