# Whatever holds the user's rows is read into `samples`, a list of
#   features    a numeric or logical matrix, or a list of columns
#   annotation  a Bioconductor object's table of samples, as a list of columns
#   n, names    the number of rows and their names (or NULL)
#   named       whether the features came with names
#   assay       the assay that the user chose (or NULL)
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
  list(
    features = features, annotation = list(), n = n, names = names,
    named = !is.null(given), assay = NULL, arg = arg
  )
}

has_assays <- function(x) {
  isS4(x) && inherits(x, c("SummarizedExperiment", "ExpressionSet"))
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

#' Bioconductor keeps genes in rows, so the assay is transposed
#' @noRd
read_experiment <- function(x, assay, arg) {
  check_input_size(rev(dim(x)), arg)
  if (inherits(x, "ExpressionSet")) {
    available <- Biobase::assayDataElementNames(x)
    chosen <- choose_assay(assay, available, arg)
    values <- Biobase::assayDataElement(x, available[[chosen]])
    annotation <- Biobase::pData(x)
  } else {
    available <- fill_names(
      SummarizedExperiment::assayNames(x),
      length(SummarizedExperiment::assays(x, withDimnames = FALSE)), ""
    )
    chosen <- choose_assay(assay, available, arg)
    values <- SummarizedExperiment::assay(x, chosen, withDimnames = FALSE)
    annotation <- SummarizedExperiment::colData(x)
  }
  values <- t(as.matrix(values))
  dimnames(values) <- list(colnames(x), rownames(x))
  samples <- read_samples(values, NULL, arg)
  samples$annotation <- as.list(annotation)
  if (!is.null(assay)) samples$assay <- available[[chosen]]
  samples
}

choose_assay <- function(assay, available, arg) {
  if (length(available) == 0L) abort_ogbart("{.arg {arg}} holds no assay.")
  if (is.null(assay) && length(available) == 1L) {
    return(1L)
  }
  chosen <- if (is.numeric(assay)) assay else match(assay, available)
  if (length(chosen) != 1L || !chosen %in% seq_along(available)) {
    abort_ogbart(c(
      "{.arg assay} must name one assay of {.arg {arg}}: {.val {available}}.",
      x = if (is.character(assay)) "It has no assay {list_few(assay)}."
    ))
  }
  chosen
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

check_same_order <- function(names, samples, arg) {
  moved <- which(names != samples$names)
  if (length(moved) > 0L && setequal(names, samples$names)) {
    abort_ogbart(c(
      paste(
        "{.arg {arg}} and the rows of {.arg {samples$arg}} have the same names",
        "in another order."
      ),
      x = paste(
        "Row {moved[[1]]} is {list_few(names[moved[[1]]])} in one and",
        "{list_few(samples$names[moved[[1]]])} in the other."
      ),
      i = "Reorder {.arg {arg}}, or remove its names if the order is right."
    ))
  }
}

#' One value for each sample, from a vector or a table of one column
#' @noRd
read_sample_vector <- function(value, samples, arg) {
  if (length(dim(value)) > 2L || NCOL(value) != 1L) {
    abort_ogbart("{.arg {arg}} must be a vector or have one column.")
  }
  check_aligned(value, samples, arg)
  if (is.data.frame(value)) {
    return(read_sample_vector(value[[1L]], samples, arg))
  }
  if (!is.atomic(value)) {
    abort_ogbart("{.arg {arg}} must be a vector, not {.cls {class(value)}}.")
  }
  check_each_row(is.na(value), arg, "is missing")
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
