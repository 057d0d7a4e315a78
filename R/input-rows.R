#' New rows, checked and laid out as the training rows were
#' @param why_needed Given the variables that `newdata` lacks, a sentence on why
#'   they cannot be taken as missing, or NULL if they can.
#' @noRd
prepare_rows <- function(data, newdata, covariates = NULL, offset = NULL,
                         assay = NULL, why_needed = all_needed) {
  layout <- data$layout
  samples <- read_new_samples(newdata, assay, layout)
  if (is.null(data$recipe)) samples <- name_by_position(samples, layout)
  features <- join_features(
    flatten_features(samples$features),
    flatten_features(evaluate_terms(data$recipe$predictors, samples))
  )
  positions <- locate_columns(
    features, layout, layout$trees, why_needed, samples$names
  )
  trees <- take_features(features, positions)
  if (is.list(trees)) trees[is.na(positions)] <- list(rep(NA, samples$n))
  variables <- covariate_samples(data, covariates, samples)
  list(
    x = encode_features(trees, data$levels, data$variables$name, "newdata"),
    covariates = new_covariates_matrix(data, variables, features),
    clusters = new_clusters(data, variables),
    offset = new_offset(data, offset, samples),
    names = samples$names
  )
}

all_needed <- function(absent) "The fit needs every one of them."

read_new_samples <- function(newdata, assay, layout) {
  newdata <- plain_values(newdata)
  if (is.null(assay) && has_assays(newdata)) {
    available <- names(experiment_parts(newdata)$assays)
    if (names_assays(available)) assay <- layout$assay
  }
  if (is.atomic(newdata) && length(newdata) > 0L && is.null(dim(newdata))) {
    # A vector is one row, unless the fit has a single column that it fills.
    fills <- length(layout$columns) == 1L && !layout$columns %in% names(newdata)
    newdata <- if (fills) {
      stats::setNames(list(unname(newdata)), layout$columns)
    } else if (is.numeric(newdata)) {
      t(newdata)
    } else {
      as.list(newdata)
    }
  }
  read_samples(newdata, assay, "newdata")
}

#' Where either side has no names, the columns must be the same in number
#' @noRd
name_by_position <- function(samples, layout) {
  features <- flatten_features(samples$features)
  names <- feature_names(features)
  wanted <- layout$columns
  if (samples$named && (layout$named || all(wanted %in% names))) {
    return(samples)
  }
  if (length(names) != length(wanted)) {
    abort_ogbart(c(
      "{.arg newdata} has {length(names)} column{?s}, not {length(wanted)}.",
      i = "Without names on both sides, columns are matched by position."
    ))
  }
  if (is.list(features)) {
    names(features) <- wanted
  } else if (!identical(names, wanted)) {
    colnames(features) <- wanted
  }
  samples$features <- features
  samples
}

#' Where the training columns `wanted` are; repeated names go by occurrence
#' @noRd
locate_columns <- function(features, layout, wanted, why_needed = all_needed,
                           row_names = NULL) {
  given <- feature_names(features)
  if (identical(given, layout$columns)) {
    return(wanted)
  }
  key <- function(names) make.unique(names, sep = "\r")
  positions <- match(key(layout$columns)[wanted], key(given))
  lacking <- which(is.na(positions))
  if (length(lacking) == 0L) {
    return(positions)
  }
  if (length(lacking) == length(wanted)) why_needed <- all_needed
  reason <- why_needed(lacking)
  if (!is.null(reason)) {
    absent <- distinct_labels(layout$columns)[wanted[lacking]]
    unmatched <- setdiff(given, layout$columns)
    abort_ogbart(c(
      "{.arg newdata} lacks {length(absent)} column{?s}: {list_few(absent)}.",
      x = "{reason}",
      i = if (any(absent %in% row_names)) {
        "Its row names match, so it is transposed: samples go in rows."
      } else if (any(make.names(absent) %in% unmatched)) {
        "Its names were altered: read it with {.code check.names = FALSE}."
      } else if (count_matches(absent, unmatched) > 0L) {
        "Some are there, but in another case or version: rename them."
      },
      i = paste(
        "If they were not measured, refit on the columns that both have. If",
        "they matter little, add them as {.code NA} to predict without them."
      )
    ))
  }
  positions
}

new_covariates_matrix <- function(data, samples, features) {
  plan <- data$design
  if (is.null(data$covariates)) {
    return(NULL)
  }
  layout <- data$layout
  linear <- locate_columns(features, layout, layout$linear)
  linear <- stats::setNames(
    feature_list(features, linear),
    distinct_labels(layout$columns)[layout$linear]
  )
  values <- evaluate_terms(
    plan$terms, samples,
    "The fit has covariates: put them in {.arg newdata} or {.arg covariates}."
  )
  full <- covariate_matrix(c(values, linear), plan)
  if (!identical(colnames(full), plan$columns)) {
    abort_ogbart("The covariates must make {list_few(plan$columns)}.")
  }
  full[, plan$kept, drop = FALSE]
}

#' Where to look for covariates: in `covariates` first, then in `newdata`
#' @noRd
covariate_samples <- function(data, covariates, samples) {
  linear <- term_variables(data$design$terms)
  variables <- union(linear, cluster_variables(data$layout$clusters))
  if (!is.null(covariates) && length(variables) == 0L) {
    abort_ogbart("{.arg covariates} was not used in the fit, so it has no use.")
  }
  if (points_to_newdata(covariates, variables)) {
    return(samples)
  }
  if (samples$n == 1L && is.vector(covariates) && length(covariates) > 1L) {
    covariates <- as.list(covariates)
  }
  unnamed <- if (length(linear) > 0L) linear else variables
  given <- covariate_columns(covariates, samples, unnamed)
  rest <- pull_variables(samples, setdiff(variables, names(given)))
  new_samples(c(given, rest), samples$n, samples$names, "covariates")
}

#' Whether `covariates` only repeats the names or formula given to the fit
#' @noRd
points_to_newdata <- function(covariates, variables) {
  is.null(covariates) || inherits(covariates, "formula") ||
    (is.character(covariates) && setequal(covariates, variables))
}

new_offset <- function(data, offset, samples) {
  if (is.null(data$offset) && !is.null(offset)) {
    abort_ogbart("{.arg offset} was not used in the fit, so it has no use.")
  }
  if (is.null(data$offset) || !is.null(offset)) {
    return(read_offset(offset, samples))
  }
  hint <- "The fit has an offset: give {.arg offset} for the new rows."
  if (length(data$recipe$offset) == 0L) abort_ogbart(hint)
  sum_offsets(evaluate_terms(data$recipe$offset, samples, hint), samples)
}
