#' @importFrom generics augment
#' @export
generics::augment

#' Add predictions to a table
#'
#' The method for broom's `augment()`.
#'
#' @param x A fit from [ogbart()].
#' @param data A data frame or matrix with a row for each training row, to
#'   which the columns are added. By default it is the response alone, because
#'   the predictors can run to thousands of columns.
#' @param newdata New rows to predict instead. The columns of a data frame or
#'   matrix are kept in the result.
#' @param interval,level As in [predict.ogbart()].
#' @param ... `covariates`, `offset`, `weights`, `assay`, `rescale` and
#'   `threads`, for [predict.ogbart()].
#' @return A data frame with the added columns `.fitted` (on the response
#'   scale), `.lower` and `.upper` (with an `interval`) and `.resid` (see
#'   [residuals.ogbart()]) for training rows, and for new rows that hold the
#'   response of the fit's formula. With three or more classes the first three
#'   come once for each, as in `.fitted_low`.
#' @examples
#' set.seed(1)
#' X <- matrix(runif(300), 60)
#' y <- 3 * X[, 1] + rnorm(60, sd = 0.3)
#' fit <- ogbart(X, y, draws = 100, chains = 2, seed = 1)
#'
#' head(augment(fit, interval = "credible"))
#' @export
augment.ogbart <- function(x, data = NULL, newdata = NULL, interval = "none",
                           level = 0.95, ...) {
  x <- open_fit(x)
  if (!is.null(data) && !is.null(newdata)) {
    abort_ogbart("Give {.arg data} or {.arg newdata}, not both.")
  }
  if ("type" %in% ...names()) {
    abort_ogbart("For another {.arg type} of prediction, use {.fn predict}.")
  }
  values <- predict(x, newdata, "response", interval, level, ...)
  given <- data %||% newdata %||% family_of(x$data)$table(x$data$response)
  is_table <- inherits(given, c("data.frame", "matrix"))
  if (!is.null(data) && !all(is_table, NROW(data) == nobs(x))) {
    abort_ogbart(
      "{.arg data} must be a data frame or matrix of {nobs(x)} training rows."
    )
  }
  table <- if (is_table) given else matrix(0, NROW(values), 0L)
  # A tibble stays a tibble.
  if (!is.data.frame(table)) table <- as.data.frame(table)
  classes <- response_columns(x)
  added <- c(".fitted", if (interval != "none") c(".lower", ".upper"))
  if (!is.null(classes)) added <- t(outer(added, classes, paste, sep = "_"))
  table[c(added)] <- as.data.frame(matrix(values, ncol = length(added)))
  table$.resid <- unname(
    if (is.null(newdata)) residuals(x) else new_residuals(x, newdata, ...)
  )
  table
}

new_residuals <- function(fit, newdata, ..., weights = NULL, threads = NULL) {
  y <- formula_response(fit, newdata, list(...)$assay)
  if (!is.null(y)) {
    response <- family_of(fit$data)$recode(y, fit$data$response)
    residuals_of(fit, rows_to_predict(fit, newdata, ...), response)
  }
}
