#' The groups to which each variable's splits are credited
#'
#' Every branch reaches its variable through one of the groups that hold it.
#' For a gene in several pathways, this shows which of them the posterior holds
#' responsible. The response tells groups apart only through their other
#' members, so compare `share` with `prior_share`.
#'
#' @inheritParams inclusion
#' @return A data frame with a [plot method][plot.ogbart_inclusion]. It has a
#'   row for each group of each variable that was ever split on, the most
#'   probable variables first:
#'
#'   * `variable`, `group`: their names.
#'   * `share`: the fraction of the variable's splits, over all draws, credited
#'     to the group. A variable's shares sum to 1.
#'   * `prior_share`: that fraction under the prior.
#'   * `probability`, `mcse`: the probability that some branch uses the variable
#'     through the group, and its Monte Carlo standard error.
#'   * `splits`: the mean number of such branches in a draw.
#'   * `singleton`, `set`, `copies`: as in [inclusion()].
#' @examples
#' set.seed(1)
#' X <- matrix(runif(600), 60, dimnames = list(NULL, paste0("g", 1:10)))
#' y <- 4 * X[, 1] + 3 * X[, 2] + rnorm(60, sd = 0.3)
#' groups <- list(a = 1:3, b = 2:6, c = 6:10)
#' fit <- ogbart(X, y, groups, draws = 100, chains = 2, seed = 1)
#'
#' head(attribution(fit))
#' @export
attribution <- function(fit) {
  fit <- sparse_fit(open_fit(fit))
  branches <- branch_table(fit)
  variables <- fit_items(fit, "variable")
  totals <- item_estimates(fit, branches, variables)

  used <- which(totals$splits[fit$membership$variable] > 0)
  variable <- fit$membership$variable[used]
  group <- fit$membership$group[used]
  estimates <- occurrence_estimates(
    fit, branches$draw, match(branches$membership, used), length(used)
  )
  weight <- fit$membership$lambda[group] * fit$membership$q[used]
  groups <- fit_items(fit, "group")$info
  table <- data.frame(
    variable = variables$info$name[variable],
    group = groups$name[group],
    share = estimates$splits / totals$splits[variable],
    prior_share = weight / sum_by(weight, variable, nrow(totals))[variable],
    estimates,
    lapply(groups[c("singleton", "set", "copies")], `[`, group)
  )
  rank <- match(variable, rank_items(totals, variables))
  new_result(table[order(rank, -table$share), ], "ogbart_attribution")
}
