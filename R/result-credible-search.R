# What the search for credible sets is given. The search itself is in Rust.

LEAST_PURITY <- 0.5
LARGEST_SET <- 100L

# A member must add this share of the draws. Less would be Monte Carlo noise.
LEAST_GAIN <- 0.002

# Items this alike are near copies. They are looked for among the leading few.
COPY_LIKENESS <- 0.99
MOST_COPIES <- 200L

# These bound the work on likeness, whatever the size of X.
LARGEST_POOL <- 1000L
PROFILE_LENGTH <- 2000L

#' The items that are probable enough to be in a set, most probable first
#'
#' @return Their `rows` among the items, `probability`, `prior` and `profiles`;
#'   the number of `draws`; and each `draw` with each `item` that it includes,
#'   as a position in `rows`.
#' @noRd
credible_pool <- function(fit, branches, items) {
  estimates <- item_estimates(fit, branches, items)
  rows <- utils::head(rank_items(estimates, items), LARGEST_POOL)
  rows <- rows[estimates$probability[rows] >= LEAST_GAIN]
  item <- match(items$of_membership, rows)[branches$membership]
  profile <- if (items$kind == "gene") gene_profiles else group_profiles
  profiles <- unit_columns(profile(fit, branches, items, rows))
  counted <- counted_branches(branches$draw, item, profiles)
  list(
    rows = rows,
    probability = estimates$probability[rows],
    prior = item_priors(fit, items, rows),
    profiles = profiles,
    draws = n_draws(fit), draw = branches$draw[counted], item = item[counted]
  )
}

#' One branch, at random, for each item of each draw; near copies get one in all
#'
#' The branches that draw one effect can spread over near copies. Each copy is
#' then often included, although only one of them need matter.
#' @noRd
counted_branches <- function(draw, item, profiles) {
  original <- seq_len(ncol(profiles))
  leading <- utils::head(original, MOST_COPIES)
  copies <- abs(crossprod(profiles[, leading, drop = FALSE])) >= COPY_LIKENESS
  diag(copies) <- TRUE
  original[leading] <- max.col(copies, "first")
  order <- with_fixed_seed(1L, sample.int(length(draw)))
  order[first_in_draw(draw[order], original[item[order]], length(original))]
}

#' The credible sets, each as increasing positions in the pool
#' @noRd
search_sets <- function(pool, rate, max_size = LARGEST_SET) {
  holder <- call_rust(
    "credible_sets",
    draw = pool$draw, item = pool$item, draws = pool$draws, prior = pool$prior,
    profiles = pool$profiles, rate = rate, purity = LEAST_PURITY,
    max_size = max_size, min_gain = LEAST_GAIN
  )
  unname(split(which(holder > 0), holder[holder > 0]))
}

#' The centred ranks of each gene's most probable column; 0 where missing
#' @noRd
gene_profiles <- function(fit, branches, items, genes) {
  columns <- ranked_columns(fit, branches)
  columns <- columns[match(genes, items$item[columns])]
  n <- nrow(fit$data$x)
  rows <- round(seq(1, n, length.out = min(n, PROFILE_LENGTH)))
  vapply(columns, function(column) {
    ranks <- rank(fit$data$x[rows, column], na.last = "keep")
    replace(ranks - mean(ranks, na.rm = TRUE), is.na(ranks), 0)
  }, numeric(length(rows)))
}

#' For each group, the probability of each leading variable that it holds
#'
#' Groups then count as alike if they share what matters, however much else
#' they hold.
#' @noRd
group_profiles <- function(fit, branches, items, groups) {
  variables <- fit_items(fit, "variable")
  estimates <- item_estimates(fit, branches, variables)
  leading <- utils::head(rank_items(estimates, variables), PROFILE_LENGTH)
  cells <- cbind(
    match(fit$membership$variable, leading), match(items$of_membership, groups)
  )
  cells <- cells[stats::complete.cases(cells), , drop = FALSE]
  profiles <- matrix(0, length(leading), length(groups))
  profiles[cells] <- estimates$probability[leading[cells[, 1L]]]
  profiles
}

#' Scale each column to length 1, unless it is all 0
#' @noRd
unit_columns <- function(x) {
  norm <- sqrt(colSums(x^2))
  x / rep(replace(norm, norm == 0, 1), each = nrow(x))
}

#' The columns of X, most probable first
#' @noRd
ranked_columns <- function(fit, branches) {
  variables <- fit_items(fit, "variable")
  rank_items(item_estimates(fit, branches, variables), variables)
}
