# Among many predictors, one can always be found that singles out a few rows.
# If those rows are repeated, the noise that they share looks like its effect.

# Rows that differ in fewer columns than this are near ties. Where ties are
# natural, as among relatives' genotypes or sparse mutations, near ties abound.
APART_IN_COLUMNS <- 20L

#' `data` with exact copies of a row left out; an error at other repeats
#' @noRd
settle_repeats <- function(data, prior) {
  first <- repeated_rows(data, prior)
  kept <- without_copies(data, first)
  left <- nrow(data$x) - nrow(kept$x)
  if (left > 0L) {
    inform_ogbart(c(
      "Left out {left} row{?s} that exactly cop{?ies/y} an earlier row.",
      i = "Copies are no further evidence. To count them, use {.arg weights}."
    ), "copies")
  } else if (anyDuplicated(first) && is.null(data$clusters)) {
    row <- anyDuplicated(first) # nolint: object_usage_linter.
    abort_ogbart(c(
      "{.arg X} repeats {count_of(sum(duplicated(first)), 'row')}.",
      x = "Rows {first[row]} and {row} are identical, which cannot be chance.",
      x = "Taken as independent, repeats would turn noise into findings.",
      i = "Say which rows belong together: {.code covariates = ~ (1 | id)}.",
      i = "Or keep one row for each sample."
    ))
  }
  kept
}

#' Leaves `data` as it is unless all repeats agree in everything
#' @noRd
without_copies <- function(data, first) {
  if (!anyDuplicated(first)) {
    return(data)
  }
  rest <- data[c("covariates", "clusters", "offset", "weights")]
  exact <- identical(take_rows(rest, first), rest) &&
    identical(take_response(data$response, first), data$response)
  # A random intercept for each sample already accounts for its copies.
  modelled <- vapply(data$clusters, function(cluster) {
    identical(match(cluster, cluster), first)
  }, NA)
  if (!exact || any(modelled)) {
    return(data)
  }
  data$row_names <- data$row_names %||% as.character(seq_along(first))
  subset_rows(data, unique(first))
}

#' For each row, the first row that is the same sample; NULL if all are apart
#' @noRd
repeated_rows <- function(data, prior) {
  x <- data$x
  if (identical(prior$preset, "paper") || ncol(x) < APART_IN_COLUMNS) {
    return(NULL)
  }
  first <- first_identical_row(x)
  distinct <- unique(first)
  tied <- unique(first[duplicated(first)])
  near_share <- function(rows, most) {
    mean(vapply(spread_sample(rows, most), function(row) {
      !is_apart(x, row, setdiff(distinct, row))
    }, NA))
  }
  # One repeat in a hundred rows is too little weight to make a finding.
  repeated <- length(distinct) < 0.99 * nrow(x) && length(distinct) > 1L &&
    near_share(tied, 15L) < 0.5 &&
    near_share(distinct, 100L) < length(tied) / length(distinct)
  if (repeated) first
}

#' For each row, the first row that equals it
#' @noRd
first_identical_row <- function(x) {
  first <- rep(1L, nrow(x))
  tied <- seq_len(nrow(x))
  # A few columns tell most rows apart, and those need no more reading.
  for (j in seq_len(ncol(x))) {
    values <- x[tied, j]
    key <- first[tied] + as.double(nrow(x)) * match(values, values)
    position <- match(key, key)
    first[tied] <- tied[position]
    tied <- tied[tabulate(position, length(tied))[position] > 1L]
    if (length(tied) == 0L) break
  }
  first
}

is_apart <- function(x, row, others) {
  differences <- numeric(length(others))
  for (j in index_runs(ncol(x), APART_IN_COLUMNS)) {
    differs <- t(as.matrix(x[others, j, drop = FALSE])) != x[row, j]
    differences <- differences + colSums(differs, na.rm = TRUE)
    others <- others[differences < APART_IN_COLUMNS]
    differences <- differences[differences < APART_IN_COLUMNS]
    if (length(others) == 0L) break
  }
  length(others) == 0L
}
