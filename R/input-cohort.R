# New rows may come from another platform, which lacks some genes and measures
# the rest on another scale. Trees clamp such values without complaint.

# With fewer columns, a shift in most of them is ordinary extrapolation.
MANY_COLUMNS <- 20L

#' `prepare_rows()`, with absent columns and the scale judged against the fit
#' @noRd
cohort_rows <- function(fit, newdata, covariates, offset, assay, rescale) {
  if (!is.null(rescale)) check_choice(rescale, c("ranks", "none"))
  rows <- prepare_rows(
    fit$data, newdata, covariates, offset, assay,
    why_needed = function(absent) why_needed(fit, absent)
  )
  measured <- which(lengths(fit$data$levels) == 0L)
  if (is.null(rescale)) {
    if (may_be_displaced(fit$data$x, rows$x, measured)) {
      check_same_scale(fit$data$x, rows$x, measured)
    }
  } else if (rescale == "ranks") {
    rows$x <- rescale_by_ranks(fit$data$x, rows$x, measured)
  }
  rows
}

#' Why the variables `absent` cannot be left out, or NULL if they can
#' @noRd
why_needed <- function(fit, absent) {
  branches <- branch_table(fit)
  used <- branches[branches$variable %in% absent, c("draw", "variable")]
  if (nrow(used) == 0L) {
    return(why_needed_together(fit, absent))
  }
  probability <- tabulate(unique(used)$variable) / n_draws(fit)
  ranked <- order(-probability)[seq_len(sum(probability > 0))]
  shown <- utils::head(ranked, 5L)
  sprintf(
    "The fit uses %s of them, in %s%% of its splits. Most probable: %s.",
    with_commas(length(ranked)), signif(100 * nrow(used) / nrow(branches), 2L),
    toString(sprintf(
      "%s (%.2g)", fit$data$variables$name[shown], probability[shown]
    ))
  )
}

#' Variables that no tree uses can still add up in the background term
#' @noRd
why_needed_together <- function(fit, absent) {
  if (is.null(fit$background)) {
    return(NULL)
  }
  fit <- thin_to(fit, 200L)
  whole <- training_rows(fit$data, spread_sample(seq_len(nobs(fit)), 100L))
  part <- whole
  part$x[, absent] <- NA
  link <- as.matrix(link_mean(fit, whole))
  spread <- function(values) sqrt(sum(scale(values, scale = FALSE)^2))
  lost <- spread(link - link_mean(fit, part)) / spread(link)
  if (isTRUE(lost > 0.25)) {
    sprintf(
      "Their small effects add up to %.0f%% of the spread of its predictions.",
      100 * lost
    )
  }
}

#' A quick look that clears ordinary rows, and errs on the side of doubt
#' @noRd
may_be_displaced <- function(training, x, columns) {
  if (length(columns) < MANY_COLUMNS || nrow(x) == 0L) {
    return(FALSE)
  }
  columns <- spread_sample(columns, 24L)
  some <- function(x, rows) {
    rows <- spread_sample(seq_len(nrow(x)), rows)
    t(as.matrix(x[rows, columns, drop = FALSE]))
  }
  new <- some(x, 500L)
  known <- some(training, 24L)
  old <- matrixStats::rowRanges(known, na.rm = TRUE)
  lean <- sign(new - matrixStats::rowMedians(known, na.rm = TRUE))
  width <- old[, 2L] - old[, 1L]
  outside <- colMeans(new < old[, 1L] | new > old[, 2L], na.rm = TRUE)
  # Twenty-four values span about four standard deviations.
  squeezed <- ncol(new) >= 20L & 8 * matrixStats::rowSds(new) < width
  !isTRUE(all(
    outside < 0.4, mean(squeezed | !width > 0) < 0.25,
    ncol(new) < 5L || abs(mean(lean, na.rm = TRUE)) < 0.25
  ))
}

#' Stop if most rows are displaced in most of many columns
#'
#' One row must be far outside the training range, since a patient can be
#' unusual. For a cohort it is enough to be consistently odd.
#' @noRd
check_same_scale <- function(training, x, columns) {
  pair <- comparable_values(training, x, columns)
  if (ncol(pair$new) < MANY_COLUMNS) {
    return(invisible())
  }
  old <- column_percentiles(pair$old)
  new <- column_percentiles(pair$new)
  outside <- function(values, low, high) {
    colMeans(t(values) < low | t(values) > high, na.rm = TRUE)
  }
  in_tails <- function(values) outside(values, old$low, old$high)
  width <- old$max - old$min
  far <- outside(pair$new, old$min - width, old$max + width) > 0.5
  odd <- in_tails(pair$new) > max(0.5, in_tails(pair$old), na.rm = TRUE)
  # Biology moves genes both ways, and a platform moves most of them one way.
  lean <- function(x) abs(colMeans(sign(t(x) - old$median), na.rm = TRUE))
  odd <- odd | lean(pair$new) > max(0.5, lean(pair$old), na.rm = TRUE)
  # Columns that a user holds fixed have no spread, and are not squeezed.
  squeezed <- new$high > new$low & 4 * (new$high - new$low) < old$high - old$low
  displaced <- c(
    mean(far, na.rm = TRUE),
    if (length(odd) >= 5L) mean(odd, na.rm = TRUE),
    if (length(odd) >= 20L) mean(squeezed)
  )
  if (any(displaced > 0.5, na.rm = TRUE)) abort_displaced(pair$old, pair$new)
  if (any(far, na.rm = TRUE)) {
    warn_ogbart(paste(
      "These rows of {.arg newdata} are far outside the training range in most",
      "columns: {list_few(pair$rows[which(far)])}. Are they on another scale?"
    ), "scale")
  }
}

#' A sample of the rows of both sides, in some columns that can show a shift
#' @noRd
comparable_values <- function(training, x, columns) {
  rows <- spread_sample(seq_len(nrow(x)), 500L)
  seen <- as.matrix(x[spread_sample(rows, 5L), columns, drop = FALSE])
  columns <- spread_sample(columns[colSums(!is.na(seen)) > 0L], 200L)
  old <- training[spread_sample(seq_len(nrow(training)), 500L), columns,
    drop = FALSE
  ]
  varies <- !constant_columns(old)
  list(
    old = as.matrix(old[, varies, drop = FALSE]),
    new = as.matrix(x[rows, columns[varies], drop = FALSE]), rows = rows
  )
}

column_percentiles <- function(x) {
  sorted <- x[order(col(x), x)]
  known <- colSums(!is.na(x))
  before <- (seq_len(ncol(x)) - 1L) * nrow(x)
  lapply(
    c(min = 0, low = 0.05, median = 0.5, high = 0.95, max = 1),
    function(p) sorted[before + pmax(ceiling(p * known), 1)]
  )
}

abort_displaced <- function(old, new) {
  typical <- function(x) { # nolint: object_usage_linter.
    toString(signif(stats::quantile(x, c(0.1, 0.5, 0.9), na.rm = TRUE), 2L))
  }
  cause <- displacement_cause(old, new) # nolint: object_usage_linter.
  abort_ogbart(c(
    "{.arg newdata} is not on the training scale: most columns are displaced.",
    x = "The 10th, 50th and 90th percentiles of its values are {typical(new)}.",
    x = "In training they were {typical(old)}, so it looks {cause}.",
    i = paste(
      "Process it as the training data were, or map a whole cohort by its own",
      "ranks with {.code rescale = \"ranks\"}."
    ),
    i = "{.code rescale = \"none\"} predicts from the values as they are."
  ), "scale")
}

#' Which common change best explains the new values
#' @noRd
displacement_cause <- function(old, new) {
  spread <- function(x) stats::median(apply(x, 2L, stats::sd, TRUE), TRUE)
  centre <- function(x) stats::median(abs(colMeans(x, na.rm = TRUE)), TRUE)
  standard <- function(x) isTRUE(abs(spread(x) - 1) < 0.15 && centre(x) < 0.3)
  # Logarithms are small and about symmetric; raw values have a long right tail.
  skewed <- function(x) {
    deciles <- stats::quantile(x, c(0.1, 0.5, 0.9), na.rm = TRUE)
    deciles[[1L]] >= 0 && diff(deciles)[[2L]] > 2 * diff(deciles)[[1L]]
  }
  ratio <- stats::IQR(new, na.rm = TRUE) / stats::IQR(old, na.rm = TRUE)
  c(names(which(c(
    "z-scored" = standard(new),
    "unlogged" = skewed(new) && ratio > 1.5,
    "logged" = skewed(old) && !skewed(new) && ratio < 0.5,
    "unscaled, where training was z-scored" = standard(old) && ratio > 1.5,
    "shifted" = ratio > 0.67 && ratio < 1.5
  ))), "centred or rescaled")[[1L]]
}

#' Give each new value the training value that has the same rank
#' @noRd
rescale_by_ranks <- function(training, x, columns) {
  if (nrow(x) < 10L) {
    abort_ogbart(c(
      "{.code rescale = \"ranks\"} needs a cohort of at least 10 rows.",
      i = "Predict the whole cohort at once, then take the rows that you want."
    ))
  }
  for (j in columns) {
    old <- sort.int(training[, j], method = "quick")
    known <- which(!is.na(x[, j]))
    # Genotypes and flags have the same few values on any platform.
    coded <- length(unique(old)) <= 5L && all(x[known, j] %in% old)
    if (length(old) == 0L || coded) next
    share <- (rank(x[known, j]) - 0.5) / length(known)
    x[known, j] <- old[ceiling(share * length(old))]
  }
  x
}
