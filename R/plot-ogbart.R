#' Plot a fit
#'
#' @section Types:
#' * `"inclusion"`: the leading inclusion probabilities, with their Monte Carlo
#'   errors and prior probabilities. Takes `level`, `top` and `singletons`.
#' * `"credible_sets"`: the [credible_sets()] and their members. Takes `level`,
#'   `rate`, `singletons` and `top`.
#' * `"attribution"`: the groups to which the leading variables' splits are
#'   credited. Takes `top` and `singletons`.
#' * `"interactions"`: the strongest pairs. Takes `level`, `top` and
#'   `singletons`.
#' * `"trace"`: each chain's path for the parameters that the prior does not fix
#'   and for the coefficients, thinned to at most 500 points a chain.
#' * `"chains"`: the leading inclusion probabilities as each chain alone
#'   estimates them. Chains that disagree call for [extend()]. Takes `level`,
#'   `top` and `singletons`.
#' * `"fit"`: how predictions compare with responses that they have not seen: a
#'   scatter plot, calibration by class, or survival curves by thirds of the
#'   predicted time. A fit would flatter its own rows, so the model is refitted
#'   by cross-validation. That takes `folds`, `id`, `times` and `threads`, as in
#'   [cv_ogbart()]. For another cohort give `newdata`, its response `y` (unless
#'   the formula finds it there), and any `covariates`, `offset`, `weights`,
#'   `assay` or `rescale`, as in [predict.ogbart()].
#'
#' @param x A fit from [ogbart()].
#' @param type What to draw; see Types.
#' @param ... The arguments that the type takes: `level` as in [inclusion()],
#'   `top` and `singletons` as in [plot.ogbart_inclusion()].
#' @return A ggplot object, which you can change with `+` and save with
#'   [ggplot2::ggsave()].
#' @examples
#' set.seed(1)
#' X <- matrix(runif(600), 60, dimnames = list(NULL, paste0("g", 1:10)))
#' y <- 4 * X[, 1] + 3 * X[, 2] + rnorm(60, sd = 0.3)
#' groups <- list(a = 1:3, b = 2:6, c = 6:10)
#' fit <- ogbart(X, y, groups, draws = 100, chains = 2, seed = 1)
#'
#' plot(fit)
#' plot(fit, "chains", level = "group")
#' @export
plot.ogbart <- function(x, type = "inclusion", ...) {
  x <- open_fit(x)
  types <- list(
    inclusion = function(level = "variable", ...) {
      plot(inclusion(x, level), ...)
    },
    credible_sets = function(top = 8, ...) plot(credible_sets(x, ...), top),
    attribution = function(...) plot(attribution(x), ...),
    interactions = function(level = "variable", ...) {
      plot(interactions(x, level), ...)
    },
    trace = function(...) plot_trace(x, ...),
    chains = function(...) plot_chains(sparse_fit(x), ...),
    fit = function(...) plot_fit(x, ...)
  )
  types[[check_choice(type, names(types))]](...)
}
