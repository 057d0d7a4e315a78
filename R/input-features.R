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

#' Some features as a named list of columns
#' @noRd
feature_list <- function(features, positions) {
  columns <- if (is.list(features)) {
    features[positions]
  } else {
    lapply(positions, function(j) unname(features[, j]))
  }
  stats::setNames(columns, feature_names(features)[positions])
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
  if (length(dim(column)) != 2L) {
    return(stats::setNames(list(column), name))
  }
  parts <- if (is.data.frame(column)) {
    as.list(column)
  } else {
    feature_list(unclass(as.matrix(column)), seq_len(ncol(column)))
  }
  inner <- fill_names(colnames(column), length(parts), "")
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
  if (is.list(features)) {
    for (j in which(categorical_columns(features, labels, "X"))) {
      levels[[j]] <- predictor_levels(features[[j]], labels[[j]])
      if (!is.ordered(features[[j]])) n_levels[[j]] <- length(levels[[j]])
    }
    # Two levels need no subset rule: their codes split as numbers do.
    n_levels[n_levels < 3L] <- 0L
  }
  list(
    x = encode_features(features, levels, labels, "X"),
    levels = levels,
    n_levels = n_levels
  )
}

#' Which columns are factors or text; anything else must be numbers
#' @noRd
categorical_columns <- function(columns, labels, arg) {
  categorical <- !vapply(columns, is.numeric, NA) &
    !vapply(columns, is.logical, NA)
  for (j in which(categorical)) {
    if (!is.factor(columns[[j]]) && !is.character(columns[[j]])) {
      abort_ogbart(c(
        paste(
          "Column {list_few(labels[j])} of {.arg {arg}} is",
          "{.cls {class(columns[[j]])}}."
        ),
        i = "Make it numeric, logical, a factor or text."
      ))
    }
  }
  unname(categorical)
}

#' Unordered levels are sorted alike in every locale, so that neither their
#' order nor text in place of a factor changes the fit.
#' @noRd
predictor_levels <- function(column, label) {
  check_encoding(unique(column), label)
  if (is.ordered(column)) {
    return(setdiff(levels(column), NA))
  }
  levels <- sorted_values(column)
  if (is.character(column)) check_text_column(levels, length(column), label)
  if (length(levels) > 50L) {
    abort_ogbart(c(
      "Column {list_few(label)} has {length(levels)} levels; the limit is 50.",
      i = "Merge levels, make it an ordered factor, or leave it out."
    ))
  }
  if (length(levels) > 0L) levels else NA_character_
}

sorted_values <- function(column) {
  sort(enc2utf8(unique(as.character(column))), method = "radix")
}

#' Text with many values is seldom meant as a factor
#' @noRd
check_text_column <- function(values, n, label) {
  if (length(values) <= 10L) {
    return(invisible())
  }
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

#' A double matrix from features; factors become positions in `levels`
#' @noRd
encode_features <- function(features, levels, labels, arg) {
  factors <- which(lengths(levels) > 0L)
  if (is.matrix(features) && length(factors) > 0L) {
    features <- feature_list(features, seq_along(labels))
  }
  if (is.list(features)) {
    for (j in factors) {
      features[[j]] <- level_codes(features[[j]], levels[[j]], labels[[j]], arg)
    }
    features <- bind_numeric_columns(features, labels, arg)
  }
  if (!is.double(features)) storage.mode(features) <- "double"
  check_no_infinity(features, labels, arg)
  features
}

level_codes <- function(column, levels, label, arg) {
  values <- as.character(column)
  codes <- match(values, levels, incomparables = NA)
  unseen <- unique(values[is.na(codes) & !is.na(values)])
  if (length(unseen) > 0L) {
    abort_ogbart(c(
      paste(
        "Column {list_few(label)} of {.arg {arg}} has levels that the fit has",
        "not seen: {list_few(unseen)}."
      ),
      i = "The fit knows {list_few(levels, 10)}."
    ))
  }
  codes
}

bind_numeric_columns <- function(columns, labels, arg) {
  text <- which(categorical_columns(columns, labels, arg))
  text <- text[!vapply(columns[text], function(x) all(is.na(x)), NA)]
  if (length(text) > 0L) {
    abort_ogbart(
      "These columns of {.arg {arg}} must be numeric: {list_few(labels[text])}."
    )
  }
  shape <- c(length(columns[[1L]]), length(columns))
  check_input_size(shape, arg)
  x <- vapply(columns, as.double, double(shape[[1L]]), USE.NAMES = FALSE)
  dim(x) <- shape
  dimnames(x) <- list(NULL, names(columns))
  x
}

check_no_infinity <- function(x, labels, arg) {
  # The sum allocates nothing, and is finite for nearly all valid input.
  if (is.finite(sum(x, na.rm = TRUE))) {
    return(invisible())
  }
  cells <- which(is.infinite(x), arr.ind = TRUE)
  if (nrow(cells) > 0L) {
    abort_ogbart(c(
      "{.arg {arg}} has infinite values.",
      x = "Columns: {list_few(labels[unique(cells[, 2])])}.",
      x = "Rows: {list_few(sort(unique(cells[, 1])))}.",
      i = "The logarithm of zero is a common cause."
    ))
  }
}
