#' Risks and concordance, for riskRegression and survival
#'
#' `predictRisk()` lets `riskRegression::Score()` judge a binary or survival fit
#' beside other models. `concordance()` is the share of pairs of rows that the
#' fit's link puts in the order of their responses: Harrell's C for survival,
#' and the AUC for two classes.
#'
#' Without `newdata`, `concordance()` uses the training rows, as survival's own
#' methods do, and says so. Among many predictors that is far too high even for
#' noise; [cv_ogbart()] gives the held-out figure.
#'
#' @inheritParams predict.ogbart
#' @inheritParams ogbart-rstantools
#' @param times For a survival fit, the times by which the event may happen.
#' @param cause Ignored, since there is one kind of event.
#' @param ... `covariates`, `offset`, `assay` and `rescale`, as in
#'   [predict.ogbart()].
#' @param ymin,ymax,timewt,influence As in [survival::concordance()].
#' @return `predictRisk()` gives the probability of the event for each row, or a
#'   rows by `times` matrix. `concordance()` gives a `concordance` object.
#' @examples
#' data <- simulate_grouped(n = 60, p = 10, seed = 1)
#' fit <- ogbart(data$X, data$y, draws = 100, chains = 2, seed = 1)
#' survival::concordance(fit, newdata = data$X_test, y = data$y_test)
#' @name ogbart-risk
NULL

# nolint start: object_name_linter.

#' @rdname ogbart-risk
#' @exportS3Method riskRegression::predictRisk
predictRisk.ogbart <- function(object, newdata, times = NULL, cause = NULL,
                               ...) {
  fit <- open_fit(object)
  if ("survival" %in% names(family_of(fit$data)$types)) {
    return(1 - predict(fit, newdata, "survival", times = times, ...))
  }
  if (length(fit$data$response$labels) != 2L) {
    abort_ogbart("A risk needs a binary or a survival response.")
  }
  predict(fit, newdata, ...)
}

#' @rdname ogbart-risk
#' @exportS3Method survival::concordance
concordance.ogbart <- function(object, ..., newdata = NULL, y = NULL,
                               weights = NULL, ymin = NULL, ymax = NULL,
                               timewt = "n", influence = 0) {
  fit <- open_fit(object)
  if (n_links(fit) > 1L) abort_ogbart("Concordance needs an ordered response.")
  if (!rlang::is_named2(list(...))) {
    abort_ogbart("Give one fit, and name the other arguments.")
  }
  if (is.null(newdata)) {
    inform_ogbart(
      "Training rows flatter a fit: give {.arg newdata}, or cross-validate.",
      "training"
    )
  } else {
    weights <- weights %||% 1
  }
  new <- rows_with_response(fit, newdata, y, ..., weights = weights)
  y <- new$response$y
  if (!is.null(new$response$status)) y <- survival::Surv(y, new$response$status)
  result <- survival::concordancefit(
    y, link_mean(fit, new$rows),
    weights = row_counts(new), ymin = ymin, ymax = ymax, timewt = timewt,
    influence = influence
  )
  structure(c(result, call = match.call()), class = "concordance")
}

# nolint end
