# A "unit" is a set of rows that are held out together. Units are numbered
# from 1 in order of first appearance.

#' The unit of each row: by `id`, or else by cluster or by being copies
#'
#' `by` names what the user said belongs together, if it was not a guess.
#' @param least The number of folds, if they are to be drawn.
#' @noRd
cv_units <- function(data, id, least = NULL) {
  number <- function(x, by) structure(match(x, unique(x)), by = by)
  if (!is.null(id)) {
    samples <- new_samples(list(), nrow(data$x), NULL, "X")
    return(number(read_sample_vector(id, samples, "id"), "id"))
  }
  copies <- replicate_units(data$x)
  sizes <- vapply(data$clusters, function(levels) length(unique(levels)), 1L)
  for (name in names(sort(sizes, decreasing = TRUE))) {
    cluster <- data$clusters[[name]]
    holds_copies <- all(cluster == cluster[match(copies, copies)])
    if (holds_copies && sizes[[name]] >= max(if (is.numeric(least)) least, 2)) {
      inform_ogbart(
        "Rows with the same {.field {name}} are held out together.", "clusters"
      )
      return(number(cluster, name))
    }
  }
  if (anyDuplicated(copies)) {
    inform_ogbart(c(
      "{sum(duplicated(copies))} row{?s} repeat{?s/} earlier predictors.",
      i = "Copies are held out together; {.arg id} overrides this."
    ), "replicates")
  }
  copies
}

replicate_units <- function(x) {
  first <- first_identical_row(x)
  unit <- match(first, unique(first))
  if (anyDuplicated(unit) && ties_are_chance(x, unit)) seq_along(unit) else unit
}

#' Would independent columns give at least a tenth as many identical rows?
#'
#' With a few discrete predictors, unrelated rows coincide. Holding those out
#' together would test only on patterns that the fit has never seen.
#' @noRd
ties_are_chance <- function(x, unit) {
  tied_share <- function(values) {
    counts <- tabulate(match(values, values))
    sum(choose(counts, 2)) / choose(length(values), 2)
  }
  threshold <- tied_share(unit) / 10
  expected <- 1
  for (j in seq_len(ncol(x))) {
    expected <- expected * tied_share(x[, j])
    if (expected < threshold) {
      return(FALSE)
    }
  }
  TRUE
}

#' Integer matrix with the fold of each row (down) in each repeat (across)
#' @noRd
cv_folds <- function(folds, repeats, response, unit, seed) {
  if (is.numeric(folds) && length(folds) == 1L) {
    repeats <- check_count(repeats %||% 1L, max = 1000L, name = "repeats")
    return(random_folds(folds, repeats, response, unit, seed))
  }
  folds <- given_folds(folds, length(unit))
  if (!is.null(repeats) && check_count(repeats) != ncol(folds)) {
    abort_ogbart(
      "{.arg repeats} is {repeats}, but {.arg folds} has {ncol(folds)}."
    )
  }
  folds <- keep_units_together(folds, unit)
  folds <- apply(folds, 2L, function(fold) match(fold, sort(unique(fold))))
  if (any(apply(folds, 2L, is_constant))) {
    abort_ogbart("{.arg folds} must have at least two folds in every repeat.")
  }
  folds
}

#' Deal the units to the folds like cards, stratum by stratum
#' @noRd
random_folds <- function(folds, repeats, response, unit, seed) {
  folds <- check_count(folds, min = 2L)
  n_units <- max(unit)
  if (folds > n_units) {
    abort_ogbart(c(
      "There are {folds} folds but only {n_units} independent row{?s}.",
      i = "Use fewer {.arg folds}, or group the rows otherwise by {.arg id}."
    ))
  }
  size <- tabulate(unit)
  strata <- families()[[response$family]]$strata(response)
  means <- rowsum(strata, unit) / size
  # Bins that hold several units for each fold leave the repeats room to differ.
  bin <- rank_bins(means[, 2L], min(10, max(1, n_units %/% (4 * folds))))
  deal <- function(repetition) {
    fold <- integer(n_units)
    deck <- order(means[, 1L], bin, size, sample.int(n_units))
    fold[deck] <- rep_len(sample.int(folds), n_units)
    fold[unit]
  }
  with_fixed_seed(seed, vapply(seq_len(repeats), deal, integer(length(unit))))
}

given_folds <- function(folds, n) {
  if (is.matrix(folds)) folds <- asplit(folds, 2L)
  if (!is.list(folds)) folds <- list(folds)
  labels_rows <- function(x) is.atomic(x) && length(x) == n && !anyNA(x)
  if (length(folds) == 0L || !all(vapply(folds, labels_rows, logical(1L)))) {
    abort_ogbart(c(
      "{.arg folds} must be a number, or give the fold of all {n} rows.",
      i = "For repeats, give a matrix with a column for each, or a list."
    ))
  }
  number <- function(x) match(x, sort(unique(x), method = "radix"))
  unname(vapply(folds, number, integer(n)))
}

keep_units_together <- function(folds, unit) {
  together <- folds[match(unit, unit), , drop = FALSE]
  apart <- as.character(which(rowSums(together != folds) > 0))
  by <- attr(unit, "by")
  if (length(apart) > 0L && !is.null(by)) {
    abort_ogbart(c(
      "{.arg folds} parts rows of the same {by}.",
      x = "Look at row{?s} {apart}.",
      i = "To allow that, use {.code id = 1:{length(unit)}}."
    ))
  }
  if (length(apart) > 0L) {
    warn_ogbart(c(
      "Moved row{?s} {apart} to the fold of an identical earlier row.",
      i = "If all are independent, use {.code id = 1:{length(unit)}}."
    ), "replicates")
  }
  together
}

#' The rows whose covariates' effect can be estimated whenever they are held out
#' @noRd
scorable_rows <- function(covariates, folds) {
  blind <- logical(nrow(folds))
  design <- cbind(blind + 1, if (!is.null(covariates)) scale(covariates))
  for (fold in asplit(folds, 2L)) {
    for (rows in split(seq_along(fold), fold)) {
      seen <- svd(design[-rows, , drop = FALSE], nu = 0L, nv = ncol(design))
      unseen <- seen$v[, -which(seen$d > 1e-10 * seen$d[1L]), drop = FALSE]
      along <- design[rows, , drop = FALSE] %*% unseen
      blind[rows] <- blind[rows] | rowSums(abs(along)) > 1e-6
    }
  }
  problem <- c(
    "Cannot score row{?s} {as.character(which(blind))}.",
    x = "Their training rows lack a level of a covariate, or any spread in it.",
    i = "Merge rare levels, or spread them over the {.arg folds}."
  )
  if (sum(!blind) < 2L) abort_ogbart(problem)
  if (any(blind)) warn_ogbart(problem, "unscored")
  which(!blind)
}
