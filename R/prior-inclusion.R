# Given the split probabilities, each branch uses membership (g, j) with
# probability pi_g * omega_gj, independently of the others. The two factors are
# independent beta variables whose laws depend only on lambda_g and on q_gj. So
# the chance that a membership is used is a smooth function of those two
# numbers, which is tabulated once and interpolated. Integrating over pi_g, and
# not summing over the group's branch count, keeps the cost the same for any
# number of trees.

#' Prior probability that some branch uses each variable, or each group
#'
#' Exact up to the grids, except for a variable in several groups: these are
#' combined as if they were independent. Groups compete for branches, so that
#' understates the probability when they hold much of the total weight.
#'
#' @param sets For each variable or group, the index of the first of its set. If
#'   given, each gets the probability that any of its set is used.
#' @param rows The variables or groups to report; by default all.
#' @param forests How many independent forests share the split probabilities.
#' @noRd
prior_inclusion <- function(membership, prior, n_variables, level,
                            sets = NULL, rows = TRUE, forests = 1L) {
  lambda <- membership$lambda
  if (level == "group") {
    # Pooled Dirichlet components are again Dirichlet.
    if (!is.null(sets)) lambda <- sum_by(lambda, sets, length(lambda))[sets]
    return(chance_used(lambda[rows], 1, prior, forests))
  }
  sets <- sets %||% seq_len(n_variables)
  set <- sets[membership$variable]
  kept <- replace(logical(n_variables), sets[rows], TRUE)[set]
  used <- chance_used(
    lambda[membership$group[kept]], membership$q[kept], prior, forests
  )
  -expm1(sum_by(log1p(-used), set[kept], n_variables)[sets[rows]])
}

#' Chance that a membership with weights `lambda` and `q` is used
#' @noRd
chance_used <- function(lambda, q, prior, forests) {
  if (length(lambda) == 0L) {
    return(numeric())
  }
  # Below the first positive knot the chance is linear in the share.
  smallest <- 1e-3 / (prior$trees * forests)
  knots <- c(0, exp(rev(seq(0, log(smallest), by = -0.15))))
  in_one <- chance_any_branch(outer(knots, knots), prior)
  row <- log_grid(lambda)
  column <- log_grid(q)
  chance <- crossprod(
    share_distribution(row$nodes, prior$alpha, knots),
    -expm1(forests * log1p(-pmin(in_one, 1))) %*%
      share_distribution(column$nodes, prior$psi, knots)
  )
  # The ratio to the expected share levels off for small weights.
  log_ratio <- log(chance / outer(row$nodes, column$nodes))
  pmin(lambda * q * exp(interpolate_table(log_ratio, row, column)), 1)
}

#' Chance that a forest has a marked branch, if each is marked with `share`
#' @noRd
chance_any_branch <- function(share, prior) {
  laws <- shape_laws(prior)
  average_over(laws$delta, function(delta) {
    in_children <- 0
    for (depth in 40:1) {
      split <- delta * (1 + depth)^-prior$beta
      below <- split * (share + (1 - share) * in_children)
      in_children <- below * (2 - below)
    }
    if_split <- share + (1 - share) * in_children
    average_over(laws$gamma, function(gamma) {
      -expm1(prior$trees * log1p(-gamma * if_split))
    })
  })
}

#' Law of one Dirichlet component on `knots`, a column for each of its `means`
#'
#' Mass between two knots is divided so as to keep its mean. Those masses are
#' the second differences of E max(share - knot, 0).
#' @noRd
share_distribution <- function(means, concentration, knots) {
  inner <- knots[-c(1L, length(knots))]
  knot <- rep(inner, length(means))
  mean <- rep(means, each = length(inner))
  excess <- average_over(concentration, function(total) {
    if (total == Inf) {
      return(pmax(mean - knot, 0))
    }
    a <- total * mean
    b <- total * (1 - mean)
    (mean - knot) * stats::pbeta(knot, a, b, lower.tail = FALSE) +
      knot * (1 - knot) * stats::dbeta(knot, a, b) / total
  })
  excess <- rbind(means, matrix(excess, length(inner)), 0, deparse.level = 0)
  diff(rbind(-1, diff(excess) / diff(knots), 0))
}

#' Mean of `fun(value)` over a fixed, exponential or beta hyperparameter
#'
#' The trapezoid rule in the logarithm or logit, which converges geometrically.
#' @noRd
average_over <- function(hyperparameter, fun) {
  if (!is.list(hyperparameter)) {
    return(fun(hyperparameter))
  }
  nodes <- exp(seq(-8, 2.4, by = 0.8))
  if (is_exp_prior(hyperparameter)) {
    weights <- nodes * exp(-nodes)
    nodes <- nodes * hyperparameter$mean
  } else {
    nodes <- nodes / (1 + nodes)
    weights <- nodes^hyperparameter$a * (1 - nodes)^hyperparameter$b
  }
  terms <- Map(
    function(node, weight) weight * fun(node),
    nodes, weights / sum(weights)
  )
  Reduce(`+`, terms)
}

#' The log-spaced nodes either side of the weights `x`, and each one's place
#' @noRd
log_grid <- function(x, step = 0.2) {
  place <- -log(pmin(pmax(x, 1e-9), 1)) / step
  whole <- as.integer(place)
  before <- unique(whole)
  needed <- sort(union(before, before + 1L))
  list(
    nodes = exp(-step * needed),
    index = match(whole, needed),
    fraction = place - whole
  )
}

interpolate_table <- function(table, row, column) {
  along_rows <- function(at) {
    table[at] * (1 - row$fraction) + table[at + 1L] * row$fraction
  }
  at <- row$index + nrow(table) * (column$index - 1L)
  along_rows(at) * (1 - column$fraction) +
    along_rows(at + nrow(table)) * column$fraction
}
