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
#' | ordinal | probability of each class | probit index |
#' | multiclass | probability of each class | each link, less their mean |
#' | survival | median time | mean log time |
#'
#' Predictions are posterior means, except for the median time, which is where
#' the predicted survival curve crosses one half.
#'
#' An ordinal `y` is at most class `k` with probability
#' `pnorm(cutpoint[k] - link)`, and the first cutpoint is 0. A multiclass `y` is
#' the class whose link is the largest once each has standard normal noise, so
#' only the differences between links matter.
#'
#' Prediction intervals and survival curves allow for outliers if the fit does.
#'
#' @param object A fit from [ogbart()].
#' @param newdata New rows, in any form that [ogbart()] takes, or a vector for
#'   one row. Columns are matched by name and extra ones are ignored. Values
#'   may be missing, and columns that no draw uses may be absent. `NULL` stands
#'   for the training rows, with their covariates, offset and weights.
#' @param type What to predict:
#'   * `"response"` or `"link"`: see the table of scales.
#'   * `"class"` (classes): the most probable label, in the type that `y` had.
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
#'   `newdata` need them if the fit was weighted. They play no part in the
#'   prediction of classes.
#' @param assay The assay to use, if `newdata` holds several.
#' @param rescale For a cohort from another platform. By default it is an error
#'   if most of 20 or more columns are not on the training scale. `"ranks"`
#'   gives each value the training value of the same rank in its column. That
#'   needs at least 10 rows, and assumes a mix of patients like the training
#'   one. `"none"` takes the values as they are.
#' @param threads The most threads to use; by default
#'   [future::availableCores()].
#' @return A vector with one value for each row or, with an `interval`, a
#'   matrix with columns `fit`, `lwr` and `upr`.
#'
#'   For `type = "draws"`, a draws by rows matrix with the first chain's draws
#'   first. For `type = "survival"`, a rows by times matrix or, with an
#'   `interval`, an array whose third dimension is `fit`, `lwr` and `upr`.
#'
#'   Three or more classes take the place of those times: the result is a rows
#'   by classes matrix, with the levels as column names. Draws then have a third
#'   dimension for the classes.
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
                           assay = NULL, rescale = NULL, threads = NULL) {
  fit <- open_fit(object)
  check_no_dots(...)
  local_threads(threads)
  family <- family_of(fit$data)
  types <- c(
    response = predict_response, link = predict_link, draws = predict_draws,
    family$types
  )
  if (!rlang::is_string(type, names(types))) {
    abort_ogbart(
      "In {family$name} fits, {.arg type} is {.or {.val {names(types)}}}."
    )
  }
  interval <- check_interval(interval, type, family)
  tails <- interval_tails(level)
  times <- check_times(times, type)
  rows <- rows_to_predict(fit, newdata, covariates, offset, assay, rescale)
  weights <- weights_to_predict(
    fit, weights, nrow(rows$x),
    training = is.null(newdata),
    needed = interval == "prediction" || !is.null(times)
  )
  types[[type]](fit, rows, list(
    weights = weights, times = times, interval = interval,
    tails = if (interval != "none") tails
  ))
}

predict_response <- function(fit, rows, request) {
  values <- predict_values(fit, rows, request, family_of(fit$data))
  shape_predictions(values, rows, response_columns(fit))
}

predict_link <- function(fit, rows, request) {
  values <- predict_values(fit, rows, request, list(
    predict = function(fit, rows, weights) link_mean(fit, rows),
    point = function(fit, link, weights) colMeans(link),
    inverse = function(fit, link) link
  ))
  shape_predictions(values, rows, link_columns(fit))
}

#' Each row's predictions, then any lower and upper ends
#' @param scale A family, or as much of one as says how to leave the link.
#' @noRd
predict_values <- function(fit, rows, request, scale) {
  if (request$interval == "none") {
    return(scale$predict(fit, rows, request$weights))
  }
  summarise_link(fit, rows, function(link, index) {
    weights <- request$weights[index]
    cbind(scale$point(fit, link, weights), switch(request$interval,
      credible = column_quantiles(scale$inverse(fit, link), request$tails),
      prediction = scale$inverse(
        fit, predictive_quantiles(fit, link, weights, request$tails)
      )
    ))
  })
}

predict_draws <- function(fit, rows, request) {
  columns <- response_columns(fit)
  check_draws_memory(fit, nrow(rows$x), copies = 3 * max(length(columns), 1L))
  draws <- family_of(fit$data)$inverse(fit, link_draws(fit, rows))
  colnames(draws) <- rows$names
  draws
}

#' Name the `values` of `rows`: one for each of `columns`, if there are any, and
#' after those perhaps the two ends of their intervals
#' @noRd
shape_predictions <- function(values, rows, columns = NULL) {
  ends <- if (NCOL(values) > max(length(columns), 1L)) interval_columns
  labels <- Filter(Negate(is.null), list(columns, ends))
  if (length(labels) == 0L) {
    return(stats::setNames(as.vector(values), rows$names))
  }
  array(values, c(NROW(values), lengths(labels)), c(list(rows$names), labels))
}

interval_columns <- c("fit", "lwr", "upr")

#' The classes that each have a prediction, or `NULL` if a row has just one
#' @noRd
response_columns <- function(fit) {
  labels <- fit$data$response$labels
  if (length(labels) > 2L) as.character(labels)
}

#' The same for the links
#' @noRd
link_columns <- function(fit) if (n_links(fit) > 1L) response_columns(fit)

# What a family does unless it knows better.

mean_response <- function(fit, link, weights) {
  colMeans(family_of(fit$data)$inverse(fit, link))
}

predict_by_draws <- function(fit, rows, weights) {
  point <- family_of(fit$data)$point
  summarise_link(fit, rows, function(link, index) {
    cbind(point(fit, link, weights[index]))
  })
}
