#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' Tidy tables of a fit
#'
#' Methods for the generics that broom uses. `tidy()` gives a row per variable,
#' group or parameter, and `glance()` one row for the whole fit.
#'
#' @param x A fit from [ogbart()].
#' @param level `"variable"`, `"group"` or `"parameter"`.
#' @param ... Must be empty.
#' @param conf.int,conf.level Whether parameters get a central credible
#'   interval, and its probability. Inclusion probabilities have none.
#' @return A data frame.
#'
#'   For variables and groups, `tidy()` has the columns of [inclusion()], with
#'   `name` as `term` and `probability` as `estimate`. For the parameters that
#'   the prior does not fix, and the covariates' coefficients, it has `term`,
#'   the posterior mean `estimate` and standard deviation `std.error`, the
#'   interval `conf.low` to `conf.high`, `rhat` and `ess`.
#'
#'   `glance()` has the `family`; the numbers of rows (`nobs`), `variables`,
#'   `groups` (singletons aside), `trees`, `chains` and `draws` per chain; the
#'   posterior means of `sigma` (`NA` for classes) and `branches`; `max_mcse`,
#'   the largest Monte Carlo error of an inclusion probability; `max_rhat` and
#'   `min_ess` over parameters and coefficients; and `converged` (`NA` if
#'   `draws` was given).
#' @examples
#' set.seed(1)
#' X <- matrix(runif(600), 60, dimnames = list(NULL, paste0("g", 1:10)))
#' y <- 4 * X[, 1] + rnorm(60, sd = 0.3)
#' fit <- ogbart(X, y, draws = 100, chains = 2, seed = 1)
#'
#' head(tidy(fit))
#' tidy(fit, "parameter")
#' glance(fit)
#' @export
tidy.ogbart <- function(x, level = "variable", ...,
                        conf.int = TRUE, # nolint: object_name_linter.
                        conf.level = 0.95) { # nolint: object_name_linter.
  x <- open_fit(x)
  check_no_dots(...)
  check_choice(level, c("variable", "group", "parameter"))
  tails <- interval_tails(conf.level)
  table <- if (level == "parameter") {
    parameter_table(x, drop_fixed(parameter_matrix(x)), tails = tails)
  } else {
    new_result(inclusion(x, level))
  }
  if (!check_flag(conf.int)) table[c("lower", "upper")] <- NULL
  broom_names <- c(
    name = "term", probability = "estimate", mean = "estimate",
    sd = "std.error", lower = "conf.low", upper = "conf.high"
  )
  renamed <- names(table) %in% names(broom_names)
  names(table)[renamed] <- broom_names[names(table)[renamed]]
  table
}

#' @rdname tidy.ogbart
#' @export
glance.ogbart <- function(x, ...) {
  x <- open_fit(x)
  check_no_dots(...)
  overview <- summary(x, top = 1L)
  tables <- overview[c("parameters", "intercepts", "coefficients")]
  parameters <- do.call(rbind, tables)
  means <- colMeans(x$parameters)
  data.frame(
    family = overview$model$family,
    nobs = overview$model$rows,
    overview$model[c("variables", "groups", "trees")],
    x$run[c("chains", "draws")],
    sigma = unname(means["sigma"]),
    branches = means[["branches"]],
    max_mcse = overview$worst_mcse,
    max_rhat = max(parameters$rhat),
    min_ess = min(parameters$ess),
    converged = x$run$converged
  )
}
