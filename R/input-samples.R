# Whatever holds the user's rows is read into `samples`, a list of
#   features    a numeric, logical or packed matrix, or a list of columns
#   annotation  a Bioconductor object's table of samples, as a list of columns
#   n, names    the number of rows and their names (or NULL)
#   named       whether the features came with names
#   assay       the name of the assay that was read (or NULL)
#   arg         the argument's name, for messages
#   recipe      from a formula, the terms that make its features and offset

read_samples <- function(x, assay, arg) {
  if (has_assays(x)) {
    return(read_experiment(x, assay, arg))
  }
  if (!is.null(assay)) {
    abort_ogbart("{.arg assay} applies only to Bioconductor's containers.")
  }
  if (inherits(x, "ogbart_samples")) {
    return(x)
  }
  if (inherits(x, c("data.frame", "DataFrame"))) {
    return(new_samples(as.list(x), nrow(x), given_row_names(x), arg))
  }
  if (rlang::is_bare_list(x)) {
    n <- unique(vapply(x, NROW, integer(1L)))
    if (length(n) != 1L) {
      abort_ogbart("{.arg {arg}} is a list, but not of equally long columns.")
    }
    return(new_samples(x, n, NULL, arg))
  }
  x <- as_feature_matrix(plain_values(x), arg)
  new_samples(x, nrow(x), rownames(x), arg)
}

new_samples <- function(features, n, names, arg) {
  if (is.list(features)) {
    check_input_size(c(n, length(features)), arg)
    features <- plain_columns(features)
  }
  given <- if (is.list(features)) names(features) else colnames(features)
  check_encoding(c(given, names), arg)
  structure(class = "ogbart_samples", list(
    features = features, annotation = list(), n = n, names = names,
    named = !is.null(given), assay = NULL, arg = arg
  ))
}

as_feature_matrix <- function(x, arg) {
  if (is.numeric(x) && length(dim(x)) < 2L) x <- as.matrix(x)
  if (length(dim(x)) != 2L) {
    abort_ogbart(
      "{.arg {arg}} must be a matrix or a data frame, not {.cls {class(x)}}."
    )
  }
  check_input_size(dim(x), arg)
  if (inherits(x, "sparseMatrix")) x <- pack_sparse(x)
  if (is_packed(x)) {
    return(x)
  }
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
      "{.arg {arg}} is too large: it has {with_commas(dim)} rows and columns.",
      i = "The limits are 1,000,000 rows or columns, and 2,147,483,647 cells."
    ), "size")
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
      "{.arg {arg}} has {n} value{?s}, for {samples$n} row{?s}.",
      i = if (n == length(feature_names(samples$features))) {
        "{.arg {samples$arg}} has as many columns. Is it transposed?"
      }
    ))
  }
  names <- check_encoding(given_row_names(value), arg)
  rows <- as.character(samples$names)
  moved <- if (length(names) == length(rows) && !identical(names, rows)) {
    c(moved_rows(names, rows), moved_rows(sample_key(names), sample_key(rows)))
  }
  if (length(moved) > 0L) {
    abort_ogbart(c(
      "{.arg {arg}} names the rows of {.arg {samples$arg}} in another order.",
      x = "Row {moved[1]} is both {.val {c(names[moved[1]], rows[moved[1]])}}.",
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
    rows <- paste(ngettext(length(rows), "row", "rows"), list_few(rows))
    abort_ogbart(c("{.arg {arg}} {problem} in {rows}.", i = hint))
  }
}
