#' Predict from a fit
#'
#' Posterior predictions for new rows, or for the training rows. All results
#' are computed from the stored draws without random numbers, so they are the
#' same on every call and leave R's random stream alone.
#'
#' @section Scales:
#' | family | `"response"` | `"link"` |
#' | --- | --- | --- |
#' | Gaussian | mean of `y` | the same |
#' | probit | probability of the event | probit index |
#' | survival | median time | mean log time |
#'
#' Predictions are posterior means, except for the median time, which is where
#' the predicted survival curve crosses one half.
#'
#' @param object A fit from [ogbart()].
#' @param newdata New rows, in any form that [ogbart()] takes, or a vector for
#'   one row. Columns are matched by name and extra ones are ignored. Values
#'   may be missing. `NULL` stands for the training rows, with their
#'   covariates, offset and weights.
#' @param type What to predict:
#'   * `"response"` or `"link"`: see the table of scales.
#'   * `"class"` (probit): the more probable label, in the type that `y` had.
#'   * `"draws"`: every posterior draw on the response scale, without noise.
#'   * `"survival"` (survival): the probability of surviving past `times`.
#' @param interval `"none"`; `"credible"` (or `"confidence"`, as in base R) for
#'   the uncertainty of the predicted quantity; or `"prediction"` for the range
#'   of a new Gaussian response or survival time. Intervals are equal-tailed.
#' @param level The probability that the interval holds.
#' @param ... Must be empty.
#' @param times The times at which to evaluate `type = "survival"`.
#' @param covariates,offset Their values for the rows of `newdata`, if the fit
#'   has them.
#' @param weights Positive weights, one for each row or one for all, that
#'   divide the noise variance. Prediction intervals and survival curves for
#'   `newdata` need them if the fit was weighted. They play no part in probit
#'   predictions.
#' @param assay The assay to use, if `newdata` holds several.
#' @return A vector with one value for each row or, with an `interval`, a
#'   matrix with columns `fit`, `lwr` and `upr`.
#'
#'   For `type = "draws"`, a draws by rows matrix with the first chain's draws
#'   first. For `type = "survival"`, a rows by times matrix or, with an
#'   `interval`, an array whose third dimension is `fit`, `lwr` and `upr`.
#' @seealso [fitted.ogbart()], [partial_dependence()], and [cv_ogbart()] to
#'   measure how good the predictions are.
#' @examples
#' set.seed(1)
#' X <- matrix(runif(300), 60, dimnames = list(NULL, paste0("gene", 1:5)))
#' y <- 3 * X[, 1] + rnorm(60, sd = 0.3)
#' fit <- ogbart(X, y, draws = 100, chains = 2, seed = 1)
#'
#' predict(fit, X[1:3, ])
#' predict(fit, X[1:3, ], interval = "prediction", level = 0.9)
#' @export
predict.ogbart <- function(object, newdata = NULL, type = "response",
                           interval = "none", level = 0.95, ..., times = NULL,
                           covariates = NULL, offset = NULL, weights = NULL,
                           assay = NULL) {
  check_fit(object)
  check_no_dots(...)
  family <- object$data$response$family
  type <- check_prediction_type(type, family)
  interval <- check_interval(interval, type, family)
  tails <- interval_tails(level)
  times <- check_times(times, type)
  rows <- rows_to_predict(object, newdata, covariates, offset, assay)
  weights <- weights_to_predict(
    object, weights, nrow(rows$x),
    training = is.null(newdata),
    needed = interval == "prediction" || type == "survival"
  )
  switch(type,
    class = predict_class(object, rows),
    draws = predict_draws(object, rows),
    survival = predict_survival(object, rows, weights, times, interval, tails),
    predict_values(object, rows, weights, type, interval, tails)
  )
}

#' Point predictions on the scale `type`, with their interval if there is one
#' @noRd
predict_values <- function(fit, rows, weights, type, interval, tails) {
  family <- fit$data$response$family
  # Only intervals and median times need the draws.
  if (interval == "none" && (family != "survival" || type == "link")) {
    means <- link_mean(fit, rows, family == "probit" && type == "response")
    return(stats::setNames(means, rows$names))
  }
  to_scale <- inverse_link(fit, type)
  values <- summarise_link(fit, rows, function(link, index) {
    cbind(
      point_prediction(fit, link, weights[index], type),
      switch(interval,
        credible = column_quantiles(to_scale(link), tails),
        prediction = to_scale(
          predictive_quantiles(fit, link, weights[index], tails)
        )
      )
    )
  })
  if (interval == "none") {
    return(stats::setNames(values[, 1L], rows$names))
  }
  dimnames(values) <- list(rows$names, interval_columns)
  values
}

#' The posterior mean of each column of `link`, or its median survival time
#' @noRd
point_prediction <- function(fit, link, weights, type) {
  if (fit$data$response$family == "survival" && type == "response") {
    return(exp(predictive_quantiles(fit, link, weights, 0.5)[, 1L]))
  }
  colMeans(inverse_link(fit, type)(link))
}

predict_class <- function(fit, rows) {
  is_event <- link_mean(fit, rows, probability = TRUE) > 0.5
  stats::setNames(fit$data$response$labels[is_event + 1L], rows$names)
}

predict_draws <- function(fit, rows) {
  check_draws_memory(fit, nrow(rows$x), copies = 3)
  draws <- inverse_link(fit, "response")(link_draws(fit, rows))
  colnames(draws) <- rows$names
  draws
}

predict_survival <- function(fit, rows, weights, times, interval, tails) {
  banded <- interval != "none"
  check_memory(
    (if (banded) 9 else 2) * nrow(rows$x) * length(times),
    "the survival curves", "Use fewer rows or times."
  )
  values <- summarise_link(fit, rows, function(link, index) {
    noise <- noise_draws(fit, weights[index])
    do.call(cbind, lapply(times, function(time) {
      alive <- link
      alive[] <- stats::pnorm(link, log(time), noise)
      means <- cbind(colMeans(alive))
      if (banded) cbind(means, column_quantiles(alive, tails)) else means
    }))
  })
  labels <- list(rows$names, as.character(times))
  if (!banded) {
    return(structure(values, dimnames = labels))
  }
  dim(values) <- c(nrow(values), length(interval_columns), length(times))
  structure(
    aperm(values, c(1L, 3L, 2L)),
    dimnames = c(labels, list(interval_columns))
  )
}

interval_columns <- c("fit", "lwr", "upr")

#' The function that takes draws of the link to the scale `type`
#' @noRd
inverse_link <- function(fit, type) {
  if (type == "link") {
    return(identity)
  }
  switch(fit$data$response$family,
    gaussian = identity,
    # Assigning in place keeps the shape of a matrix with no columns.
    probit = function(link) replace(link, TRUE, stats::pnorm(link)),
    survival = exp
  )
}
