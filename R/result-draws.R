#' Posterior draws for the posterior package
#'
#' [posterior::as_draws()] and its relatives, such as `as_draws_df()`, open a
#' fit to the summaries, diagnostics and plots built on that package.
#'
#' @param x A fit from [ogbart()].
#' @param ... Must be empty.
#' @return A draws object of the requested format (for `as_draws()`, an array),
#'   without warm-up, that holds:
#'
#'   * `sigma`: the noise standard deviation, of log time for survival. A fit to
#'     classes has none.
#'   * `outlier_rate`, if the noise allows for outliers.
#'   * `cutpoint[k]`, for ordered classes.
#'   * `sd[name]`, for each random intercept.
#'   * `leaf_scale`: the prior standard deviation of a leaf.
#'   * `alpha`, `psi`: the concentrations across and within groups.
#'   * `branches`: the number of branches in the forest.
#'   * `log_likelihood`
#'   * `coefficient[name]`, for each covariate.
#'
#'   It also holds whatever else the prior learns, and a parameter that the
#'   prior fixes is constant. With unordered classes, a parameter that each
#'   class has for itself is indexed by the class.
#' @examples
#' set.seed(1)
#' X <- matrix(runif(600), 60)
#' y <- 4 * X[, 1] + rnorm(60, sd = 0.3)
#' fit <- ogbart(X, y, draws = 100, chains = 2, seed = 1)
#'
#' posterior::summarise_draws(posterior::as_draws(fit))
#' @name ogbart-draws
NULL

#' @rdname ogbart-draws
#' @importFrom posterior as_draws
#' @export
as_draws.ogbart <- function(x, ...) {
  x <- open_fit(x)
  check_no_dots(...)
  values <- parameter_matrix(x)
  posterior::as_draws_array(array(
    values,
    dim = c(x$run$draws, x$run$chains, ncol(values)),
    dimnames = list(NULL, NULL, colnames(values))
  ))
}

#' @rdname ogbart-draws
#' @importFrom posterior as_draws_rvars
#' @export
as_draws_rvars.ogbart <- function(x, ...) {
  draws <- as_draws.ogbart(x, ...)
  # posterior would read commas and digits in a coefficient's name as indices.
  names <- posterior::variables(draws)
  base <- sub("[[].*", "", names)
  as_rvar <- function(parameter) {
    values <- unclass(draws)[, , base == parameter, drop = FALSE]
    inner <- sub("^[^[]*[[](.*)]$", "\\1", names[base == parameter])
    dimnames(values) <- list(NULL, NULL, if (!parameter %in% names) inner)
    posterior::rvar(values, with_chains = TRUE)
  }
  posterior::as_draws_rvars(sapply(unique(base), as_rvar, simplify = FALSE))
}

#' Parameters and coefficients in one matrix, a row per draw
#'
#' Coefficients are bracketed, since a covariate may be called "alpha".
#' @noRd
parameter_matrix <- function(fit) {
  coefficients <- fit$coefficients %||% matrix(0, n_draws(fit), 0L)
  colnames(coefficients) <- sprintf("coefficient[%s]", colnames(coefficients))
  cbind(fit$parameters, coefficients)
}

#' The columns of a matrix of draws, less the parameters that never move
#' @noRd
drop_fixed <- function(values) {
  values[, nrow(values) == 1L | !apply(values, 2L, is_constant), drop = FALSE]
}

#' Posterior summaries and diagnostics of each column of a matrix of draws
#' @noRd
parameter_table <- function(fit, values, tails = c(0.025, 0.975)) {
  chains <- lapply(asplit(unname(values), 2L), matrix, ncol = fit$run$chains)
  ends <- column_quantiles(values, tails)
  data.frame(
    name = colnames(values), mean = unname(colMeans(values)),
    sd = vapply(chains, stats::sd, 0), lower = ends[, 1L], upper = ends[, 2L],
    rhat = diagnose(chains, posterior::rhat),
    ess = diagnose(chains, posterior::ess_bulk)
  )
}

#' One of posterior's diagnostics for each of a list of draws x chains matrices
#' @noRd
diagnose <- function(chains, diagnostic) {
  # posterior warns whenever it caps an ESS, which needs nothing of the user.
  suppressWarnings(vapply(chains, diagnostic, 0))
}
