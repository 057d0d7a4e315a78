#' New rows, checked and laid out as the training rows were
#' @noRd
prepare_rows <- function(data, newdata, covariates = NULL, offset = NULL,
                         assay = NULL) {
  layout <- data$layout
  if (!is.null(data$recipe)) layout$assay <- data$recipe$assay
  samples <- read_new_samples(newdata, assay, layout, is.null(data$recipe))
  features <- new_features(samples, data$recipe$predictors)
  positions <- locate_columns(features, layout, layout$trees)
  list(
    x = encode_features(
      take_features(features, positions), data$levels, data$variables$name,
      "newdata"
    ),
    covariates = new_covariates_matrix(data, covariates, samples, features),
    offset = new_offset(data, offset, samples),
    names = samples$names
  )
}

#' @param by_position Whether columns without names may be taken in order.
#' @noRd
read_new_samples <- function(newdata, assay, layout, by_position) {
  newdata <- plain_values(newdata)
  if (is.null(assay) && has_assays(newdata)) {
    available <- names(experiment_parts(newdata)$assays)
    if (names_assays(available)) assay <- layout$assay
  }
  if (is.atomic(newdata) && length(newdata) > 0L && is.null(dim(newdata))) {
    newdata <- vector_as_rows(newdata, layout$columns)
  }
  samples <- read_samples(newdata, assay, "newdata")
  if (by_position) name_by_position(samples, layout) else samples
}

#' A vector is one row, unless the fit has a single column that it fills
#' @noRd
vector_as_rows <- function(values, columns) {
  if (length(columns) == 1L && !columns %in% names(values)) {
    stats::setNames(list(unname(values)), columns)
  } else if (rlang::is_bare_numeric(values)) {
    t(values)
  } else {
    as.list(values)
  }
}

#' Where either side has no names, the columns must be the same in number
#' @noRd
name_by_position <- function(samples, layout) {
  features <- flatten_features(samples$features)
  names <- feature_names(features)
  if (samples$named && (layout$named || all(layout$columns %in% names))) {
    return(samples)
  }
  if (length(names) != length(layout$columns)) {
    abort_ogbart(c(
      paste(
        "{.arg newdata} has {count_of(length(names), 'column')}, but {.arg X}",
        "had {length(layout$columns)}."
      ),
      i = "Without names on both sides, columns are matched by position."
    ))
  }
  if (is.list(features)) {
    names(features) <- layout$columns
  } else if (!identical(names, layout$columns)) {
    colnames(features) <- layout$columns
  }
  samples$features <- features
  samples
}

new_features <- function(samples, terms) {
  features <- flatten_features(samples$features)
  if (length(terms) == 0L) {
    return(features)
  }
  computed <- flatten_features(evaluate_terms(terms, samples))
  others <- which(!feature_names(features) %in% names(computed))
  c(feature_list(features, others), computed)
}

#' Where the training columns `wanted` are; repeated names go by occurrence
#' @noRd
locate_columns <- function(features, layout, wanted) {
  given <- feature_names(features)
  if (identical(given, layout$columns)) {
    return(wanted)
  }
  key <- function(names) {
    match(names, given) + as.double(length(given)) * name_occurrence(names)
  }
  positions <- match(key(layout$columns)[wanted], key(given))
  if (anyNA(positions)) {
    absent <- distinct_labels(layout$columns)[wanted][is.na(positions)]
    abort_ogbart(c(
      paste(
        "{.arg newdata} lacks {count_of(length(absent), 'column')}:",
        "{list_few(absent)}."
      ),
      i = if (any(absent %in% rownames(features))) {
        "Its row names match, so it is transposed: samples go in rows."
      } else if (any(make.names(absent) %in% given)) {
        "Its names were altered: read it with {.code check.names = FALSE}."
      }
    ))
  }
  positions
}

new_covariates_matrix <- function(data, covariates, samples, features) {
  plan <- data$design
  if (!is.null(covariates) && length(plan$terms) == 0L) {
    abort_ogbart("{.arg covariates} was not used in the fit, so it has no use.")
  }
  if (is.null(data$covariates)) {
    return(NULL)
  }
  layout <- data$layout
  linear <- feature_list(
    features, locate_columns(features, layout, layout$linear)
  )
  names(linear) <- distinct_labels(layout$columns)[layout$linear]
  values <- evaluate_terms(
    plan$terms, covariate_samples(covariates, samples, plan$terms),
    "The fit has covariates: put them in {.arg newdata} or {.arg covariates}."
  )
  full <- covariate_matrix(c(values, linear), plan, samples$n)
  if (!identical(colnames(full), plan$columns)) {
    abort_ogbart("The covariates must make {list_few(plan$columns)}.")
  }
  kept_covariates(full, plan)
}

#' Where to look for covariates: in `covariates` first, then in `newdata`
#' @noRd
covariate_samples <- function(covariates, samples, terms) {
  if (is.null(covariates) || inherits(covariates, "formula")) {
    return(samples)
  }
  variables <- term_variables(terms)
  if (is.character(covariates) && setequal(covariates, variables)) {
    return(samples)
  }
  if (samples$n == 1L && is.vector(covariates) && length(covariates) > 1L) {
    covariates <- as.list(covariates)
  }
  given <- covariate_columns(covariates, samples, variables)
  rest <- pull_variables(samples, setdiff(variables, names(given)))
  new_samples(c(given, rest), samples$n, samples$names, "covariates")
}

new_offset <- function(data, offset, samples) {
  if (is.null(data$offset)) {
    if (!is.null(offset)) {
      abort_ogbart("{.arg offset} was not used in the fit, so it has no use.")
    }
    return(NULL)
  }
  if (!is.null(offset)) {
    return(read_offset(offset, samples))
  }
  hint <- "The fit has an offset: give {.arg offset} for the new rows."
  if (length(data$recipe$offset) == 0L) abort_ogbart(hint)
  sum_offsets(evaluate_terms(data$recipe$offset, samples, hint), samples)
}
