#' A family: all that differs between kinds of response
#'
#' Other files call these members, and never ask which family they have. `link`
#' is draws by rows, with a third dimension if there are several links. Values
#' on the response scale have one if there is a probability for each class.
#'
#' Reading `y`:
#' @param accepts,needs Whether `y` will do, and in words what would.
#' @param read Makes the `response` from `y`, `samples` and, if it has that
#'   argument, `event`.
#' @param recode Codes the `y` of new rows as a training `response` is coded.
#'   With `samples` it checks them too; without, values may be missing.
#' @param check Stops if there is nothing to learn from a `response`.
#' @param discrete Whether `y` is a class. The link then has unit noise, and a
#'   weight counts identical rows; otherwise it divides the variance.
#'
#' Sampling:
#' @param links The number of links of a `response`.
#' @param observed What the sampler sees of a `response`: the `value` on the
#'   link scale, and the `side` of it where the truth lies (0 if it was seen).
#' @param log_jacobian Turns the log likelihood of those values into that of y.
#' @param scaling The `center`, `scale` and `sigma` of those values.
#' @param prior `leaf_range` (k * sqrt(trees) times the leaf scale),
#'   `learn_leaf_scale` and `coefficient_sd`.
#'
#' Predicting:
#' @param inverse Takes `link` to the response scale, draw by draw.
#' @param point Each row's prediction from its `link` and `weights`.
#' @param predict The same from `rows`, where that can be done faster.
#' @param dependence Like `dependence_draws()`, on the response scale.
#' @param types The family's own types of prediction, like `predict_draws()`.
#' @param log_density Of one observation of each row of `response`, by draw.
#' @param observe The `y` that link plus noise gives, as a number.
#' @param residuals Of the `response` of `rows`.
#'
#' Judging and showing:
#' @param strata Two columns that folds balance: each row's class and value.
#' @param score,metrics The held-out scores, and the title of each.
#' @param follow_up Settles the `times` at which held-out rows get a curve.
#' @param plot Compares `held_out` predictions with the response of `data`.
#' @param table The `response` as the user would recognise it.
#' @param facts,describe Its entries in `summary()$model`, and a line on them.
#' @param title,link_scale The names of the model and of the link's units.
#' @param quantity Axis titles for predictions of type `response` and `link`.
#' @noRd
new_family <- function(name, accepts, needs, read, recode = recode_y,
                       check = check_varies, discrete = FALSE,
                       links = function(response) 1L, observed,
                       log_jacobian = function(response) 0, scaling, prior,
                       inverse, point = mean_response,
                       predict = predict_by_draws, dependence, types = list(),
                       log_density, observe = inverse,
                       residuals = raw_residuals,
                       strata = function(response) cbind(response$y, 0), score,
                       metrics, follow_up = no_follow_up, plot, table = y_table,
                       facts = function(response) list(),
                       describe = function(facts) NULL, title, link_scale,
                       quantity) {
  lapply(rlang::set_names(names(formals())), get, envir = environment())
}

new_response <- function(family, y, status = NULL, labels = NULL) {
  list(family = family, y = as.double(y), status = status, labels = labels)
}

#' Classes are coded from 0, and a class that the fit never saw as `NA`
#' @noRd
recode_y <- function(y, response, ...) {
  if (!is.null(response$labels)) y <- match(y, response$labels) - 1
  new_response(response$family, y, labels = response$labels)
}

take_response <- function(response, rows) {
  response[c("y", "status")] <- list(response$y[rows], response$status[rows])
  response
}

is_constant <- function(x) all(x == x[1L])

check_varies <- function(response, where) {
  if (is_constant(response$y)) {
    only <- y_table(response)$y[1L] # nolint: object_usage_linter.
    abort_ogbart(
      "The response is constant in {where}: its one class or value is {only}."
    )
  }
}

y_table <- function(response) {
  y <- response$y
  data.frame(y = if (is.null(response$labels)) y else response$labels[y + 1])
}

raw_residuals <- function(fit, rows, response) {
  response$y - family_of(fit$data)$predict(fit, rows)
}

no_follow_up <- function(response, times) {
  if (!is.null(times)) abort_ogbart("{.arg times} needs a survival response.")
}

name_of <- function(response) short_labels(response$name %||% "y")
