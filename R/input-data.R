#' Check and tidy everything that a fit needs from the user
#'
#' Every form of the same data gives the same `x`, `response`, `covariates` and
#' `groups`. `layout`, `design` and `recipe` record how they were made, so that
#' `prepare_rows()` can treat new rows alike.
#' @param recipe From `formula_inputs()`, which has then read the assay.
#' @noRd
prepare_data <- function(X, # nolint: object_name_linter.
                         y, groups = NULL, family = NULL, event = NULL,
                         assay = NULL, covariates = NULL, weights = NULL,
                         offset = NULL, ungrouped = "singleton",
                         recipe = NULL) {
  check_choice(ungrouped, c("singleton", "pool", "drop"))
  samples <- read_samples(X, if (is.null(recipe)) assay, "X")
  check_not_empty(samples)
  response <- read_response(y, samples, family, event)
  counts <- families()[[response$family]]$discrete
  weights <- read_weights(weights, samples, counts)
  offset <- read_offset(offset, samples)
  covariates <- read_covariates(covariates, samples)

  features <- flatten_features(samples$features)
  columns <- feature_names(features)
  labels <- distinct_labels(columns)
  listed <- read_groups(groups, columns, samples)
  taken <- which(columns %in% covariates$taken)
  linear <- setdiff(as.integer(listed$linear), taken)
  fixed <- c(linear, taken)
  grouping <- arrange_groups(listed, labels, fixed, ungrouped)
  trees <- grouping$columns
  predictors <- read_predictors(take_features(features, trees), labels[trees])
  design <- design_covariates(
    covariates,
    stats::setNames(feature_list(features, linear), labels[linear]),
    samples
  )

  audit <- new_audit(listed, grouping, labels, fixed, design$dropped)
  if (audit$grouped) inform_ogbart("{audit_line(audit)}", "groups")
  list(
    x = predictors$x,
    variables = data.frame(
      name = labels[trees],
      column = columns[trees],
      n_levels = predictors$n_levels
    ),
    levels = predictors$levels,
    response = response,
    covariates = design$matrix,
    weights = weights,
    offset = offset,
    groups = grouping$groups,
    group_info = grouping$info,
    grouped = audit$grouped,
    audit = audit,
    row_names = samples$names,
    layout = list(
      columns = columns,
      named = samples$named,
      trees = trees,
      linear = linear,
      assay = samples$assay
    ),
    design = design$plan,
    recipe = recipe
  )
}

#' The same prepared data on some of its rows, as for a fold
#'
#' All covariates stay, even if constant there, so held-out rows still line up.
#' @noRd
subset_rows <- function(data, rows) {
  response <- take_response(data$response, rows)
  family_of(data)$check(response, "these rows of `y`")

  part <- training_rows(data, rows)
  data[c("x", "covariates", "offset", "row_names", "weights", "response")] <-
    list(
      part$x, part$covariates, part$offset, part$names, data$weights[rows],
      response
    )
  data
}

#' Training rows in the form that `prepare_rows()` gives
#' @noRd
training_rows <- function(data, rows = NULL) {
  whole <- list(
    x = data$x, covariates = data$covariates, offset = data$offset,
    names = data$row_names
  )
  if (is.null(rows)) whole else take_rows(whole, rows)
}

take_rows <- function(rows, index) {
  lapply(rows, function(part) {
    if (is.matrix(part)) part[index, , drop = FALSE] else part[index]
  })
}

#' Which columns carry no information: one value throughout, or all missing
#' @noRd
constant_columns <- function(x) {
  first <- x[1L, ]
  # A few rows clear nearly every column without a pass over the matrix.
  open <- seq_len(ncol(x))
  for (row in seq_len(min(nrow(x), 16L))[-1L]) {
    same <- x[row, open] == first[open]
    open <- open[is.na(same) | same]
  }
  constant <- logical(ncol(x))
  constant[open] <- vapply(open, function(j) {
    column <- x[, j]
    if (anyNA(column)) all(is.na(column)) else all(column == first[[j]])
  }, logical(1L))
  constant
}
