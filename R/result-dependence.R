#' Partial dependence on one or two variables
#'
#' The model's average prediction when `variables` are set to chosen values in
#' every training row, and all else (covariates and offset too) stays as it
#' was. It describes the model, not a causal effect, and where predictors are
#' correlated it visits combinations that the data lack.
#'
#' The band is a pointwise credible interval. By default it includes the draws
#' in which no tree uses the variable, so a variable that is improbable, or that
#' others can stand in for, has a flattened curve. `conditional = TRUE` shows
#' what it does when it is included, in the model without a background from
#' which findings come.
#'
#' @param fit A fit from [ogbart()].
#' @param variables One or two variables, by the names that [inclusion()] shows
#'   or by column position.
#' @param ... Must be empty.
#' @param values A list with the values to try for each variable (`NULL` for
#'   the default), in the order of `variables` or named by them. One variable
#'   needs no list. By default a factor takes each level and a number takes
#'   `points` quantiles, from the 2nd to the 98th percentile.
#' @param points The most values to try for a numeric variable: by default 20,
#'   or 12 each for two variables.
#' @param type `"response"` averages means or probabilities, and gives the
#'   geometric mean of median survival times. `"link"` averages the probit
#'   index or the log time.
#' @param level The probability that the band holds.
#' @param rows The most training rows to average over. They are spread evenly
#'   over the fitted values, without random numbers. `Inf` takes all.
#' @param draws About the most draws to use, taken evenly from each chain. By
#'   default as many as keep the call quick, and 400 at the least. `Inf` takes
#'   all.
#' @param conditional Whether to use only the draws that include all of
#'   `variables`.
#' @return A data frame of class `ogbart_dependence`: a column for each
#'   variable, then the posterior mean `fit` and the band `lwr` and `upr`. With
#'   several classes each has its own rows, named in `.class`. Its
#'   [plot()][plot.ogbart_dependence] method draws it.
#' @examples
#' set.seed(1)
#' X <- matrix(runif(400), 80, dimnames = list(NULL, paste0("gene", 1:5)))
#' y <- sin(5 * X[, 1]) + X[, 2] + rnorm(80, sd = 0.2)
#' fit <- ogbart(X, y, draws = 100, chains = 2, seed = 1)
#'
#' partial_dependence(fit, "gene1", values = c(0.25, 0.5, 0.75))
#' plot(partial_dependence(fit, "gene1"))
#' @export
partial_dependence <- function(fit, variables, ..., values = NULL,
                               points = NULL, type = "response", level = 0.95,
                               rows = 200, draws = NULL, conditional = FALSE) {
  fit <- open_fit(fit)
  check_no_dots(...)
  data <- fit$data
  variables <- dependence_variables(data, variables)
  type <- check_choice(type, c("response", "link"))
  tails <- interval_tails(level)
  grid <- dependence_grid(data, variables, values, points)
  rows <- representative_rows(fit, check_limit(rows))
  if (check_flag(conditional)) fit <- sparse_fit(fit)
  included <- if (conditional) draws_including(fit, variables)
  given <- if (conditional) length(included) / n_draws(fit)
  if (conditional) fit <- as_one_chain(fit, included)
  classes <- if (type == "link") link_columns(fit) else response_columns(fit)
  if (is.null(draws)) {
    cells <- length(rows) * nrow(grid) * max(length(classes), 1L)^2
    draws <- max(400, dependence_budget %/% cells)
  }
  family <- family_of(data)
  curves <- (if (type == "link") dependence_draws else family$dependence)(
    thin_to(fit, check_limit(draws)), training_rows(data, rows), variables, grid
  )
  curves <- matrix(curves, nrow(curves))
  estimates <- cbind(colMeans(curves), column_quantiles(curves, tails))
  colnames(estimates) <- interval_columns
  table <- label_grid(data, variables, grid)
  if (!is.null(classes)) {
    class <- factor(rep(classes, each = nrow(grid)), classes)
    table <- cbind(table, .class = class)
  }
  structure(
    cbind(table, estimates),
    class = c("ogbart_dependence", "data.frame"),
    quantity = family$quantity(data$response)[[type]],
    level = level, given = given
  )
}

draws_including <- function(fit, variables) {
  branches <- branch_table(fit)
  draws <- Reduce(intersect, lapply(variables, function(variable) {
    unique(branches$draw[branches$variable == variable])
  }))
  if (length(draws) == 0L) {
    abort_ogbart(c(
      "No draw includes {.val {fit$data$variables$name[variables]}}.",
      i = "Use {.code conditional = FALSE}."
    ))
  }
  draws
}

as_one_chain <- function(fit, draws) {
  fit <- take_draws(fit, draws)
  fit$run[c("chains", "draws")] <- list(1L, length(draws))
  fit$states <- fit$states[1L]
  fit
}

# Draws times rows times grid points in a default call.
dependence_budget <- 3e7

#' Stop unless `x` is a positive whole number or `Inf`
#' @noRd
check_limit <- function(x, name = rlang::caller_arg(x)) {
  if (identical(x, Inf)) x else check_count(x, name = name)
}

#' Column positions of the one or two `variables`
#' @noRd
dependence_variables <- function(data, variables) {
  if (is.factor(variables)) variables <- as.character(variables)
  valid <- is.character(variables) || is.numeric(variables)
  if (!valid || !length(variables) %in% 1:2 || anyDuplicated(variables)) {
    abort_ogbart(
      "{.arg variables} must be one or two different names or positions."
    )
  }
  labels <- data$variables$name
  positions <- match(
    variables, if (is.character(variables)) labels else seq_along(labels)
  )
  if (anyNA(positions)) abort_unknown_variable(data, variables, positions)
  positions
}

abort_unknown_variable <- function(data, variables, positions) {
  unknown <- variables[is.na(positions)][1L]
  sharing <- data$variables$name[data$variables$column %in% unknown]
  abort_ogbart(c(
    "The fit has no variable {.val {unknown}}.",
    i = if (length(sharing) > 0L) "Its columns are called {.val {sharing}}.",
    i = if (unknown %in% colnames(data$covariates)) {
      "It is a covariate, whose effect is linear: see {.fn coef}."
    }
  ))
}

#' Matrix of every combination of values, with factors as their codes
#' @noRd
dependence_grid <- function(data, variables, values, points) {
  if (is.null(points)) points <- c(20L, 12L)[length(variables)]
  points <- check_count(points, min = 2L)
  values <- match_values(values, data$variables$name[variables])
  axes <- Map(function(variable, given) {
    if (is.null(given)) {
      default_values(data, variable, points)
    } else {
      encode_values(data, variable, given)
    }
  }, variables, values)
  points <- prod(lengths(axes))
  if (points > 1e5) {
    abort_ogbart(
      "The grid has {with_commas(points)} points; the limit is 100,000.", "size"
    )
  }
  unname(as.matrix(expand.grid(lapply(axes, as.double))))
}

#' A list with the user's values, or NULL, for each of `labels`
#' @noRd
match_values <- function(values, labels) {
  if (is.null(values)) {
    return(vector("list", length(labels)))
  }
  if (!is.list(values)) values <- list(values)
  if (is.null(names(values)) && length(values) == length(labels)) {
    return(values)
  }
  if (is.null(names(values)) || !all(names(values) %in% labels)) {
    abort_ogbart(
      "{.arg values} must be a list with an element for {.val {labels}}."
    )
  }
  as.list(values)[match(labels, names(values))]
}

default_values <- function(data, variable, points) {
  column <- data$x[, variable]
  levels <- data$levels[[variable]]
  distinct <- sort(unique(column))
  if (!is.null(levels)) distinct <- intersect(distinct, seq_along(levels))
  if (length(distinct) == 0L) {
    abort_ogbart(
      "Every value of {.val {data$variables$name[variable]}} is missing."
    )
  }
  if (length(distinct) <= points || !is.null(levels)) {
    return(distinct)
  }
  probs <- seq(0.02, 0.98, length.out = points)
  quantiles <- unique(stats::quantile(column, probs, na.rm = TRUE))
  # A column that is nearly all one value has no spread in its quantiles.
  if (length(quantiles) > 2L) quantiles else range(distinct)
}

encode_values <- function(data, variable, values) {
  levels <- data$levels[[variable]]
  if (!is.null(levels)) values <- match(as.character(values), levels)
  valid <- (is.numeric(values) || is.logical(values)) &&
    length(values) > 0L && all(is.finite(values))
  if (!valid) {
    abort_ogbart(paste(
      "The {.arg values} of {.val {data$variables$name[variable]}} must be",
      if (is.null(levels)) "finite numbers." else "among {.val {levels}}."
    ))
  }
  unique(values)
}

#' The grid as a data frame in the user's names and factor levels
#' @noRd
label_grid <- function(data, variables, grid) {
  columns <- lapply(seq_along(variables), function(j) {
    levels <- data$levels[[variables[j]]]
    if (is.null(levels)) grid[, j] else factor(levels[grid[, j]], levels)
  })
  list2DF(stats::setNames(columns, data$variables$name[variables]))
}

#' Positions of at most `size` training rows that stand for them all
#'
#' Spreading them over the fitted values keeps the average of their predictions
#' much closer to that of all rows than a random sample would.
#' @noRd
representative_rows <- function(fit, size) {
  counts <- row_counts(fit$data)
  if (sum(counts) <= size) {
    return(rep(seq_along(counts), counts))
  }
  links <- link_mean(thin_to(fit, 40L), training_rows(fit$data))
  ranked <- order(as.matrix(links)[, 1L])
  spread_sample(ranked, size, counts[ranked])
}
