#' Check and tidy everything that a fit needs from the user
#'
#' Every form of the same data gives the same `x`, `response`, `covariates` and
#' `groups`. `layout`, `design` and `recipe` record how they were made, so that
#' `prepare_rows()` can treat new rows alike.
#' @noRd
prepare_data <- function(X, # nolint: object_name_linter.
                         y, groups = NULL, family = NULL, event = NULL,
                         assay = NULL, covariates = NULL, weights = NULL,
                         offset = NULL, ungrouped = "singleton") {
  check_choice(ungrouped, c("singleton", "pool", "drop"))
  samples <- read_samples(X, assay, "X")
  if (samples$n < 2L || length(samples$features) == 0L) {
    abort_ogbart("{.arg {samples$arg}} needs at least two rows and one column.")
  }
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
  labelled <- stats::setNames(feature_list(features, linear), labels[linear])
  design <- design_covariates(covariates, labelled, samples$n)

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
    clusters = read_clusters(covariates$bars),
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
      clusters = cluster_terms(covariates$bars),
      assay = samples$assay
    ),
    design = design$plan,
    recipe = samples$recipe
  )
}

#' The same prepared data on some of its rows, as for a fold
#'
#' All covariates and all levels of the clusters stay, even if constant or
#' absent there, so held-out rows still line up.
#' @noRd
subset_rows <- function(data, rows) {
  data$response <- take_response(data$response, rows)
  family_of(data)$check(data$response, "these rows of `y`")
  by_row <- c("x", "covariates", "clusters", "offset", "row_names", "weights")
  replace(data, by_row, take_rows(data[by_row], rows))
}

#' Training rows in the form that `prepare_rows()` gives
#' @noRd
training_rows <- function(data, rows = NULL) {
  whole <- list(
    x = data$x, covariates = data$covariates, clusters = data$clusters,
    offset = data$offset, names = data$row_names
  )
  if (is.null(rows)) whole else take_rows(whole, rows)
}

take_rows <- function(rows, index) {
  lapply(rows, function(part) {
    if (is.list(part)) {
      take_rows(part, index)
    } else if (length(dim(part)) == 2L) {
      part[index, , drop = FALSE]
    } else {
      part[index]
    }
  })
}

#' Which columns carry no information: one value throughout, or all missing
#' @noRd
constant_columns <- function(x) call_rust("constant", x = x)
