#' Cross-validate a model, or compare several
#'
#' Refits the model without each fold in turn and scores its predictions of the
#' rows left out. Scaling and centring are learned from the training rows of
#' each fit alone. Several priors or groupings are compared on the same folds.
#'
#' @section Folds:
#' Random folds are stratified: by class, by value, or by censoring and time.
#'
#' Rows that are copies of each other would leak across folds, so rows with
#' identical predictors are held out together, and a message says so. If your
#' own `folds` part them, they move to the fold of the first copy with a
#' warning. Identical rows count as independent where chance explains them, as
#' it does with one predictor or a few discrete ones. `id` replaces this guess.
#'
#' Rows that share a random intercept are held out together too. Among several,
#' such as `(1 | patient) + (1 | batch)`, the one with the most levels counts,
#' unless it has fewer levels than there are folds.
#'
#' A row cannot be predicted if its training rows say nothing about one of its
#' covariates, as with a level that they lack. Such rows are left out of the
#' scores and predictions, with a warning.
#'
#' @section Scores:
#' | metric | family | meaning | better |
#' | --- | --- | --- | --- |
#' | `deviance` | all | -2 times the summed log predictive density | lower |
#' | `rmse` | Gaussian | root (weighted) mean squared error | lower |
#' | `auc` | probit | area under the ROC curve | higher |
#' | `balanced_deviance` | probit | see `balance` | lower |
#' | `concordance` | survival | Harrell's C of the median times | higher |
#' | `concordance` | ordinal | the same, of the expected classes | higher |
#' | `accuracy` | multiclass | share of rows called rightly | higher |
#' | `brier` | classes | mean squared error of the probabilities | lower |
#' | `brier` | survival | the same, averaged over `times` | lower |
#'
#' Each score is computed from all held-out predictions of a repeat, and then
#' averaged over the repeats. Densities are those of
#' [pointwise_log_likelihood()], and a class counts as often as its weight.
#' With three or more classes the Brier score sums over them. With censoring,
#' rows are weighted by the inverse of their Kaplan-Meier chance of being
#' followed for long enough.
#'
#' Standard errors measure how a score would vary with another sample of test
#' rows, taking rows that are held out together as one, plus the variance of the
#' mean over repeats if there are several. They leave out the dependence between
#' folds that share training rows, so they and the p-values of the paired
#' differences are approximate and tend to be too small.
#'
#' @section Run length and parallel work:
#' Unless `draws` is given, each fit runs until the Monte Carlo error of its
#' held-out predictions is about 4% of their predictive standard deviation
#' (root mean square, on the link scale), or up to 10% if it mixes slowly. That
#' takes far fewer sweeps than inclusion probabilities need. The rule never sees
#' the held-out responses.
#'
#' The fits run under the current [future::plan()]. Results depend on the seed
#' alone, not on the plan, on `threads` or on which other models are compared.
#'
#' @inheritParams ogbart
#' @param folds The number of folds, or the fold of each row: a vector, or for
#'   several repeats a matrix with a column for each or a list of vectors.
#' @param repeats How many times to draw random folds: by default once.
#' @param ... In the formula method, arguments of the default method. Otherwise
#'   it must be empty.
#' @param prior A prior from [ogbart_prior()], or a named list of priors to
#'   compare.
#' @param groupings In place of `groups`, a named list of groupings to compare,
#'   such as `list(pathways = sets, none = NULL)`. With several priors too,
#'   every combination is tried.
#' @param baseline Whether to compare with the model `without X`, which has only
#'   the covariates, random intercepts and offset. It comes first, so the
#'   differences say what the genes add to them.
#' @param times For a survival response, the times of the held-out curves and of
#'   the Brier score. By default the 5th, 10th, ..., 90th percentiles of the
#'   times of the events.
#' @param id A label for each row, such as the patient: rows that share one are
#'   held out together. `seq_len(nrow(X))` treats all rows as independent. Or
#'   the name of a column of `X`, `data` or the sample annotation, which is then
#'   no predictor. The formula method also takes the name unquoted.
#' @param balance For a binary response, a weight `w` that adds the balanced
#'   deviance to the scores. Each event counts `w` times, and each predicted
#'   probability `p` becomes `w * p / (1 + (w - 1) * p)`, as if the events had
#'   been replicated. The fits themselves use the rows as they are.
#' @param warmup,draws,thin The run length of each fit, as in [ogbart()].
#' @param progress Whether to show a progress bar over the fits.
#' @return A list of class `ogbart_cv`, with
#'   [print, summary and plot methods][summary.ogbart_cv]:
#'   * `metrics`: the `estimate` and `se` of each `model` and `metric`.
#'   * `differences`: each later model less the first, with the `se` and
#'     two-sided `p_value` of the paired difference.
#'   * `by_repeat`: the scores of each repeat.
#'   * `predictions`: for each `model`, `repetition` and `row`, its `fold`, the
#'     response, the held-out `prediction` (as from [predict.ogbart()], so a
#'     matrix with several classes), the `log_density` of one observation and,
#'     for survival, the matrix `survival` with a column for each of `times`.
#'   * `folds`: the fold numbers, as a matrix that can be passed to `folds`.
#'   * `runs`: the `sweeps` per chain of each fit, and whether it `converged`.
#'   * `family`, `times`, `balance`, `seed`, and the `outcomes` that plots use.
#' @examples
#' set.seed(1)
#' X <- matrix(runif(600), 60, dimnames = list(NULL, paste0("gene", 1:10)))
#' y <- 2 * X[, 1] + 2 * X[, 2] + rnorm(60, sd = 0.3)
#' pathways <- list(a = 1:3, b = 3:7, c = 7:10)
#'
#' cv <- cv_ogbart(X, y,
#'   groupings = list(pathways = pathways, none = NULL), folds = 3,
#'   warmup = 100, draws = 100, chains = 2, seed = 1
#' )
#' cv
#' head(cv$predictions)
#' @export
cv_ogbart <- function(X, ...) { # nolint: object_name_linter.
  UseMethod("cv_ogbart", dispatch_object(X, ...))
}

#' @rdname cv_ogbart
#' @export
cv_ogbart.default <- function(X, # nolint: object_name_linter.
                              y, groups = NULL, folds = 5, repeats = NULL,
                              ..., prior = ogbart_prior(), groupings = NULL,
                              baseline = FALSE, id = NULL, times = NULL,
                              balance = NULL, family = NULL,
                              event = NULL, assay = NULL, covariates = NULL,
                              weights = NULL, offset = NULL,
                              ungrouped = "singleton", sampler = "collapsed",
                              chains = 4, warmup = NULL, draws = NULL,
                              thin = NULL, threads = NULL, seed = NULL,
                              progress = NULL) {
  check_no_dots(...)
  if (missing(y)) abort_ogbart("The response {.arg y} is missing.")
  control <- run_control(
    sampler, chains, warmup, draws, thin, threads, seed, progress
  )
  priors <- if (is.object(prior)) list(prior) else check_alternatives(prior)
  lapply(priors, check_prior)
  if (!is.null(groupings)) {
    if (!is.null(groups)) {
      abort_ogbart("Give {.arg groups} or {.arg groupings}, not both.")
    }
    check_alternatives(groupings)
  }
  samples <- read_samples(X, assay, "X")
  if (rlang::is_string(id)) {
    # They may use the column too, so they are read while it is still there.
    covariates <- read_covariates(covariates, samples)
    if (!is.null(covariates)) class(covariates) <- "ogbart_covariates"
    column <- feature_names(samples$features) == id
    id <- evaluate_terms(list(column_term(id)), samples)[[1L]]
    # Removing the column would move those that `groups` gives by position.
    if (is.list(samples$features)) {
      samples$features[column] <- list(numeric(samples$n))
    } else {
      samples$features[, column] <- 0
    }
  }
  name <- response_name(substitute(y), y, samples$recipe)
  datasets <- lapply(groupings %||% list(groups), function(groups) {
    data <- prepare_data(
      samples, y, groups, family, event, NULL, covariates, weights, offset,
      ungrouped
    )
    data$response$name <- name
    data
  })
  models <- cv_models(datasets, priors)
  if (check_flag(baseline)) {
    models <- c(list(`without X` = baseline_model(models[[1L]])), models)
  }
  cross_validate(models, control, folds, repeats, id, times, balance)
}

#' @rdname cv_ogbart
#' @export
cv_ogbart.formula <- function(formula, data = NULL, groups = NULL, ...,
                              id = NULL, assay = NULL, covariates = NULL,
                              weights = NULL, offset = NULL) {
  quoted <- rlang::enquos(weights = weights, offset = offset, id = id)
  name <- rlang::quo_get_expr(quoted$id)
  if (is.character(name)) quoted$id <- rlang::quo(!!as.name(name))
  inputs <- formula_inputs(formula, data, covariates, assay, quoted)
  cv_ogbart.default(
    inputs$X, inputs$y, groups, ...,
    covariates = inputs$covariates, weights = inputs$weights,
    offset = inputs$offset, id = inputs$id
  )
}

check_alternatives <- function(x, name = rlang::caller_arg(x)) {
  if (!rlang::is_bare_list(x) || !length(x) || !rlang::is_dictionaryish(x)) {
    abort_ogbart(
      "To compare, {.arg {name}} must be a list that gives each its own name."
    )
  }
  x
}
