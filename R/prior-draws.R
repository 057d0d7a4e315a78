#' Draw split probabilities from the OG-Dirichlet prior
#'
#' Draws the probabilities \eqn{s = W\pi} with which a branch picks each
#' variable, or the probabilities \eqn{\pi} with which it picks each group. If
#' the prior learns `alpha` or `psi`, each draw has its own value of them.
#'
#' @param n Number of draws.
#' @param groups The groups, in any form that [ogbart()] takes.
#' @param variables The names of the predictors, or their number. A predictor in
#'   no group becomes a group of its own. If `groups` is a list, the default is
#'   every name in it, or every position up to the largest.
#' @param prior An [ogbart_prior()].
#' @param level `"variable"` or `"group"`.
#' @inheritParams simulate_grouped
#' @return A matrix with a row for each draw and a column for each variable or
#'   group. Each row sums to one.
#' @family prior
#' @export
#' @examples
#' groups <- list(first = c("a", "b", "c"), second = c("c", "d"))
#' s <- rogdirichlet(1000, groups, seed = 1)
#' colMeans(s)
#' cor(s)
rogdirichlet <- function(n, groups, variables = NULL, prior = ogbart_prior(),
                         level = "variable", seed = NULL) {
  n <- check_count(n)
  check_level(level)
  fit <- prior_fit(groups, variables, prior)
  check_split_draws(n, length(fit$membership$q))
  seeds <- derive_seeds(settle_seed(seed), 2L)
  draw <- function(x) {
    if (is_exp_prior(x)) stats::rexp(n, 1 / x$mean) else rep(x, n)
  }
  values <- with_fixed_seed(seeds[1L], lapply(prior[c("alpha", "psi")], draw))
  drawn <- draw_split_probabilities(fit, integer(), values, seeds[2L])
  if (level == "group") drawn$pi else drawn$s
}
