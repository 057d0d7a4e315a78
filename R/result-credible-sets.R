#' Credible sets of variables or groups
#'
#' Reports each signal at the finest resolution that the data allow: one
#' variable if it can, and otherwise a few correlated ones of which at least one
#' matters. Correlated variables stand in for one another, so each can be
#' improbable while the set is all but certain. At group level the same goes for
#' overlapping groups. The sets come from the stored draws, with no refits.
#'
#' @section How sets are chosen:
#' A set's *doubt* is the share of draws that include none of its members. The
#' sets are disjoint. Following Spector and Janson, a true set is worth
#' 1 / size, here plus a quarter so that a large set keeps its likely members. A
#' greedy search makes the expected sum large, under these rules:
#'
#' * The mean doubt, which is the expected share of false sets, is at most
#'   `rate`.
#' * No set has a doubt above `rate * (1 + 1 / size)`, or above one half,
#'   however sure the others are.
#' * A set has at most 100 members, and a `purity` of at least 0.5.
#' * Of near copies, with a likeness of 0.99 or more, only one counts in a draw,
#'   since the trees can spread one effect over them all.
#' * If a set was more likely than not before seeing the response, because it is
#'   large or there are few variables, its odds are divided by its prior odds.
#'
#' The default prior is made for this. Under `preset = "paper"` the trees must
#' split on something, and false sets can be more frequent than `rate`.
#'
#' @section What counts as one member:
#' Columns that share a name, such as the probes of a gene, are one member under
#' that name. Identical groups are judged as one, and all are listed.
#'
#' A group matters if some branch is credited to it. That asks more than holding
#' a variable that matters, so a variable in many groups gives a set of them,
#' unless other members single one out.
#'
#' @inheritParams inclusion
#' @param rate The largest expected share of sets in which no member matters.
#' @param singletons At group level, whether the variables that were in no group
#'   are candidates too.
#' @return A data frame that prints and plots. It has a row for each set, the
#'   smallest first, and none if there is nothing to report:
#'
#'   * `members`: a list of names, the most probable first.
#'   * `size`: their number.
#'   * `probability` that at least one matters, and `mcse`, its Monte Carlo
#'     standard error.
#'   * `purity`: the least likeness of two members, and 1 for a lone one. For
#'     variables it is the absolute rank correlation, on up to 2,000 rows. For
#'     groups it is their overlap: the cosine between their lists of variables,
#'     with each variable weighted by its inclusion probability.
#'   * `member_probability`: a list of each member's own probability.
#'   * `class`, for a multiclass response: the class that the set marks, which
#'     is the one whose link it moves most, up or down.
#'   * `probes`, at variable level if some columns share a name: a list of the
#'     members' columns, named as in [inclusion()], the most probable first.
#' @references Spector and Janson. Controlled discovery and localization of
#'   signals via Bayesian linear programming.
#'   <https://github.com/amspector100/pyblip>
#' @seealso [selected()] for what can be named on its own
#' @examples
#' set.seed(1)
#' X <- matrix(rnorm(3000), 100, dimnames = list(NULL, paste0("g", 1:30)))
#' X[, "g3"] <- X[, "g2"] + rnorm(100, sd = 0.02)
#' y <- X[, "g1"] + abs(X[, "g2"]) + rnorm(100, sd = 0.3)
#' groups <- list(a = 1:5, b = 4:20, c = 15:30)
#' fit <- ogbart(X, y, groups, draws = 250, thin = 4, chains = 2, seed = 1)
#'
#' sets <- credible_sets(fit)
#' sets
#' plot(sets)
#' credible_sets(fit, "group")
#' @export
credible_sets <- function(fit, level = "variable", rate = 0.1,
                          singletons = FALSE) {
  fit <- sparse_fit(open_fit(fit))
  items <- finding_items(fit, level, singletons)
  check_any_group(items$listed)
  rate <- check_number(rate, 0, 1, open = TRUE)
  credible_table(fit, branch_table(fit), items, rate)
}

credible_table <- function(fit, branches, items,
                           rate = formals(credible_sets)$rate) {
  pool <- credible_pool(fit, branches, items)
  sets <- search_sets(pool, rate)
  member <- match(items$of_membership, pool$rows[unlist(sets)])
  set_of <- rep(seq_along(sets), lengths(sets))[member[branches$membership]]
  estimates <- inclusion_estimates(fit, branches$draw, set_of, length(sets))
  # An item can have several names, and each then has the item's probability.
  named <- lapply(sets, function(set) named_rows(items, pool$rows[set]))
  table <- list2DF(list(
    members = lapply(named, function(rows) items$info$name[rows]),
    size = lengths(named),
    probability = estimates$probability,
    mcse = estimates$mcse,
    purity = vapply(sets, set_purity, 0, pool$profiles),
    member_probability = lapply(named, function(rows) {
      pool$probability[match(items$item[rows], pool$rows)]
    })
  ))
  table$class <- marked_classes(fit, branches, set_of, length(sets))
  if (items$kind == "gene" && !all(items$listed)) {
    columns <- ranked_columns(fit, branches)
    table$probes <- lapply(named, function(genes) {
      fit$data$variables$name[columns[items$item[columns] %in% genes]]
    })
  }
  ranking <- order(table$size, -table$probability, vapply(sets, min, 0L))
  new_result(table[ranking, ], "ogbart_credible_sets")
}

set_purity <- function(set, profiles) {
  if (length(set) == 1L) 1 else min(abs(crossprod(profiles[, set])), 1)
}
