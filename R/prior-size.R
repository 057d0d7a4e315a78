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
  membership <- prior_grouping(groups, variables, prior)$membership
  with_fixed_seed(settle_seed(seed), {
    branches <- draw_branch_counts(draws, prior)
    # A million branches at a time bounds the memory.
    batches <- unname(split(branches, cumsum(branches + 1) %/% 1e6))
    do.call(rbind, lapply(batches, count_active, membership, prior))
  })
}

#' Branches in each of `n` forests, grown one depth at a time
#' @noRd
draw_branch_counts <- function(n, prior) {
  branches <- integer(n)
  nodes <- rep(prior$trees, n)
  depth <- 0L
  while (any(nodes > 0L)) {
    splits <- stats::rbinom(n, nodes, split_chance(depth, prior))
    branches <- branches + splits
    nodes <- 2L * splits
    depth <- depth + 1L
  }
  branches
}

count_active <- function(branches, membership, prior) {
  n <- length(branches)
  forest <- rep.int(seq_len(n), branches)
  alpha <- draw_hyperparameter(n, prior$alpha)[forest]
  psi <- draw_hyperparameter(n, prior$psi)[forest]

  fresh <- sample.int(
    length(membership$lambda), length(forest), TRUE, membership$lambda
  )
  # Sorting within forests brings together the branches that share an urn.
  group <- fresh[urn_origins(branches, alpha)]
  group <- group[order(forest, group)]
  runs <- rle(forest + as.double(n) * group)$lengths
  variable <- draw_members(group, membership)[urn_origins(runs, psi)]

  distinct <- function(item) {
    tabulate(forest[!duplicated(forest + as.double(n) * item)], n)
  }
  data.frame(branches, groups = distinct(group), variables = distinct(variable))
}

#' For consecutive Polya urns of `sizes` draws, the fresh draw that each repeats
#' @noRd
urn_origins <- function(sizes, concentration) {
  earlier <- sequence(sizes) - 1L
  origin <- seq_along(earlier)
  ticket <- stats::runif(length(earlier)) * (earlier + concentration)
  copies <- ticket < earlier
  origin[copies] <- origin[copies] - 1L - as.integer(ticket[copies])
  while (any(origin != origin[origin])) origin <- origin[origin]
  origin
}

#' One variable from each of the groups `group`, with the probabilities q
#' @noRd
draw_members <- function(group, membership) {
  ends <- c(0, cumsum(membership$q))
  last <- cumsum(tabulate(membership$group))[group]
  point <- ends[last + 1L] - stats::runif(length(group))
  membership$variable[findInterval(point, ends, all.inside = TRUE)]
}
