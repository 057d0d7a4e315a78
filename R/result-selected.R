#' Select variables or groups, with error control
#'
#' Names the variables or groups that can be reported on their own. Correlated
#' variables share their probability, so a real signal may give no name here:
#' [credible_sets()] finds those too. When nothing is selected, a message says
#' whether there is such a set.
#'
#' @section Methods:
#' * `"credible"` takes the credible sets of one member, by the rules of
#'   [credible_sets()]. The expected share of false names is at most `rate`, and
#'   none has a probability below `1 - 2 * rate`. From pure noise it therefore
#'   selects anything with a chance of at most `rate`, if the model holds.
#' * `"permutation"` holds that last chance to `rate` whether or not the model
#'   holds, and promises nothing about false names beside true ones. The model
#'   is refitted with the rows of `X` shuffled, and the largest
#'   [evidence][inclusion] of each refit is kept. A variable or group is
#'   selected if its Monte Carlo p-value, (1 + the number of those maxima above
#'   its evidence) / (1 + `permutations`), is at most `rate`. In a tie, the fit
#'   with the higher mean log likelihood wins. All but the first name must also
#'   have a probability above 0.5: a real effect lifts the other members of its
#'   groups, which shuffled data cannot imitate.
#'
#'   The response stays with its covariates, weights and offset, so their
#'   effects remain in the refits. With random intercepts, the rows of a cluster
#'   stay together, and clusters of one size trade places. The null hypothesis
#'   is that the rows of `X` are exchangeable given all of these. The refits are
#'   short runs, and the guarantee assumes that the fit is at least as precise
#'   as they are: Monte Carlo noise tends to raise a maximum.
#' * `"fdr"` takes the longest list, most probable first, in which the posterior
#'   expected fraction that is not included is at most `rate`. Ties are taken or
#'   left together. Unlike `"credible"`, it lets many sure names carry a
#'   doubtful one, and takes no account of the prior.
#' * `"median"` takes everything with a probability above 0.5. It controls no
#'   error rate.
#'
#' Only `"permutation"` refits the model. Its refits are seeded from the fit, so
#' the answer is reproducible, and they follow your [future::plan()].
#'
#' @inheritParams credible_sets
#' @param method `"credible"`, `"permutation"`, `"fdr"` or `"median"`; see
#'   Methods. The default is `"credible"`, unless `permutations` is given.
#' @param rate The error rate, for all methods but `"median"`.
#' @param permutations The number of refits for `"permutation"`. The default is
#'   59, or `1 / rate - 1` if that is more, since fewer could select nothing.
#' @param threads The most threads to use for the refits, as in [ogbart()].
#' @return A character vector of names, the strongest first; it may be empty.
#'   Columns that share a name are judged as one, and that name is returned.
#'   Identical groups are judged as one, and all their names are returned.
#'
#'   With `"permutation"` it has two attributes: `p_value`, for the selected and
#'   at least the ten leading names, and `threshold`, the evidence to beat.
#' @examples
#' set.seed(1)
#' X <- matrix(runif(2000), 40, dimnames = list(NULL, paste0("g", 1:50)))
#' y <- 4 * X[, 1] + 3 * X[, 2] + rnorm(40, sd = 0.3)
#' groups <- list(a = 1:5, b = 4:30, c = 25:50)
#' fit <- ogbart(X, y, groups, draws = 100, chains = 2, seed = 1)
#'
#' selected(fit)
#' selected(fit, "group")
#' selected(fit, permutations = 19)
#' @export
selected <- function(fit, level = "variable", method = NULL, rate = 0.05,
                     permutations = NULL, singletons = FALSE, threads = NULL) {
  fit <- sparse_fit(open_fit(fit))
  items <- finding_items(fit, level, singletons)
  check_any_group(items$listed)
  method <- method %||% if (is.null(permutations)) "credible" else "permutation"
  check_choice(method, c("credible", "permutation", "fdr", "median"))
  rate <- check_number(rate, 0, 1, open = TRUE)
  threads <- settle_threads(threads)

  branches <- branch_table(fit)
  chosen <- if (method == "permutation") {
    permutations <- check_permutations(permutations, rate)
    permutation_selection(fit, branches, items, rate, permutations, threads)
  } else {
    rows <- passing_items(fit, branches, items, method, rate)
    items$info$name[named_rows(items, rows)]
  }
  if (length(chosen) == 0L) point_to_sets(fit, branches, items, level)
  chosen
}

# So that 1 - 0.95 counts as a rate of 0.05.
RATE_TOLERANCE <- 1e-12

#' The rows of the items that pass, most probable first
#' @noRd
passing_items <- function(fit, branches, items, method, rate) {
  if (method == "credible") {
    pool <- credible_pool(fit, branches, items)
    return(pool$rows[sort(unlist(search_sets(pool, rate, max_size = 1L)))])
  }
  estimates <- item_estimates(fit, branches, items)
  rows <- rank_items(estimates, items)
  probability <- estimates$probability[rows]
  rows[switch(method,
    fdr = passes_fdr(probability, rate),
    median = probability > 0.5
  )]
}

#' Whether each of the decreasing probabilities is in the longest list whose
#' Bayesian false discovery rate is at most `rate`
#' @noRd
passes_fdr <- function(probability, rate) {
  position <- seq_along(probability)
  fdr <- cumsum(1 - probability) / position
  # An item that was never included is no discovery, whatever room is left.
  can_end <- !duplicated(probability, fromLast = TRUE) & probability > 0
  position <= max(0L, which(can_end & fdr <= rate + RATE_TOLERANCE))
}

#' Say that nothing was selected, and whether there is a credible set
#' @noRd
point_to_sets <- function(fit, branches, items, level) {
  sets <- credible_table(fit, branches, items)
  inform_ogbart(
    if (nrow(sets) == 0L) {
      "No {level} is selected, and there is no credible set either."
    } else {
      c(
        "No {level} is selected on its own.",
        i = paste(
          "{.fn credible_sets} finds {nrow(sets)} set{?s} at this level,",
          "starting with {list_few(sets$members[[1L]], 3L)}."
        )
      )
    },
    "selected"
  )
}
