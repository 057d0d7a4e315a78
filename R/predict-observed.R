# New rows whose response is known, against which predictions are judged.

#' The `rows`, `response` and `weights` of `newdata`, or of the training rows
#' @param ... For `rows_to_predict()`.
#' @noRd
rows_with_response <- function(fit, newdata, y, ..., weights = NULL) {
  rows <- rows_to_predict(fit, newdata, ...)
  n <- nrow(rows$x)
  response <- if (is.null(newdata) && is.null(y)) {
    fit$data$response
  } else {
    y <- y %||% formula_response(fit, newdata, list(...)$assay)
    read_new_response(fit, y, new_samples(list(), n, rows$names, "newdata"))
  }
  needed <- !family_of(fit$data)$discrete
  weights <- weights_to_predict(fit, weights, n, is.null(newdata), needed)
  list(rows = rows, response = response, weights = weights)
}

read_new_response <- function(fit, y, samples) {
  if (is.null(y)) abort_ogbart("Give {.arg y}, the response of the new rows.")
  family <- family_of(fit$data)
  if (!inherits(y, "Surv")) y <- read_sample_vector(y, samples, "y")
  if (!family$discrete && !family$accepts(y)) {
    abort_ogbart("The {family$name} family needs {family$needs}.")
  }
  response <- family$recode(y, fit$data$response, samples)
  check_each_row(is.na(response$y), "y", "is not one of the fit's classes")
  response$name <- fit$data$response$name
  response
}

#' The response of the fit's formula, or `NULL` if `newdata` lacks it
#' @noRd
formula_response <- function(fit, newdata, assay = NULL) {
  term <- fit$data$recipe$response
  if (is.null(term) || is.null(newdata)) {
    return(NULL)
  }
  samples <- read_new_samples(newdata, assay, fit$data$layout)
  if (all(term$variables %in% variable_names(samples))) {
    evaluate_terms(list(term), samples)[[1L]]
  }
}
