#' Choose the prior
#'
#' Each branch of each tree picks a group from \eqn{\pi} and then a member of
#' that group from \eqn{\omega_g}, where
#' \eqn{\pi \sim \mathrm{Dirichlet}(\alpha\lambda)}{pi ~ Dirichlet(alpha
#' lambda)} and \eqn{\omega_g \sim \mathrm{Dirichlet}(\psi q_g)}{omega_g ~
#' Dirichlet(psi q_g)}. A small `alpha` concentrates the splits in few groups,
#' and a small `psi` on few members of each. [prior_size()] shows what a choice
#' implies for your own groups.
#'
#' By default the data choose how much the trees split, how smooth they are and
#' how large their effects get; `vignette("prior")` explains how.
#' `preset = "paper"` is the model of Du and Linero (2019), which without groups
#' is SBART. Other arguments override the preset: `alpha = Inf, psi = Inf` fixes
#' the split probabilities, as BART does, and `bandwidth = 0` gives hard trees.
#'
#' @section Weights:
#' Let variable \eqn{j} lie in \eqn{G_j} groups, and let the size \eqn{P_g} of a
#' group be the sum of \eqn{1/G_j} over its members. By default \eqn{\lambda_g}
#' is proportional to \eqn{P_g} and \eqn{q_{gj}}{q_gj} to \eqn{1/G_j}, so that
#' every variable expects the same share of the splits. Large groups are then
#' the more likely to be used. With `lambda = "equal"` all groups are equally
#' likely, which favours variables in small groups or in many groups. Constant
#' columns leave their groups before any of this is counted.
#'
#' Your own weights are positive, are matched by name and are rescaled to sum to
#' one. Names that the data lack are ignored, and a missing weight is an error,
#' with two exceptions. A variable that forms a group on its own and is in no
#' other keeps its default share unless `lambda` names it, and a group with one
#' member needs no `q`.
#'
#' @param trees Number of trees, from 1 to 1,000.
#' @param alpha,psi Concentration between groups and within groups: a positive
#'   number or `Inf` to fix it, or [exp_prior()] to learn it.
#' @param bandwidth Softness of the splits, on predictors scaled to \[0, 1\]: a
#'   number to fix it, or [exp_prior()] to learn one for each tree. `NULL` also
#'   learns their typical value, or under the paper's preset is
#'   `exp_prior(mean = 0.1)`.
#' @param lambda Weights of the groups: `"size"`, `"equal"`, or a numeric vector
#'   named by group.
#' @param q Weights of the members within each group: `NULL` for the default,
#'   `"equal"`, a numeric vector named by variable, or a list of such vectors
#'   named by group.
#' @param k Shrinkage of the leaves; larger values shrink more.
#' @param learn_leaf_scale Whether the leaves' standard deviation is learned, or
#'   is fixed by `k`. `NULL` learns it, but under the paper's preset for a
#'   Gaussian response only.
#' @param sigma_scale Scale of the half-Cauchy prior on the noise, in the units
#'   of the response (log time for survival). `NULL` takes the response's
#'   standard deviation.
#' @param gamma,beta A node at depth \eqn{d} splits with probability
#'   \eqn{\gamma(1 + d)^{-\beta}}{gamma (1 + d)^-beta}. `gamma` lies strictly
#'   between 0 and 1, and `beta` is at least 0.5. `NULL` learns one `gamma` for
#'   the roots and another for the nodes below, or under the paper's preset is
#'   0.95.
#' @param background Whether predictions may use a small linear effect of every
#'   variable, if the data allow that. Findings never depend on it.
#' @param outliers Whether a continuous response or a survival time may have
#'   heavy tails, so that the model can set rows aside.
#' @param preset `"default"`, or `"paper"`.
#' @return An object of class `ogbart_prior`, for the `prior` argument of
#'   [ogbart()].
#' @references Du, J. and Linero, A. R. (2019). Incorporating grouping
#'   information into Bayesian decision tree ensembles. *Proceedings of the 36th
#'   International Conference on Machine Learning*.
#' @family prior
#' @export
#' @examples
#' ogbart_prior()
#'
#' # The sparser prior of the paper's breast cancer analysis
#' ogbart_prior(alpha = exp_prior(mean = 1), psi = 1, preset = "paper")
#'
#' # Three times the weight on one pathway
#' ogbart_prior(lambda = c(apoptosis = 3, glycolysis = 1))
ogbart_prior <- function(trees = 20, alpha = exp_prior(mean = 10),
                         psi = exp_prior(mean = 10),
                         bandwidth = NULL, lambda = "size",
                         q = NULL, k = 2, learn_leaf_scale = NULL,
                         sigma_scale = NULL, gamma = NULL, beta = 2,
                         background = preset != "paper",
                         outliers = preset != "paper", preset = "default") {
  if (check_choice(preset, c("default", "paper")) == "paper") {
    bandwidth <- bandwidth %||% exp_prior(mean = 0.1)
    gamma <- gamma %||% 0.95
  }
  if (!is.null(learn_leaf_scale)) check_flag(learn_leaf_scale)
  if (!is.null(bandwidth) && !is_exp_prior(bandwidth)) {
    bandwidth <- check_number(bandwidth, 0, 1e8)
  }
  if (!is.null(sigma_scale)) {
    sigma_scale <- check_number(sigma_scale, min = 0, open = TRUE)
  }
  structure(
    list(
      trees = check_count(trees, max = 1000L),
      alpha = check_concentration(alpha),
      psi = check_concentration(psi),
      bandwidth = bandwidth,
      lambda = check_group_weights(lambda),
      q = check_member_weights(q),
      k = check_number(k, 1e-8, 1e8),
      learn_leaf_scale = learn_leaf_scale,
      sigma_scale = sigma_scale,
      gamma = if (!is.null(gamma)) check_number(gamma, 0, 1, open = TRUE),
      beta = check_number(beta, min = 0.5),
      background = check_flag(background),
      outliers = check_flag(outliers),
      preset = preset
    ),
    class = "ogbart_prior"
  )
}

#' An exponential prior, given by its mean
#'
#' Pass it as `alpha`, `psi` or `bandwidth` in [ogbart_prior()] to learn that
#' parameter from the data.
#'
#' @param mean The prior mean (not the rate).
#' @return An object of class `ogbart_exp_prior`.
#' @family prior
#' @export
#' @examples
#' ogbart_prior(alpha = exp_prior(mean = 1))
exp_prior <- function(mean) {
  structure(
    list(mean = check_number(mean, 1e-8, 1e8)),
    class = "ogbart_exp_prior"
  )
}

#' @export
format.ogbart_exp_prior <- function(x, ...) {
  paste("exponential with mean", format(x$mean))
}

#' @export
print.ogbart_exp_prior <- function(x, ...) {
  writeLines(paste("Prior:", format(x)))
  invisible(x)
}

#' @export
print.ogbart_prior <- function(x, ...) {
  leaf_scale <- if (isFALSE(x$learn_leaf_scale)) {
    "fixed"
  } else if (is.null(x$learn_leaf_scale) && is_paper(x)) {
    "learned for a Gaussian response, otherwise fixed"
  } else {
    "learned"
  }
  gamma <- if (is.null(x$gamma)) "learned" else paste("=", format(x$gamma))
  sigma_scale <- if (is.null(x$sigma_scale)) "sd(y)" else format(x$sigma_scale)
  settings <- c(
    preset = x$preset,
    trees = sprintf("%d (gamma %s, beta = %g)", x$trees, gamma, x$beta),
    alpha = describe_hyperparameter(x$alpha),
    psi = describe_hyperparameter(x$psi),
    bandwidth = describe_hyperparameter(x$bandwidth),
    lambda = describe_weights(x$lambda),
    q = describe_weights(x$q),
    `leaf scale` = sprintf("%s (k = %g)", leaf_scale, x$k),
    sigma = paste("half-Cauchy with scale", sigma_scale),
    errors = if (x$outliers) "normal, with outliers" else "normal",
    background = if (x$background) "if the data allow it" else "none"
  )
  writeLines(c("OG-BART prior", paste(" ", format(names(settings)), settings)))
  invisible(x)
}

describe_hyperparameter <- function(x) {
  if (is.null(x)) {
    return("learned")
  }
  if (is_exp_prior(x)) format(x) else paste("fixed at", format(x))
}

describe_weights <- function(x) {
  if (is.null(x)) {
    "equal, but shared between a variable's groups"
  } else if (is.character(x)) {
    c(size = "proportional to group size", equal = "equal")[[x]]
  } else {
    "as given, by name"
  }
}

is_exp_prior <- function(x) {
  inherits(x, "ogbart_exp_prior")
}

check_prior <- function(prior) {
  if (!inherits(prior, "ogbart_prior")) {
    abort_ogbart("{.arg prior} must be made by {.fn ogbart_prior}.")
  }
  prior
}

check_concentration <- function(x, name = rlang::caller_arg(x)) {
  if (is_exp_prior(x)) {
    return(x)
  }
  if (!is.numeric(x) || !isTRUE(x == Inf | (x >= 1e-8 & x <= 1e8))) {
    abort_ogbart(paste(
      "{.arg {name}} must be one number between 1e-8 and 1e8, {.code Inf},",
      "or made by {.fn exp_prior}."
    ))
  }
  as.double(x)
}

check_group_weights <- function(lambda) {
  if (is.character(lambda)) {
    return(check_choice(lambda, c("size", "equal")))
  }
  check_named_weights(lambda, "lambda")
}

check_member_weights <- function(q) {
  if (is.null(q)) {
    NULL
  } else if (is.character(q)) {
    check_choice(q, "equal")
  } else if (is.list(q)) {
    check_weight_names(q, "q")
    lapply(q, check_named_weights, "q")
  } else {
    check_named_weights(q, "q")
  }
}

check_named_weights <- function(x, name) {
  if (!is.numeric(x) || !all(is.finite(x) & x > 0)) {
    abort_ogbart("The weights in {.arg {name}} must be positive and finite.")
  }
  check_weight_names(x, name)
  stats::setNames(as.double(x), names(x))
}

check_weight_names <- function(x, name) {
  if (!rlang::is_named(x) || anyDuplicated(names(x))) {
    abort_ogbart(
      "{.arg {name}} is matched by name, so each entry needs a unique one."
    )
  }
}
