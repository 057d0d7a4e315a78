#' Simulate data with grouped predictors
#'
#' Generates the two simulation studies of Du and Linero (2019). The predictors
#' are uniform on \[0, 1\] and correlated within groups, and the response
#' depends on a few members of one group.
#'
#' @section Designs:
#' * `"disjoint"` (section 4.1): every predictor is in one group. The mean is
#'   Friedman's function of five members of the true group,
#'   \eqn{10\sin(\pi x_1 x_2) + 20(x_3 - 0.5)^2 + 10x_4 + 5x_5}{10 sin(pi x1 x2)
#'   + 20 (x3 - 0.5)^2 + 10 x4 + 5 x5}. The paper uses a `group_size` of 5 or
#'   50 and `sigma` from 1 to 10.
#' * `"overlapping"` (section 4.2): a predictor is in about Poisson(1) groups.
#'   Those in none are not listed, so [ogbart()] makes each its own group. The
#'   mean is a draw of 50 soft trees from the prior, on nine members of the true
#'   group. The paper uses a `group_size` of 46 and `sigma` from 0.1 to 1.
#'
#' @section Differences from the paper:
#' The paper's stick-breaking formula would put about 91% of the predictors in
#' one group, against its description of a few large groups and many small ones.
#' Here the size of a group falls as one over its rank, and groups of 5, 46 and
#' 50 are added when there is room. Members are drawn afresh for each data set.
#'
#' For section 4.2 the paper gives neither the correlation nor the scale of the
#' trees. Here a predictor loads equally on a normal factor for each of its
#' groups, and the leaves have standard deviation \eqn{0.25 / \sqrt{50}}{0.25 /
#' sqrt(50)}, the scale of [ogbart_prior()] for a response of range 1.
#'
#' @param n,p Numbers of rows and predictors.
#' @param design `"disjoint"` or `"overlapping"`.
#' @param sigma Standard deviation of the noise. By default 1 for the disjoint
#'   design and 0.1 for the overlapping one.
#' @param group_size Size of the true group. By default 5 for the disjoint
#'   design, and 46 (or a quarter of `p`, if less, but at least 9) for the
#'   overlapping one.
#' @param correlation Correlation, on the normal scale, of two predictors whose
#'   only group is the same.
#' @param n_test Number of test rows. It does not affect the training rows.
#' @param seed Fixes the result and leaves R's random stream alone. By default
#'   it is drawn from that stream.
#' @return A list of
#' * `X`, `y` and `f`: the predictors, the response and its true mean;
#' * `X_test`, `y_test` and `f_test`: the same for the test rows;
#' * `groups`: a named list of column names;
#' * `wrong_groups`: a second draw of the groups, unrelated to the data;
#' * `true_group` and `true_variables`: the names of what the mean depends on.
#' @inherit ogbart_prior references
#' @export
#' @examples
#' simulated <- simulate_grouped(n = 100, p = 30, seed = 1)
#' simulated$true_variables
#' simulated$groups[[simulated$true_group]]
#' lengths(simulated$groups)
simulate_grouped <- function(n = 250, p = 1000, design = "disjoint",
                             sigma = NULL, group_size = NULL,
                             correlation = 0.63, n_test = n, seed = NULL) {
  overlap <- check_choice(design, c("disjoint", "overlapping")) == "overlapping"
  active <- if (overlap) 9L else 5L
  n <- check_count(n)
  n_test <- check_count(n_test, min = 0L)
  p <- check_count(p, min = active)
  sigma <- sigma %||% if (overlap) 0.1 else 1
  group_size <- group_size %||% if (overlap) max(9L, min(46L, p %/% 4L)) else 5L
  group_size <- check_count(group_size, min = active, max = p)
  check_number(sigma, min = 0)
  check_number(correlation, 0, 1)
  check_input_size(c(max(n, n_test), p), "X")
  check_memory(
    (3 * n + 3 * n_test) * p, "the simulated data", "Use fewer rows or columns."
  )
  columns <- paste0("x", seq_len(p))

  with_fixed_seed(settle_seed(seed), {
    right <- simulate_grouping(p, group_size, overlap)
    wrong <- simulate_grouping(p, group_size, overlap)
    draw_mean <- if (overlap) forest_mean else friedman_mean
    truth <- draw_mean(right$members[seq_len(active)])
    rows <- lapply(c(train = n, test = n_test), function(size) {
      x <- simulate_predictors(size, p, right$groups, correlation)
      f <- truth$mean(x)
      colnames(x) <- columns
      list(X = x, y = f + sigma * stats::rnorm(size), f = f)
    })
  })
  c(
    rows$train,
    stats::setNames(rows$test, paste0(names(rows$test), "_test")),
    list(
      groups = lapply(right$groups, function(group) columns[group]),
      wrong_groups = lapply(wrong$groups, function(group) columns[group]),
      true_group = right$name,
      true_variables = columns[truth$variables]
    )
  )
}

#' Groups of positions, largest first, with the name and members of the true one
#' @noRd
simulate_grouping <- function(p, group_size, overlap) {
  members <- sample.int(p, group_size)
  places <- if (overlap) {
    # With the true group, that makes one membership a predictor on average.
    rep.int(seq_len(p), stats::rpois(p, 1 - group_size / p))
  } else {
    seq_len(p)[-members]
  }
  sizes <- heavy_tailed_sizes(length(places), group_size)
  others <- split(
    places[sample.int(length(places))], rep.int(seq_along(sizes), sizes)
  )
  groups <- lapply(c(list(members), others), function(x) sort(unique(x)))
  by_size <- order(-lengths(groups))
  groups <- stats::setNames(groups[by_size], paste0("group", seq_along(groups)))
  list(groups = groups, name = names(groups)[by_size == 1L], members = members)
}

#' Sizes of the other groups, which sum to `total`
#' @noRd
heavy_tailed_sizes <- function(total, group_size) {
  featured <- if (total >= 400L) setdiff(c(5L, 46L, 50L), group_size)
  rest <- total - sum(featured)
  ends <- cumsum(ceiling(rest / (7 * seq_len(rest))))
  c(featured, diff(unique(c(0, pmin(ends, rest)))))
}

#' A Gaussian copula with one factor for each group
#' @noRd
simulate_predictors <- function(n, p, groups, correlation) {
  z <- matrix(stats::rnorm(as.double(n) * p), n, p)
  count <- tabulate(unlist(groups), p)
  z[, count > 0L] <- sqrt(1 - correlation) * z[, count > 0L]
  for (group in groups) {
    loadings <- sqrt(correlation / count[group])
    z[, group] <- z[, group] + outer(stats::rnorm(n), loadings)
  }
  z[] <- stats::pnorm(z)
  z
}

friedman_mean <- function(variables) {
  mean <- function(x) {
    x <- x[, variables, drop = FALSE]
    10 * sin(pi * x[, 1] * x[, 2]) + 20 * (x[, 3] - 0.5)^2 + 10 * x[, 4] +
      5 * x[, 5]
  }
  list(mean = mean, variables = variables)
}

#' A sum of soft trees from the prior, which may leave some `variables` unused
#' @noRd
forest_mean <- function(variables) {
  prior <- ogbart_prior(trees = 50, alpha = Inf, psi = Inf, preset = "paper")
  fit <- prior_fit(NULL, length(variables), prior)
  fit$forests <- draw_forests(fit, 1L, settle_seed(NULL))$last
  # Against an even grid, a uniform predictor is its own rank.
  fit$data$x <- matrix(seq(0, 1, by = 0.001), 1001L, length(variables))
  fit$run$draws <- 1L
  fit$scaling$center <- 0
  list(
    mean = function(x) link_mean(fit, list(x = x[, variables, drop = FALSE])),
    variables = variables[sort(unique(branch_table(fit)$variable))]
  )
}
