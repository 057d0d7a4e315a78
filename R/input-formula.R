#' The arguments of `prepare_data()` from a formula
#'
#' `terms()` builds a variables-by-terms matrix, which is too large at 20,000
#' columns, so the formula is read here. `quoted` holds the quosures `weights`,
#' `offset` and perhaps `id`, which may name columns of `data`.
#' @noRd
formula_inputs <- function(formula, data, covariates, assay, quoted) {
  if (!inherits(formula, "formula") || length(formula) != 3L) {
    abort_ogbart("The formula needs a response, as in {.code y ~ .}.")
  }
  env <- environment(formula)
  samples <- formula_samples(formula, if (!missing(data)) data, assay)
  response <- formula[[2L]]
  y <- compile_term(response, samples, env)
  parts <- formula_parts(formula[[3L]])
  covariates <- read_covariates(covariates, samples)
  covariates <- add_bars(covariates, parts$bars, samples, env)
  offset <- formula_offset(parts$offsets, quoted$offset, samples, env)
  reserved <- c(
    all.vars(response), covariates$taken, term_variables(offset$terms),
    named_column(quoted$weights), named_column(quoted$id)
  )
  picked <- picked_columns(response, samples, env)
  if (!any(all.vars(response) %in% variable_names(samples))) {
    picked <- c(picked, spread_column(y$value, "y"))
  }
  predictors <- formula_predictors(parts, reserved, picked, samples, env)
  predictors$recipe[c("offset", "response")] <- list(offset$terms, y$term)
  check_response_apart(response, y, parts, predictors, covariates, samples)
  # The formula has chosen the trees' columns, so no more are to leave.
  covariates$taken <- character()
  class(covariates) <- "ogbart_covariates"
  list(
    X = predictors, y = y$value, covariates = covariates, offset = offset$value,
    weights = compile_argument(quoted$weights, samples, "weights")$value,
    id = compile_argument(quoted$id %||% rlang::quo(NULL), samples, "id")$value
  )
}

#' A term may use part of the response, as a baseline is part of a change, but
#' not all that it is made from
#' @noRd
check_response_apart <- function(response, y, parts, predictors, covariates,
                                 samples) {
  named <- intersect(all.vars(response), variable_names(samples))
  uses <- c(
    lapply(Filter(is.call, parts$calls), all.vars),
    lapply(covariates$terms, `[[`, "variables")
  )
  whole <- vapply(uses, function(used) all(named %in% used), NA)
  # A matrix among the terms can hold it under no name at all.
  matrices <- if (is.list(predictors$features)) {
    flatten_features(Filter(is.matrix, predictors$features))
  }
  found <- c(
    all.vars(response) %in% parts$added, whole & length(named) > 0L,
    vapply(matrices, same_values, NA, y$value)
  )
  if (any(found)) {
    abort_ogbart("The response is also on the right, or among the covariates.")
  }
}

#' The values that a response takes other than by naming a column of the data,
#' as `d[["y"]]`, `d[, 1]` and a copy in the workspace do
#' @noRd
picked_columns <- function(call, samples, env) {
  if (is.call(call) && !rlang::is_call(call, c("$", "[", "[["))) {
    return(do.call(c, lapply(as.list(call)[-1L], picked_columns, samples, env)))
  }
  if (term_label(call) %in% variable_names(samples)) {
    return(NULL)
  }
  value <- tryCatch(compile_term(call, samples, env)$value, error = identity)
  whole_table <- is.name(call) && NCOL(value) > 2L
  if (NROW(value) == samples$n && !whole_table) spread_column(value, "y")
}

#' The positions of the features that equal one of `columns`
#' @noRd
copies_of <- function(columns, features) {
  Filter(function(j) {
    feature <- if (is.list(features)) features[[j]] else features[, j]
    any(vapply(columns, same_values, NA, feature))
  }, seq_along(feature_names(features)))
}

formula_samples <- function(formula, data, assay) {
  if (!is.null(data)) {
    return(read_samples(data, assay, "data"))
  }
  if ("." %in% all.vars(formula)) {
    abort_ogbart("A formula with {.code .} needs {.arg data}.")
  }
  response <- formula[[2L]]
  y <- run_term(response, term_label(response), NULL, environment(formula))
  new_samples(list(), NROW(y), given_row_names(y), "data")
}

#' The right side as the `calls` that are `added` (their labels), the labels
#' `removed`, the names removed but never added (`unused`), the `offsets` and
#' the `bars`
#' @noRd
formula_parts <- function(rhs) {
  signed <- signed_terms(rhs)
  intercept <- vapply(signed$calls, is.numeric, NA)
  calls <- signed$calls[!intercept]
  plus <- signed$plus[!intercept]
  lapply(Filter(is.call, calls), check_tree_term)
  labels <- vapply(calls, term_label, "")
  removed <- labels[!plus & !duplicated(labels, fromLast = TRUE)]
  added <- plus & !labels %in% removed & !duplicated(paste(plus, labels))
  offset <- vapply(calls, rlang::is_call, NA, "offset", 1L, c("", "stats"))
  bar <- vapply(calls, is_bar, NA)
  list(
    calls = calls[added & !offset & !bar],
    added = labels[added & !offset & !bar],
    bars = calls[added & bar],
    removed = removed,
    unused = setdiff(labels[!plus & vapply(calls, is.name, NA)], labels[plus]),
    offsets = lapply(calls[added & offset], `[[`, 2L)
  )
}

check_tree_term <- function(call) {
  check_not_special(call)
  if (rlang::is_call(call, c(":", "*", "^", "/", "%in%"))) {
    abort_ogbart(c(
      "The formula cannot hold {.code {term_label(call)}}.",
      i = "The trees find interactions themselves: join variables with `+`.",
      i = "Put arithmetic inside {.fn I}."
    ))
  }
}

#' Split at `+` and `-`. A long sum nests to the left, so that side is a loop.
#' @noRd
signed_terms <- function(rhs, plus = TRUE) {
  pieces <- list()
  while (rlang::is_call(rhs, c("+", "-", "("))) {
    sign <- xor(plus, identical(rhs[[1L]], quote(`-`)))
    pieces[[length(pieces) + 1L]] <- signed_terms(rhs[[length(rhs)]], sign)
    rhs <- if (length(rhs) == 3L) rhs[[2L]] else 1
  }
  pieces <- c(list(list(calls = list(rhs), plus = plus)), rev(pieces))
  list(
    calls = do.call(c, lapply(pieces, `[[`, "calls")),
    plus = unlist(lapply(pieces, `[[`, "plus"))
  )
}

#' The predictors as samples, in the formula's order, with their recipe
#' @param reserved Columns that `.` leaves out.
#' @param picked The response's values, which `.` leaves out under any name.
#' @noRd
formula_predictors <- function(parts, reserved, picked, samples, env) {
  columns <- feature_names(samples$features)
  unknown <- setdiff(parts$unused, variable_names(samples))
  if (length(unknown) > 0L) {
    abort_ogbart(
      "The formula removes {list_few(unknown)}, which {.arg data} lacks."
    )
  }
  dot <- parts$added == "."
  computed <- !dot & !parts$added %in% columns
  compiled <- compile_terms(parts$calls[computed], samples, env)

  features <- join_features(samples$features, compiled$values)
  response <- if (length(picked) > 0L) copies_of(picked, features)
  positions <- namesakes(columns)[match(parts$added, columns)]
  positions[dot] <- list(
    setdiff(which(!columns %in% c(reserved, parts$removed)), response)
  )
  positions[computed] <- length(columns) + seq_len(sum(computed))
  positions <- unique(unlist(positions))
  if (length(positions) == 0L) {
    abort_ogbart("The formula leaves no predictor for the trees.")
  }
  if (any(response %in% positions)) {
    abort_ogbart("The response is also on the right of the formula.")
  }
  x <- take_features(features, positions)
  if (is.list(x)) {
    names(x) <- feature_names(features)[positions]
  } else if (!samples$named) {
    colnames(x) <- columns[positions]
  }
  replace(
    samples, c("features", "named", "recipe"),
    list(x, TRUE, list(predictors = compiled$terms))
  )
}

#' The features followed by computed columns, which replace their namesakes
#' @noRd
join_features <- function(features, computed) {
  if (length(computed) == 0L) {
    return(features)
  }
  others <- which(!feature_names(features) %in% names(computed))
  c(feature_list(features, others), computed)
}

#' The sum of the formula's `offset()` terms and the `offset` argument
#' @noRd
formula_offset <- function(calls, argument, samples, env) {
  compiled <- c(
    lapply(calls, compile_term, samples, env),
    list(compile_argument(argument, samples, "offset"))
  )
  compiled <- Filter(function(part) !is.null(part$value), compiled)
  list(
    value = sum_offsets(lapply(compiled, `[[`, "value"), samples),
    terms = lapply(compiled, `[[`, "term")
  )
}

sum_offsets <- function(values, samples) {
  Reduce(`+`, lapply(values, read_offset, samples))
}

compile_argument <- function(argument, samples, label) {
  compile_term(
    rlang::quo_squash(argument), samples, rlang::quo_get_env(argument), label
  )
}

#' The column that `weights = w` or `weights = data$w` names
#' @noRd
named_column <- function(weights) {
  call <- rlang::quo_squash(weights)
  if (rlang::is_call(call, "$")) call <- call[[3L]]
  if (is.name(call)) as.character(call)
}
