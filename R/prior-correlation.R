#' Prior correlation between variables' split probabilities
#'
#' Under the OG-Dirichlet prior, variables that share groups tend to be used
#' together. Proposition 3.1 of Du and Linero (2019) gives the correlation of
#' \eqn{s_j} and \eqn{s_k} when there are many groups and none has much of the
#' weight. It does not depend on `alpha`, and within one of many disjoint groups
#' of \eqn{m} variables it is \eqn{\psi / (\psi + m)}.
#'
#' With few groups, or a large `alpha`, the proposition overlooks that the
#' probabilities sum to one and so compete. `exact = TRUE` gives the correlation
#' of the draws of [rogdirichlet()], without that approximation. Both average
#' the covariance over a learned `alpha` or `psi`.
#'
#' @inheritParams rogdirichlet
#' @param among Names of the variables to report, at most 5,000. By default all.
#' @param exact Whether to give the exact correlation or the proposition's.
#' @return A correlation matrix, named by variable. An exact correlation is
#'   `NaN` if the prior fixes one of its two probabilities.
#' @inherit ogbart_prior references
#' @family prior
#' @export
#' @examples
#' groups <- split(1:400, rep(1:100, each = 4))
#' names <- paste0("gene", 1:400)
#' prior <- ogbart_prior(psi = 4)
#' prior_correlation(groups, names, prior, among = names[3:6])
#' prior_correlation(groups, names, prior, among = names[3:6], exact = TRUE)
prior_correlation <- function(groups, variables = NULL, prior = ogbart_prior(),
                              among = NULL, exact = FALSE) {
  check_flag(exact)
  fit <- prior_fit(groups, variables, prior)
  chosen <- choose_among(among, fit$data$variables$name)
  covariance <- split_covariance(fit$membership, prior, chosen, exact)
  scale <- sqrt(pmax(diag(covariance), 0))
  correlation <- covariance / outer(scale, scale)
  dimnames(correlation) <- rep(list(fit$data$variables$name[chosen]), 2L)
  correlation
}

choose_among <- function(among, names) {
  chosen <- match(among %||% names, names)
  if (anyNA(chosen) || anyDuplicated(chosen) || length(chosen) > 5000L) {
    abort_ogbart(c(
      "{.arg among} must name at most 5,000 of the variables, each once.",
      x = if (anyNA(chosen)) "Unknown: {.val {among[is.na(chosen)]}}."
    ))
  }
  chosen
}

# A Dirichlet vector with mean m and concentration c has the covariance
# (diag(m) - m m') / (c + 1). With a = E 1/(alpha + 1) and b = E 1/(psi + 1),
# the law of total covariance gives
#   Cov(s) = b sum_g E(pi_g^2) (diag(q_g) - q_g q_g')
#          + a (sum_g lambda_g q_g q_g' - E(s) E(s)').
# The proposition drops the terms of second order in lambda, and a then cancels.
split_covariance <- function(membership, prior, chosen, exact) {
  spread <- function(concentration) 1 / (concentration + 1)
  a <- if (exact) average_over(prior$alpha, spread) else 1
  b <- average_over(prior$psi, spread)
  lambda <- membership$lambda[membership$group]
  within <- b * (a * lambda + (1 - a) * lambda^2)

  index <- match(membership$variable, chosen)
  kept <- which(!is.na(index))
  total <- function(weight) {
    sum_by((weight * membership$q)[kept], index[kept], length(chosen))
  }
  covariance <- diag(total(within), length(chosen))
  for (members in split(kept, membership$group[kept])) {
    at <- index[members]
    weight <- a * lambda[members[1L]] - within[members[1L]]
    covariance[at, at] <- covariance[at, at] +
      weight * tcrossprod(membership$q[members])
  }
  if (exact) covariance - a * tcrossprod(total(lambda)) else covariance
}
