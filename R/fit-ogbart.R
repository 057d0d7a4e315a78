#' Fit BART with overlapping groups of predictors
#'
#' Fits a sum of soft trees whose prior learns which groups (pathways) and which
#' variables (genes) matter. By default the run sets its own length: it goes on
#' until every inclusion probability has a Monte Carlo error of 0.02 or less
#' and the chains agree on the predictions, or until a cap on work is reached,
#' and then it warns.
#'
#' Repeated rows of a wide `X` are not independent evidence. Exact copies, with
#' the same response and covariates, count once, and the fit has only the first
#' of each. Other repeats are an error unless a random intercept says which rows
#' belong together. `ogbart_prior(preset = "paper")` takes the rows as they are.
#'
#' @param X The predictors, with a row per sample: a matrix, data frame or
#'   `Matrix`. Or a `SummarizedExperiment`, `ExpressionSet` or limma `EList`,
#'   with genes in rows. A factor is one variable. Values may be missing: each
#'   rule learns which way they go.
#' @param y The response: numeric, any two-valued vector, a factor of more
#'   classes (ordered or not), or a right-censored [survival::Surv()].
#' @param groups The groups, which may overlap: a list of column names or
#'   positions, one label per column, a groups by variables incidence matrix, a
#'   long data frame, the path of a GMT file, or a `GeneSetCollection`. With
#'   `NULL` every variable is its own group. See [network_groups()] for a
#'   network, and [group_audit()] for how the groups matched.
#' @param formula,data A formula such as `y ~ .`, and the data that it names.
#' @param ... For the formula method, arguments of the default method. Anything
#'   else is an error.
#' @param family `"gaussian"`, `"probit"`, `"ordinal"` (cumulative probit),
#'   `"multiclass"` (a forest for each class) or `"survival"` (a log-normal
#'   accelerated failure time model). By default it is read from `y`.
#' @param event The value of a binary `y` that counts as the event; by default
#'   the larger value or second level. A character `y` needs it.
#' @param assay Which assay of `X` to use, if it has several.
#' @param prior An [ogbart_prior()].
#' @param covariates Linear terms that are always in the model, outside the
#'   sparsity prior: a vector, matrix or data frame, or a one-sided formula or
#'   names of columns in `X`, `data` or the sample annotation. A formula may
#'   hold random intercepts, spelt as in lme4: `~ age + (1 | patient)`,
#'   `(1 | site/patient)` or `(1 | site:patient)`. So may the main formula.
#' @param weights Positive weights. For Gaussian and survival responses a row's
#'   variance is divided by its weight. When `y` is a class a weight is a
#'   whole number, which counts identical rows.
#' @param offset A known term added to the trees' sum: in the units of `y`, of
#'   the probit index, or of log time. Unordered classes can have none.
#' @param ungrouped What to do with columns that are in no group: make each a
#'   `"singleton"` group, `"pool"` them in one, or `"drop"` them.
#' @param sampler `"collapsed"`, or `"gibbs"` for Algorithm 1 of the paper,
#'   which has the same posterior and is far slower.
#' @param chains The number of independent chains.
#' @param warmup Sweeps to discard at the start of each chain: by default 1,000,
#'   or up to 4,000 with very many predictors.
#' @param draws Draws to keep from each chain. Giving it turns the self-set
#'   length off, and each chain runs `warmup + draws * thin` sweeps.
#' @param thin Sweeps between kept draws: 1 by default if `draws` is given. A
#'   self-set run starts from it and thins more as it grows.
#' @param threads The most threads to use; by default
#'   [future::availableCores()]. Chains also spread over the workers of a
#'   [future::plan()]. Neither changes the result.
#' @param seed A whole number that fixes the result, on one kind of processor,
#'   and leaves R's random stream alone. Without it [set.seed()] does.
#' @param progress Whether to show a progress bar; by default, in interactive
#'   use.
#'
#' @return An object of class `ogbart`. It is plain R data, so it can be saved
#'   with [saveRDS()] and used or extended later.
#' @references Du, J. and Linero, A. R. (2019). Incorporating grouping
#'   information into Bayesian decision tree ensembles. *Proceedings of the 36th
#'   International Conference on Machine Learning*.
#' @seealso [inclusion()], [selected()], [predict.ogbart()], [plot.ogbart()],
#'   [extend()], [cv_ogbart()]
#' @examples
#' set.seed(1)
#' X <- matrix(runif(100 * 30), 100, dimnames = list(NULL, paste0("g", 1:30)))
#' y <- 4 * X[, "g1"] + sin(6 * X[, "g2"]) + rnorm(100, sd = 0.5)
#' groups <- list(first = 1:10, second = 8:20, third = 18:30)
#' fit <- ogbart(X, y, groups, seed = 1, threads = 2)
#' summary(fit)
#' @export
ogbart <- function(X, ...) { # nolint: object_name_linter.
  UseMethod("ogbart", dispatch_object(X, ...))
}

#' `X`, unless a formula is given by name, wherever that stands in the call
#' @noRd
dispatch_object <- function(X, ...) { # nolint: object_name_linter.
  if ("formula" %in% ...names()) {
    return(~1)
  }
  if (missing(X)) abort_ogbart("Give the predictors {.arg X}, or a formula.")
  X
}

#' @rdname ogbart
#' @export
ogbart.default <- function(X, # nolint: object_name_linter.
                           y, groups = NULL, ..., family = NULL, event = NULL,
                           assay = NULL, prior = ogbart_prior(),
                           covariates = NULL, weights = NULL, offset = NULL,
                           ungrouped = "singleton", sampler = "collapsed",
                           chains = 4, warmup = NULL, draws = NULL, thin = NULL,
                           threads = NULL, seed = NULL, progress = NULL) {
  check_no_dots(...)
  if (missing(y)) abort_ogbart("The response {.arg y} is missing.")
  check_prior(prior)
  control <- run_control(
    sampler, chains, warmup, draws, thin, threads, seed, progress
  )
  data <- prepare_data(
    X, y, groups, family, event, assay, covariates, weights, offset, ungrouped
  )
  data$response$name <- response_name(substitute(y), y, data$recipe)
  fit <- fit_model(settle_repeats(data, prior), prior, control)
  fit$call <- compact_call(match.call())
  warn_if_unconverged(fit)
}

#' @rdname ogbart
#' @export
ogbart.formula <- function(formula, data, groups = NULL, ..., assay = NULL,
                           covariates = NULL, weights = NULL, offset = NULL) {
  quoted <- rlang::enquos(weights = weights, offset = offset)
  inputs <- formula_inputs(formula, data, covariates, assay, quoted)
  fit <- ogbart.default(
    inputs$X, inputs$y, groups, ...,
    covariates = inputs$covariates, weights = inputs$weights,
    offset = inputs$offset
  )
  fit$call <- compact_call(match.call())
  fit
}

#' What plots call the response: its column, or the argument as typed
#' @noRd
response_name <- function(typed, y, recipe) {
  if (rlang::is_call(typed, "$")) typed <- typed[[3L]]
  name <- recipe$response$label %||%
    if (rlang::is_string(y)) y else if (is.language(typed)) term_label(typed)
  if (!is.null(name) && nchar(name) <= 40L) name else "y"
}

#' The call as typed, without data that `do.call()` put into it
#' @noRd
compact_call <- function(call) {
  call[[1L]] <- quote(ogbart)
  for (i in seq_along(call)[-1L]) {
    value <- call[[i]]
    if (is.language(value)) {
      attributes(call[[i]]) <- NULL
    } else if (length(value) > 1L || is.object(value)) {
      call[[i]] <- as.name(paste0("<", class(value)[1L], ">"))
    }
  }
  call
}
