#' Candidate interactions between variables or between groups
#'
#' Counts how often two variables are *nested*: in some tree, a branch on one
#' lies below a branch on the other. Two groups are nested if such branches are
#' credited to them. This describes the shape of the trees. It is neither the
#' size of an interaction nor the probability that there is one.
#'
#' A sum of trees can express a non-additive effect only by nesting, so a pair
#' with a low probability has little interaction in the fit. The converse fails:
#' important variables are in many trees, so **pairs whose effects merely add
#' also rank highly**.
#'
#' Check a candidate with [partial_dependence()] on both variables, with
#' `type = "link"`. If their effects add, the curves for one variable at several
#' values of the other are parallel.
#'
#' @inheritParams inclusion
#' @return A data frame with a [plot method][plot.ogbart_inclusion] and a row
#'   for each pair that was ever seen, most probable first:
#'
#'   * `first`, `second`: the two names, in the order of the data. Nothing is
#'     paired with itself. Identical groups count as one, under the name of the
#'     first.
#'   * `probability`, `mcse`: the probability that they are nested, and its
#'     Monte Carlo standard error.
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
  fit <- open_fit(fit)
  items <- reported_items(fit, level, singletons = TRUE)
  branches <- branch_table(fit)
  pairs <- nested_pairs(branches, items$of_membership[branches$membership])

  # A double, since the number of possible pairs can pass the integer range.
  key <- (pairs$first - 1) * nrow(items$info) + pairs$second
  distinct <- which(!duplicated(key))
  estimates <- occurrence_estimates(
    fit, pairs$draw, match(key, key[distinct]), length(distinct)
  )
  first <- pairs$first[distinct]
  second <- pairs$second[distinct]
  table <- data.frame(
    first = items$info$name[first],
    second = items$info$name[second],
    estimates[c("probability", "mcse")],
    pairs = estimates$splits
  )
  if (level == "group") {
    singleton <- items$info$singleton
    table$singleton <- singleton[first] | singleton[second]
  }
  ranking <- order(-table$probability, -table$pairs, first, second)
  new_result(table[ranking, ], "ogbart_interactions")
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
