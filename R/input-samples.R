# Whatever holds the user's rows is read into `samples`, a list of
#   features    a numeric or logical matrix, or a list of columns
#   annotation  a Bioconductor object's table of samples, as a list of columns
#   n, names    the number of rows and their names (or NULL)
#   named       whether the features came with names
#   assay       the name of the assay that was read (or NULL)
#   arg         the argument's name, for messages

#' @noRd
read_samples <- function(x, assay, arg) {
  if (has_assays(x)) {
    return(read_experiment(x, assay, arg))
  }
  if (!is.null(assay)) {
    abort_ogbart(paste(
      "{.arg assay} applies only when {.arg {arg}} is a SummarizedExperiment",
      "or an ExpressionSet."
    ))
  }
  if (inherits(x, c("data.frame", "DataFrame"))) {
    check_input_size(dim(x), arg)
    return(new_samples(as.list(x), nrow(x), given_row_names(x), arg))
  }
  if (rlang::is_bare_list(x)) {
    return(read_column_list(x, arg))
  }
  x <- as_feature_matrix(x, arg)
  new_samples(x, nrow(x), rownames(x), arg)
}

new_samples <- function(features, n, names, arg) {
  given <- if (is.list(features)) names(features) else colnames(features)
  check_encoding(c(given, names), arg)
  if (is.list(features)) features <- plain_columns(features)
  list(
    features = features, annotation = list(), n = n, names = names,
    named = !is.null(given), assay = NULL, arg = arg
  )
}

read_column_list <- function(x, arg) {
  n <- unique(vapply(x, NROW, numeric(1L)))
  if (length(n) != 1L) {
    abort_ogbart("{.arg {arg}} is a list, but not of equally long columns.")
  }
  check_input_size(c(n, length(x)), arg)
  new_samples(x, as.integer(n), NULL, arg)
}

as_feature_matrix <- function(x, arg) {
  x <- plain_values(x)
  if (is.numeric(x) && length(dim(x)) < 2L) x <- as.matrix(x)
  if (length(dim(x)) != 2L) {
    abort_ogbart(paste(
      "{.arg {arg}} must be a matrix, a data frame, a SummarizedExperiment or",
      "an ExpressionSet, not {.cls {class(x)}}."
    ))
  }
  check_input_size(dim(x), arg)
  if (!is.matrix(x)) x <- as.matrix(x)
  if (!is.numeric(x) && !is.logical(x)) {
    abort_ogbart(c(
      "{.arg {arg}} is a {typeof(x)} matrix, not a numeric one.",
      i = "One column of text turns a whole matrix to text: use a data frame."
    ))
  }
  if (is.object(x)) x <- array(as.double(x), dim(x), dimnames(x))
  x
}

#' Refuse what is too large, from its dimensions alone
#' @noRd
check_input_size <- function(dim, arg) {
  if (any(dim > 1e6) || prod(dim) > .Machine$integer.max) {
    abort_ogbart(c(
      paste(
        "{.arg {arg}} is too large: {count_of(dim[[1]], 'row')} by",
        "{count_of(dim[[2]], 'column')}."
      ),
      i = paste(
        "The limits are 1,000,000 rows, 1,000,000 columns and 2,147,483,647",
        "cells."
      )
    ), "size")
  }
}

check_not_empty <- function(samples) {
  if (samples$n < 2L || length(samples$features) == 0L) {
    abort_ogbart("{.arg {samples$arg}} needs at least two rows and one column.")
  }
}

#' Row names, unless they are only a data frame's automatic ones
#' @noRd
given_row_names <- function(x) {
  if (is.data.frame(x) && .row_names_info(x) <= 0L) {
    NULL
  } else if (length(dim(x)) == 2L) {
    rownames(x)
  } else {
    names(x)
  }
}

#' Stop unless `value` has one entry for each sample, in the same order
#' @noRd
check_aligned <- function(value, samples, arg) {
  n <- NROW(value)
  if (n != samples$n) {
    abort_ogbart(c(
      paste(
        "{.arg {arg}} has {count_of(n, 'value')}, but {.arg {samples$arg}} has",
        "{count_of(samples$n, 'row')}."
      ),
      i = if (n == length(feature_names(samples$features))) {
        "That is its number of columns. Is it transposed? Samples go in rows."
      }
    ))
  }
  check_same_order(given_row_names(value), samples, arg)
}

#' Stop if names put a sample in different rows on the two sides
#' @noRd
check_same_order <- function(names, samples, arg) {
  rows <- samples$names
  if (is.null(names) || is.null(rows) || identical(names, rows)) {
    return(invisible())
  }
  check_encoding(names, arg)
  moved <- c(
    moved_rows(names, rows),
    moved_rows(sample_key(names), sample_key(rows))
  )
  if (length(moved) > 0L) {
    abort_ogbart(c(
      paste(
        "The names of {.arg {arg}} put the rows of {.arg {samples$arg}} in",
        "another order."
      ),
      x = paste(
        "Row {moved[[1]]} is {list_few(names[moved[[1]]])} in one and",
        "{list_few(rows[moved[[1]]])} in the other."
      ),
      i = "Reorder {.arg {arg}}, or remove its names if the order is right."
    ))
  }
}

#' What is left of a name when `read.csv()` or a typist has changed it
#' @noRd
sample_key <- function(names) {
  sub("^x(?![a-z])", "", gsub("[^[:alnum:]]", ".", tolower(names)), perl = TRUE)
}

moved_rows <- function(a, b) {
  differ <- which(a != b)
  # Row numbers from two tables overlap by chance, and 1..n is often made up.
  numbers <- all(grepl("^[0-9]+$", c(a, b)))
  counted <- numbers && (all(a == seq_along(a)) || all(b == seq_along(b)))
  needed <- if (counted) 1 else if (numbers) 0.5 else 0
  if (mean(a %in% b) >= needed) differ[a[differ] %in% b[differ]]
}

#' One value for each sample, from a vector or a table of one column
#' @noRd
read_sample_vector <- function(value, samples, arg) {
  value <- plain_values(value)
  if (length(dim(value)) > 2L || NCOL(value) != 1L) {
    abort_ogbart(c(
      "{.arg {arg}} must be a vector or have one column.",
      i = if (arg == "y" && NCOL(value) == 2L) {
        "For survival times, use {.code survival::Surv(time, status)}."
      }
    ))
  }
  check_aligned(value, samples, arg)
  if (is.data.frame(value)) {
    return(read_sample_vector(value[[1L]], samples, arg))
  }
  if (!is.atomic(value)) {
    abort_ogbart("{.arg {arg}} must be a vector, not {.cls {class(value)}}.")
  }
  check_encoding(if (is.character(value)) value else levels(value), arg)
  check_each_row(is.na(as.vector(value)), arg, "is missing")
  check_each_row(is.infinite(value), arg, "is infinite")
  dim(value) <- NULL
  unname(value)
}

#' Stop, naming the rows, if any is `bad`
#' @noRd
check_each_row <- function(bad, arg, problem, hint = NULL) {
  rows <- which(bad)
  if (length(rows) > 0L) {
    abort_ogbart(c(
      paste(
        "{.arg {arg}} {problem} in {cli::qty(length(rows))}row{?s}",
        "{list_few(rows)}."
      ),
      i = hint
    ))
  }
}
