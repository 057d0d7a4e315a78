#' Posterior of the splitting probabilities
#'
#' A branch picks a group with the probabilities \eqn{\pi}, then one of its
#' variables with that group's column of \eqn{W}. Overall it picks variables
#' with the probabilities \eqn{s = W\pi}.
#'
#' Given the trees, \eqn{\pi} and the columns of \eqn{W} are independent
#' Dirichlet vectors. Their means are computed exactly for each saved draw and
#' then averaged. The mean of \eqn{s} is therefore not the product of the other
#' two means.
#'
#' @inheritParams inclusion
#' @param draws How many posterior draws to return besides the means: at most as
#'   many as the fit holds, and spread evenly over them.
#' @param seed Seed for those draws. By default it comes from the fit's own.
#'   R's random number stream is left alone.
#' @return A list of posterior means:
#'
#'   * `s`: a named vector, in the order of the variables.
#'   * `pi`: a named vector, in the order of the groups.
#'   * `W`: the entries that are not structurally zero, as a data frame of
#'     `group`, `variable` and `weight`. A group's weights sum to 1.
#'
#'   If `draws` is positive there is also `draws`, a list of the matrices `s`,
#'   `pi` and `W`. Each has a row per draw, and a column per element or row of
#'   the corresponding mean.
#' @examples
#' set.seed(1)
#' X <- matrix(runif(600), 60, dimnames = list(NULL, paste0("g", 1:10)))
#' y <- 4 * X[, 1] + 3 * X[, 2] + rnorm(60, sd = 0.3)
#' groups <- list(a = 1:3, b = 2:6, c = 6:10)
#' fit <- ogbart(X, y, groups, draws = 100, chains = 2, seed = 1)
#'
#' probabilities <- split_probabilities(fit, draws = 200)
#' round(probabilities$s, 2)
#' apply(probabilities$draws$pi, 2, quantile, c(0.05, 0.95))
#' @export
split_probabilities <- function(fit, draws = 0, seed = NULL) {
  fit <- sparse_fit(open_fit(fit))
  draws <- check_count(draws, min = 0L, max = n_draws(fit))
  seed <- settle_seed(seed, default = derive_seeds(fit$run$seed, 1L))
  branches <- branch_table(fit)
  result <- mean_split_probabilities(fit, branches)
  if (draws > 0L) {
    result$draws <- sample_split_probabilities(fit, branches, draws, seed)
  }
  result
}

# In a draw with B branches, n_g of them in group g and n_gj of those on j,
#   E pi_g     = lambda_g (1 - B / (alpha + B)) + n_g / (alpha + B),
#   E omega_gj = q_gj (1 - n_g / (psi + n_g)) + n_gj / (psi + n_g).
# So each branch moves a step of mass from the prior to its own group or
# variable, and sums over branches replace sums over draws x groups. An infinite
# alpha or psi makes the step zero.
mean_split_probabilities <- function(fit, branches) {
  membership <- fit$membership
  n_groups <- length(membership$lambda)
  mean_by <- function(x, index, n) sum_by(x, index, n) / n_draws(fit)
  # The mean of omega times a group's `scale`, given the scaled steps.
  mean_weights <- function(scale, step) {
    kept <- scale - mean_by(step, branches$group, n_groups)
    membership$q * kept[membership$group] +
      mean_by(step, branches$membership, length(membership$q))
  }

  draw <- branches$draw
  in_draw <- count_alike(draw)
  in_group <- count_alike((draw - 1) * n_groups + branches$group)
  group_step <- 1 / (fit$parameters[draw, "alpha"] + in_draw)
  member_step <- 1 / (fit$parameters[draw, "psi"] + in_group)

  pi_at_branch <- in_group * group_step +
    membership$lambda[branches$group] * (1 - in_draw * group_step)
  mean_pi <- mean_by(group_step, branches$group, n_groups) +
    membership$lambda * (1 - sum(group_step) / n_draws(fit))
  joint <- mean_weights(mean_pi, member_step * pi_at_branch)

  variables <- fit$data$variables$name
  groups <- fit$data$group_info$name
  s <- sum_by(joint, membership$variable, length(variables))
  list(
    s = stats::setNames(s, variables),
    pi = stats::setNames(mean_pi, groups),
    W = data.frame(
      group = groups[membership$group],
      variable = variables[membership$variable],
      weight = mean_weights(1, member_step)
    )
  )
}

sample_split_probabilities <- function(fit, branches, draws, seed) {
  n_members <- length(fit$membership$q)
  check_split_draws(draws, max(n_members, ncol(fit$data$x)))
  picked <- floor(seq_len(draws) * as.double(n_draws(fit)) / draws)
  cell <- (match(branches$draw, picked) - 1L) * n_members + branches$membership
  values <- as.data.frame(fit$parameters)[picked, ]
  draw_split_probabilities(fit, tabulate(cell, n_members * draws), values, seed)
}

#' One draw of s, pi and W for each of the `values` of alpha and psi, given that
#' draw's `counts` of the memberships, or from the prior without any
#' @noRd
draw_split_probabilities <- function(fit, counts, values, seed) {
  membership <- fit$membership
  drawn <- call_rust(
    "split_probabilities",
    membership = membership, variables = max(membership$variable),
    counts = counts, alpha = values$alpha, psi = values$psi, seed = seed
  )
  names <- lapply(fit$data[c("variables", "group_info")], `[[`, "name")
  omega <- matrix(drawn$omega, length(membership$q))
  pi <- matrix(drawn$pi, ncol = ncol(omega), dimnames = list(names$group_info))
  s <- matrix(0, ncol(fit$data$x), ncol(pi), dimnames = list(names$variables))
  s[sort(unique(membership$variable)), ] <-
    rowsum(omega * pi[membership$group, , drop = FALSE], membership$variable)
  list(s = t(s), pi = t(pi), W = t(omega))
}

#' Draws are dense, so refuse any that would take several gigabytes to make
#' @noRd
check_split_draws <- function(draws, width) {
  most <- max(1, floor(5e7 / width))
  if (draws > most) {
    abort_ogbart(c(
      "{draws} draws of {width} probabilities each take too much memory.",
      i = "Ask for at most {with_commas(most)}."
    ), "size")
  }
  check_memory(
    6 * draws * width, "the draws of the probabilities", "Ask for fewer draws."
  )
}

#' For each element, how many elements equal it
#' @noRd
count_alike <- function(x) {
  first <- match(x, x)
  tabulate(first, length(x))[first]
}
