#' Fitted values, residuals and other parts of a fit
#'
#' @description
#' * `fitted()` is [predict.ogbart()] for the training rows: means,
#'   probabilities or median times.
#' * `residuals()` is the response less the fitted value, with a probit event
#'   counted as 1. For survival it is the log time less its posterior mean, so
#'   a censored row's residual is a lower bound. Weights do not scale it.
#'   For ordered classes it is the probability of a lower class than the row's,
#'   less that of a higher one. For unordered ones it is the probability of any
#'   other class.
#' * `sigma()` is the posterior mean of the noise standard deviation of a row
#'   that is no outlier, at unit weight: in the units of `y`, or of log time.
#'   With classes it is fixed at 1.
#' * `nobs()` is the number of training rows, whatever their weights.
#' * `coef()` is the posterior mean effect of one unit of each covariate on the
#'   link scale: for each class, if they have no order. Where a covariate's
#'   effect curves, it is the slope of the best straight line through the
#'   training rows. The trees have no coefficients: see [partial_dependence()].
#'
#' @param object A fit from [ogbart()].
#' @param ... Must be empty.
#' @param use.fallback Ignored. Base R passes it to `nobs()`.
#' @return A numeric vector with a value for each training row (`fitted()`,
#'   `residuals()`) or covariate (`coef()`), or one number. With three or more
#'   classes, `fitted()` has a column for each.
#' @examples
#' set.seed(1)
#' X <- matrix(runif(300), 60)
#' age <- runif(60, 40, 80)
#' y <- 3 * X[, 1] + 0.05 * age + rnorm(60, sd = 0.3)
#' fit <- ogbart(X, y,
#'   covariates = data.frame(age), draws = 100, chains = 2, seed = 1
#' )
#'
#' head(fitted(fit))
#' sd(residuals(fit))
#' sigma(fit)
#' coef(fit)
#' @importFrom stats coef fitted nobs predict residuals sigma
#' @export
fitted.ogbart <- function(object, ...) {
  check_no_dots(...)
  predict(object)
}

#' @rdname fitted.ogbart
#' @export
residuals.ogbart <- function(object, ...) {
  object <- open_fit(object)
  check_no_dots(...)
  residuals_of(object, training_rows(object$data), object$data$response)
}

residuals_of <- function(fit, rows, response) {
  values <- family_of(fit$data)$residuals(fit, rows, response)
  stats::setNames(values, rows$names)
}

#' @rdname fitted.ogbart
#' @export
sigma.ogbart <- function(object, ...) {
  object <- open_fit(object)
  check_no_dots(...)
  mean(sigma_draws(object))
}

#' @rdname fitted.ogbart
#' @export
nobs.ogbart <- function(object, ..., use.fallback) { # nolint: object_name.
  object <- open_fit(object)
  check_no_dots(...)
  nrow(object$data$x)
}

#' @rdname fitted.ogbart
#' @export
coef.ogbart <- function(object, ...) {
  object <- open_fit(object)
  check_no_dots(...)
  if (is.null(object$coefficients)) numeric() else colMeans(object$coefficients)
}
