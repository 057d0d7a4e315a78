#' Read any form of `covariates`
#'
#' @return `values`, a named list of variables; the `terms` that find them in
#'   new rows; `effects`, a list with the variables that each effect multiplies;
#'   the `bars`; and the names `taken` from the features, which leave the trees.
#' @noRd
read_covariates <- function(covariates, samples) {
  if (is.null(covariates) || inherits(covariates, "ogbart_covariates")) {
    return(covariates)
  }
  if (inherits(covariates, "formula")) {
    covariates_from_formula(covariates, samples)
  } else {
    covariates_from_columns(covariates, samples)
  }
}

covariates_from_formula <- function(formula, samples) {
  if (length(formula) != 2L || "." %in% all.vars(formula)) {
    abort_ogbart(
      "A formula for {.arg covariates} must be one-sided and name its terms."
    )
  }
  env <- environment(formula)
  parsed <- parse_effects(formula)
  bar <- vapply(parsed$calls, is_bar, NA)
  random <- vapply(parsed$effects, function(j) any(bar[j]), NA)
  if (any(lengths(parsed$effects[random]) > 1L)) {
    abort_ogbart("A bar cannot be in a product: add it, as {.code + (1 | a)}.")
  }
  used <- sort(unique(unlist(parsed$effects[!random])))
  read <- compile_terms(parsed$calls[used], samples, env)
  read$effects <- lapply(parsed$effects[!random], match, used)
  read$taken <- term_variables(read$terms)
  add_bars(read, parsed$calls[unlist(parsed$effects[random])], samples, env)
}

#' A formula's variables as `calls`, and which of them each effect multiplies
#' @noRd
parse_effects <- function(formula) {
  parsed <- stats::terms(formula)
  calls <- as.list(attr(parsed, "variables"))[-1L]
  lapply(calls, check_not_special)
  if (!is.null(attr(parsed, "offset"))) {
    abort_ogbart("Give an offset in {.arg offset}, not in {.arg covariates}.")
  }
  effects <- lapply(labels(parsed), function(effect) {
    unname(which(attr(parsed, "factors")[, effect] > 0L))
  })
  list(calls = calls, effects = effects)
}

add_bars <- function(covariates, bars, samples, env) {
  bars <- c(covariates$bars, read_bars(bars, samples, env))
  covariates <- as.list(covariates)
  covariates$bars <- bars[!duplicated(names(bars))]
  covariates$taken <- union(
    covariates$taken, cluster_variables(cluster_terms(bars))
  )
  covariates
}

#' Covariates given as values, or as the names of columns
#' @noRd
covariates_from_columns <- function(covariates, samples) {
  are_names <- is.character(covariates) && is.null(dim(covariates)) &&
    (length(covariates) != samples$n ||
       all(covariates %in% variable_names(samples)))
  values <- if (are_names) {
    terms <- lapply(setdiff(covariates, c(NA, "")), column_term)
    evaluate_terms(terms, samples, "{.arg covariates} was read as names.")
  } else {
    covariate_columns(covariates, samples)
  }
  # A copy of one of the features leaves the trees, as if it had been named.
  shared <- intersect(names(values), feature_names(samples$features))
  twins <- feature_list(samples$features, shared)
  same <- as.logical(Map(same_values, values[shared], twins))
  list(
    values = values, terms = lapply(names(values), column_term),
    effects = as.list(seq_along(values)), taken = shared[same | are_names]
  )
}

#' A vector, matrix or data frame as a named list of columns
#' @param unnamed The names to use if it has none.
#' @noRd
covariate_columns <- function(covariates, samples, unnamed = NULL) {
  columns <- plain_values(covariates)
  if (!rlang::is_bare_list(columns)) {
    check_aligned(columns, samples, "covariates")
    columns <- table_columns(columns)
  }
  lapply(columns, check_aligned, samples, "covariates")
  names <- names(columns) %||% if (length(unnamed) == length(columns)) unnamed
  names <- distinct_labels(fill_names(names, length(columns), "covariate"))
  stats::setNames(plain_columns(columns), names)
}

#' The full-rank covariate matrix, and the `plan` that builds it for new rows
#' @param linear Further columns: those of X that had group label 0.
#' @noRd
design_covariates <- function(covariates, linear, n) {
  values <- c(covariates$values, linear)
  if (length(values) == 0L) {
    return(list(dropped = character()))
  }
  plan <- list(
    terms = covariates$terms,
    effects = c(
      covariates$effects, as.list(length(covariates$values) + seq_along(linear))
    ),
    levels = unname(Map(column_levels, values, names(values)))
  )
  width <- pmax(lengths(plan$levels) - 1L, vapply(values, NCOL, numeric(1L)))
  count <- sum(vapply(plan$effects, function(j) prod(width[j]), numeric(1L)))
  if (count >= n || count > 1000) {
    abort_ogbart(c(
      "The covariates make {count_of(count, 'column')} for {n} rows.",
      i = "There must be fewer columns than rows, and at most 1,000.",
      i = "They are always in the model, so keep them few; the rest go in X."
    ))
  }
  full <- covariate_matrix(values, plan)
  plan$columns <- colnames(full)
  plan$kept <- independent_columns(full)
  dropped <- setdiff(plan$columns, plan$columns[plan$kept])
  if (length(dropped) > 0L) {
    inform_ogbart(
      "Dropped constant or collinear covariates: {list_few(dropped, 20)}.",
      "covariates"
    )
  }
  kept <- if (length(plan$kept) > 0L) full[, plan$kept, drop = FALSE]
  list(matrix = kept, plan = plan, dropped = dropped)
}

covariate_matrix <- function(values, plan) {
  variables <- Map(covariate_variable, values, names(values), plan$levels)
  # Stand-ins keep users' names out of the parser. Subtracting them all first
  # fixes their order within each product.
  ids <- paste0("v", seq_along(values))
  model <- stats::terms(keep.order = TRUE, stats::reformulate(c(
    paste(c(1, ids), collapse = " - "),
    vapply(plan$effects, function(j) paste(ids[j], collapse = ":"), "")
  )))
  frame <- stats::model.frame(model, stats::setNames(variables, ids))
  # These name the columns; a matrix's columns have their full names already.
  rownames(attr(model, "factors")) <- Map(function(x, label) {
    if (NCOL(x) > 1L) "" else colnames(x) %||% label
  }, variables, names(values))
  withr::local_options(contrasts = c("contr.treatment", "contr.treatment"))
  full <- stats::model.matrix(model, frame)[, -1L, drop = FALSE]
  dimnames(full) <- list(NULL, distinct_labels(colnames(full)))
  full
}

#' One variable as a matrix of numbers, or as a factor with the fit's levels
#' @noRd
covariate_variable <- function(value, label, levels) {
  columns <- spread_column(value, label)
  x <- as.matrix(encode_features(
    columns, rep(list(levels), length(columns)), names(columns), "covariates"
  ))
  check_each_row(
    rowSums(is.na(x)) > 0L, label, "is missing",
    "Covariates must be complete. Columns of X may have missing values."
  )
  if (length(levels) > 1L) factor(levels[x], levels) else x
}

#' Columns that an intercept and earlier columns do not explain
#' @noRd
independent_columns <- function(x) {
  # Without centring, a large mean (a date in seconds) would look constant.
  centred <- sweep(x, 2L, colMeans(x))
  rounding <- colSums(abs(centred)) <= 1e-13 * colSums(abs(x))
  centred[, rounding] <- 0
  decomposition <- qr(centred)
  sort(decomposition$pivot[seq_len(decomposition$rank)])
}
