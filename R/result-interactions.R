#' Interactions between variables or between groups
#'
#' The *strength* of a pair is the share of the variance of the fitted link that
#' it explains beyond its two main effects. It is the variance, over the
#' training rows, of the pair's partial dependence less that of each member,
#' over the variance of the fitted link. It is near 0 for effects that only add,
#' however large they are. All of this is of the posterior mean, so a doubtful
#' interaction is shrunk towards 0.
#'
#' The link is the mean response, the probit index or the log time; effects that
#' add there do not add as probabilities or times. A multiclass fit pools its
#' classes' variances. Groups are credited as in [shapley()].
#'
#' Draw a pair with [partial_dependence()] on both variables, with
#' `type = "link"`. If their effects add, the curves for one variable at several
#' values of the other are parallel.
#'
#' @inheritParams inclusion
#' @return A data frame with a [plot method][plot.ogbart_inclusion] and a row
#'   for each pair that was ever nested, the strongest first:
#'
#'   * `first`, `second`: the two names, in the order of the data. Nothing is
#'     paired with itself. Identical groups count as one, under the name of the
#'     first.
#'   * `strength`
#'   * `probability`, `mcse`: the probability that they are *nested*, with a
#'     branch on one below a branch on the other, and its Monte Carlo standard
#'     error. An interaction needs this, but important variables are often
#'     nested without one.
#'   * `pairs`: the mean number of such pairs of branches in a draw.
#'   * `singleton` (groups only): whether either is just a variable that was in
#'     no group.
#' @examples
#' set.seed(1)
#' X <- matrix(runif(600), 100, dimnames = list(NULL, paste0("g", 1:6)))
#' y <- 12 * (X[, 1] - 0.5) * (X[, 4] - 0.5) + rnorm(100, sd = 0.3)
#' groups <- list(a = 1:3, b = 3:6)
#' fit <- ogbart(X, y, groups, draws = 100, chains = 2, seed = 1)
#'
#' head(interactions(fit))
#' interactions(fit, "group")
#'
#' # These curves are not parallel, so the pair does interact.
#' values <- list(g4 = c(0.2, 0.8))
#' plot(partial_dependence(fit, c("g1", "g4"), values = values, type = "link"))
#' @export
interactions <- function(fit, level = "variable") {
  fit <- sparse_fit(open_fit(fit))
  explainer <- new_explainer(fit, level)
  info <- explainer$info
  branches <- branch_table(fit)
  pairs <- nested_pairs(branches, explainer$of_membership[branches$membership])

  key <- pair_key(pairs, nrow(info))
  distinct <- which(!duplicated(key))
  estimates <- occurrence_estimates(
    fit, pairs$draw, match(key, key[distinct]), length(distinct)
  )
  first <- pairs$first[distinct]
  second <- pairs$second[distinct]
  table <- data.frame(
    first = info$name[first],
    second = info$name[second],
    strength = pair_strengths(explainer, key[distinct]),
    estimates[c("probability", "mcse")],
    pairs = estimates$splits
  )
  if (level == "group") {
    singleton <- info$singleton
    table$singleton <- singleton[first] | singleton[second]
  }
  ranking <- order(-table$strength, -table$probability, first, second)
  new_result(table[ranking, ], "ogbart_interactions")
}

#' A double, since the number of possible pairs can pass the integer range
#' @noRd
pair_key <- function(pairs, n_items) (pairs$first - 1) * n_items + pairs$second

pair_strengths <- function(explainer, keys) {
  variances <- numeric(length(keys))
  for (link in seq_len(n_links(explainer$fit))) {
    found <- explain_link(explainer, link, "pairs")
    rows <- match(pair_key(found, nrow(explainer$info)), keys)
    variances[rows] <- variances[rows] + found$variance
  }
  deviations <- fitted_deviations(explainer) / explainer$fit$scaling$scale
  share_of(variances, sum(colMeans(deviations^2)))
}

#' Each branch with each of its ancestors that has another `item`
#'
#' @return A list of `draw`, `first` and `second`, the lower item first.
#' @noRd
nested_pairs <- function(branches, item) {
  below <- above <- integer()
  start <- reached <- seq_along(item)
  # All branches climb together, one level a turn.
  while (length(start) > 0L) {
    reached <- branches$parent[reached]
    start <- start[!is.na(reached)]
    reached <- reached[!is.na(reached)]
    differ <- item[start] != item[reached]
    below <- c(below, start[differ])
    above <- c(above, reached[differ])
  }
  list(
    draw = branches$draw[below],
    first = pmin(item[below], item[above]),
    second = pmax(item[below], item[above])
  )
}
