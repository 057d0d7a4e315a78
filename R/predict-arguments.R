check_interval <- function(interval, type, family) {
  check_choice(interval, c("none", "credible", "confidence", "prediction"))
  if (interval != "none" && type %in% c("class", "draws")) {
    abort_ogbart("{.code type = \"{type}\"} has no {.arg interval}.")
  }
  if (interval == "prediction" && (family$discrete || type == "survival")) {
    abort_ogbart(c(
      "Prediction intervals are for Gaussian responses and survival times.",
      i = "For a probability, use {.code interval = \"credible\"}."
    ))
  }
  if (interval == "confidence") "credible" else interval
}

#' The probabilities at the two ends of an equal-tailed interval
#' @noRd
interval_tails <- function(level, name = rlang::caller_arg(level)) {
  level <- check_number(level, 0, 1, open = TRUE, name = name)
  (1 + c(-level, level)) / 2
}

check_times <- function(times, type) {
  if (type != "survival" && !is.null(times)) {
    abort_ogbart("{.arg times} needs {.code type = \"survival\"}.")
  }
  valid <- is.numeric(times) && all(length(times) > 0L, times >= 0, times < Inf)
  if (type == "survival" && !isTRUE(valid)) {
    abort_ogbart("Survival curves need {.arg times}: finite, and not negative.")
  }
  times
}

rows_to_predict <- function(fit, newdata, covariates = NULL, offset = NULL,
                            assay = NULL, rescale = NULL, ...) {
  check_no_dots(...)
  if (!is.null(newdata)) {
    return(cohort_rows(fit, newdata, covariates, offset, assay, rescale))
  }
  extras <- list(
    covariates = covariates, offset = offset, assay = assay, rescale = rescale
  )
  given <- names(Filter(Negate(is.null), extras))
  if (length(given) > 0L) {
    abort_ogbart("{.arg {given}} can only be given with {.arg newdata}.")
  }
  training_rows(fit$data)
}

#' One weight for each of `n` rows; `needed` if the result hinges on them
#' @noRd
weights_to_predict <- function(fit, weights, n, training, needed) {
  if (training) weights <- weights %||% fit$data$weights
  if (is.null(weights) && needed && !is.null(fit$data$weights)) {
    abort_ogbart(c(
      "The fit is weighted, so the noise of a new row depends on its weight.",
      i = "Give {.arg weights}; {.code weights = 1} means unit weight."
    ))
  }
  if (length(weights) <= 1L) weights <- rep_len(weights %||% 1, n)
  read_weights(weights, new_samples(list(), n, NULL, "newdata"), counts = FALSE)
}
