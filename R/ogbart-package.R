#' @section Main functions:
#' * **Fit** with [ogbart()], read the result with [summary()][summary.ogbart]
#'   and [plot()][plot.ogbart], and run it for longer with [extend()].
#' * **Groups** can come from [read_gmt()]; [group_audit()] says how they
#'   matched the data.
#' * **Find what matters** with [credible_sets()], [selected()] and
#'   [inclusion()]. [effect_sizes()], [attribution()], [interactions()] and
#'   [partial_dependence()] say more about how it matters.
#' * **Predict** with [predict()][predict.ogbart], and measure the predictions
#'   with [cv_ogbart()]. [shapley()] explains them one by one.
#' * **Choose a prior** with [ogbart_prior()], and see what it implies with
#'   [prior_size()], [prior_correlation()] and [rogdirichlet()].
#' * **Data** to try it on come from [simulate_grouped()] and
#'   [breast_cancer_data()].
#'
#' @section Vignettes:
#' * `vignette("ogbart")`: getting started.
#' * `vignette("study")`: from a study to its results.
#' * `vignette("prior")`: choosing the prior.
#' * `vignette("breast-cancer")`: the paper's breast cancer analysis.
#' * `vignette("simulations")`: the paper's simulation studies.
#'
#' @inherit ogbart_prior references
#' @examples
#' sim <- simulate_grouped(n = 150, p = 200, seed = 1)
#' fit <- ogbart(sim$X, sim$y, sim$groups, seed = 1, threads = 2)
#' fit
#' sim$true_variables
#' predict(fit, sim$X_test[1:3, ], interval = "prediction")
# NULL leaves the alias "ogbart" to the function.
#' @aliases ogbart-package NULL
#' @importFrom rlang %||%
"_PACKAGE"
