# Features are a numeric or logical matrix, or a list of columns. A matrix
# stays a matrix, and is copied only if columns leave it or its type changes.

feature_names <- function(features) {
  if (is.list(features)) {
    fill_names(names(features), length(features), "V")
  } else {
    fill_names(colnames(features), ncol(features), "V")
  }
}

take_features <- function(features, positions) {
  if (is.list(features)) {
    features[positions]
  } else if (identical(positions, seq_len(ncol(features)))) {
    features
  } else {
    features[, positions, drop = FALSE]
  }
}

#' Some features, by position or name, as a named list of columns
#' @noRd
feature_list <- function(features, chosen) {
  names <- feature_names(features)
  if (is.character(chosen)) chosen <- match(chosen, names)
  stats::setNames(table_columns(take_features(features, chosen)), names[chosen])
}

#' The columns of a table, a matrix or a vector, as a list
#' @noRd
table_columns <- function(x) {
  if (is.list(x) || inherits(x, "DataFrame")) {
    return(as.list(x))
  }
  if (length(dim(x)) != 2L) {
    return(list(x))
  }
  x <- unclass(as.matrix(x))
  columns <- lapply(seq_len(ncol(x)), function(j) unname(x[, j]))
  stats::setNames(columns, colnames(x))
}

#' Spread columns that are themselves matrices, such as `poly()` gives
#' @noRd
flatten_features <- function(features) {
  if (!is.list(features) || all(lengths(lapply(features, dim)) != 2L)) {
    return(features)
  }
  do.call(c, unname(Map(spread_column, features, feature_names(features))))
}

spread_column <- function(column, name) {
  parts <- table_columns(if (is.null(dim(column))) list(column) else column)
  inner <- fill_names(names(parts), length(parts), "")
  # Columns with names of their own, such as genes, keep them.
  if (identical(inner, as.character(seq_along(parts)))) {
    inner <- if (length(parts) == 1L) name else paste0(name, inner)
  }
  stats::setNames(parts, inner)
}

#' The matrix that the trees see, with the levels of its factors
#' @noRd
read_predictors <- function(features, labels) {
  levels <- vector("list", length(labels))
  n_levels <- integer(length(labels))
  categorical <- function(x) is.factor(x) || is.character(x)
  for (j in if (is.list(features)) which(vapply(features, categorical, NA))) {
    column <- features[[j]]
    if (is.ordered(column)) {
      levels[[j]] <- setdiff(check_encoding(levels(column), labels[j]), NA)
    } else {
      # Sorted, so that neither the order of the levels nor text in place of a
      # factor changes the fit.
      seen <- column_levels(column, labels[j])
      levels[[j]] <- if (length(seen) > 0L) sort_text(seen) else NA_character_
      # Two levels need no subset rule: their codes split as numbers do.
      n_levels[[j]] <- length(seen) * (length(seen) > 2L)
    }
  }
  if (any(n_levels > 50L)) {
    j <- which.max(n_levels)
    abort_ogbart(c(
      "Column {list_few(labels[j])} has {n_levels[j]} levels; the limit is 50.",
      i = "Merge levels, make it an ordered factor, or leave it out."
    ))
  }
  x <- encode_features(features, levels, labels, "X")
  list(x = x, levels = levels, n_levels = n_levels)
}

#' The levels that occur: a factor's in their order, those of text sorted
#' @noRd
column_levels <- function(column, label) {
  if (is.factor(column)) {
    check_encoding(levels(factor(column)), label)
  } else if (is.character(column)) {
    levels <- sort_text(check_encoding(unique(column), label))
    if (length(levels) > 10L) check_text_column(levels, length(column), label)
    levels
  }
}

#' The same order in every locale
#' @noRd
sort_text <- function(text) sort(enc2utf8(text), method = "radix")

#' Text with many values is seldom meant as a factor
#' @noRd
check_text_column <- function(values, n, label) {
  number <- grepl("^ *[-+]?[0-9.,]+([eE][-+]?[0-9]+)? *$", values)
  if (mean(number) > 0.5) {
    abort_ogbart(c(
      "Column {list_few(label)} holds numbers as text: {list_few(values, 3)}.",
      x = if (!all(number)) "Not numbers: {list_few(values[!number])}.",
      i = "Convert it with {.fn as.numeric}, or {.fn factor} for categories."
    ))
  }
  if (length(values) == n) {
    abort_ogbart(c(
      "Column {list_few(label)} has different text in every row.",
      i = "If it identifies the samples, make it the row names or leave it out."
    ))
  }
}

#' A double or packed matrix from features; factors become positions in `levels`
#' @noRd
encode_features <- function(features, levels, labels, arg) {
  factors <- which(lengths(levels) > 0L)
  if (!is.list(features) && length(factors) > 0L) {
    features <- feature_list(features, seq_along(labels))
  }
  if (is.list(features)) {
    for (j in factors) {
      features[[j]] <- level_codes(features[[j]], levels[[j]], labels[[j]], arg)
    }
    features <- bind_numeric_columns(features, labels, arg)
  }
  if (!is_packed(features)) features <- pack_dense(features)
  check_no_infinity(features, labels, arg)
  features
}

level_codes <- function(column, levels, label, arg) {
  unseen <- setdiff(as.character(column), c(levels, NA))
  if (length(unseen) > 0L) {
    abort_ogbart(c(
      "Column {list_few(label)} of {.arg {arg}} has levels new to the fit.",
      x = "It has {list_few(unseen)}; the fit knows {list_few(levels, 10)}."
    ))
  }
  match(as.character(column), levels, incomparables = NA)
}

bind_numeric_columns <- function(columns, labels, arg) {
  usable <- vapply(columns, function(x) {
    is.numeric(x) || is.logical(x) || (is.atomic(x) && all(is.na(x)))
  }, NA)
  if (!all(usable)) {
    abort_ogbart(c(
      "In {.arg {arg}}, these must be numeric: {list_few(labels[!usable])}.",
      x = "The first is {.cls {class(columns[!usable][[1]])}}.",
      i = if (!is.character(columns[!usable][[1L]])) {
        "Convert a date or a duration with {.fn as.numeric}."
      }
    ))
  }
  shape <- c(length(columns[[1L]]), length(columns))
  check_input_size(shape, arg)
  x <- vapply(columns, as.double, double(shape[[1L]]), USE.NAMES = FALSE)
  structure(x, dim = shape, dimnames = list(NULL, names(columns)))
}

check_no_infinity <- function(x, labels, arg) {
  cells <- infinite_cells(x)
  if (nrow(cells) > 0L) {
    abort_ogbart(c(
      "{.arg {arg}} has infinite values.",
      x = "Columns: {list_few(labels[unique(cells[, 2])])}.",
      x = "Rows: {list_few(sort(unique(cells[, 1])))}.",
      i = "The logarithm of zero is a common cause."
    ))
  }
}
