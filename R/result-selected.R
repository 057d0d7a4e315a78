#' Select variables or groups, with error control
#'
#' Chooses the variables or groups whose inclusion probability passes a
#' threshold. By default the threshold is calibrated on permuted data, because
#' the trees must split on something: even when nothing matters, some variable
#' can have a high probability.
#'
#' @section Methods:
#' * `"permutation"` holds the chance of selecting anything, when no predictor
#'   matters, to `rate`. The model is refitted with the rows of `X` shuffled,
#'   and the largest inclusion probability of each refit is kept. A variable or
#'   group is selected if its Monte Carlo p-value, (1 + the number of those
#'   maxima at or above its probability) / (1 + `permutations`), is at most
#'   `rate`. All but the most probable must also be above 0.5: a real effect
#'   lifts the other members of its groups, which shuffled data cannot imitate.
#'
#'   The response stays with its covariates, weights and offset, so their
#'   effects remain in the refits. The null hypothesis is that the rows of `X`
#'   are exchangeable given all of these. The refits are short runs, and the
#'   guarantee assumes that the fit is at least as precise as they are: Monte
#'   Carlo noise tends to raise a maximum. Nothing is promised about false
#'   selections when some predictors do matter.
#' * `"fdr"` takes the longest list, most probable first, in which the posterior
#'   expected fraction that is not included is at most `rate`: the Bayesian
#'   false discovery rate. Ties are taken or left together. This is a statement
#'   about the posterior, not about repeated samples.
#' * `"median"` takes everything with a probability above 0.5. It controls no
#'   error rate.
#'
#' Only `"permutation"` refits the model. Its refits are seeded from the fit, so
#' the answer is reproducible, and they follow your [future::plan()].
#'
#' @inheritParams inclusion
#' @param method `"permutation"`, `"fdr"` or `"median"`; see Methods.
#' @param rate The error rate for `"permutation"` and `"fdr"`.
#' @param permutations The number of refits for `"permutation"`. The default is
#'   59, or `1 / rate - 1` if that is more, since fewer could select nothing.
#' @param singletons At group level, whether the variables that were in no group
#'   are candidates too.
#' @param threads The most threads to use for the refits, as in [ogbart()].
#' @return A character vector of names, most probable first; it may be empty.
#'   Identical groups are judged as one, by the probability that any of them is
#'   included, and all their names are returned.
#' @examples
#' set.seed(1)
#' X <- matrix(runif(2000), 40, dimnames = list(NULL, paste0("g", 1:50)))
#' y <- 4 * X[, 1] + 3 * X[, 2] + rnorm(40, sd = 0.3)
#' groups <- list(a = 1:5, b = 4:30, c = 25:50)
#' fit <- ogbart(X, y, groups, draws = 100, chains = 2, seed = 1)
#'
#' selected(fit, permutations = 19)
#' selected(fit, "group", method = "fdr")
#' @export
selected <- function(fit, level = "variable", method = "permutation",
                     rate = 0.05, permutations = NULL, singletons = FALSE,
                     threads = NULL) {
  fit <- open_fit(fit)
  items <- reported_items(fit, level, singletons)
  check_any_group(items$listed)
  check_choice(method, c("permutation", "fdr", "median"))
  rate <- check_number(rate, 0, 1, open = TRUE)

  estimates <- item_estimates(fit, branch_table(fit), items)
  ranking <- rank_items(estimates, items)
  probability <- estimates$probability[ranking]
  passes <- switch(method,
    permutation = {
      permutations <- check_permutations(permutations, rate)
      maxima <- permuted_maxima(fit, items, permutations, threads)
      passes_permutation(probability, maxima, rate) & stands_out(probability)
    },
    fdr = passes_fdr(probability, rate),
    median = probability > 0.5
  )
  selected_names(fit, items, ranking[passes])
}

# So that 1 - 0.95 counts as a rate of 0.05.
rate_tolerance <- 1e-12
most_permutations <- 100000L

check_permutations <- function(permutations, rate) {
  fewest <- ceiling(1 / (rate + rate_tolerance)) - 1
  if (fewest > most_permutations) {
    abort_ogbart("Permutations cannot reach a {.arg rate} as low as {rate}.")
  }
  if (is.null(permutations)) permutations <- max(59, fewest)
  permutations <- check_count(permutations, max = most_permutations)
  if (permutations < fewest) {
    abort_ogbart(c(
      "{permutations} permutation{?s} can select nothing at a rate of {rate}.",
      i = "Use {.code permutations = {fewest}} or more."
    ))
  }
  permutations
}

#' The largest probability among the listed items, in each permuted refit
#' @noRd
permuted_maxima <- function(fit, items, permutations, threads) {
  candidate <- items$of_membership
  candidate[!items$listed[candidate]] <- NA_integer_
  null_maxima(fit, candidate, permutations, settle_threads(threads))
}

#' Whether each Monte Carlo p-value is at most `rate`
#'
#' The fit itself counts as one of the permutations, and ties count against it.
#' @noRd
passes_permutation <- function(probability, maxima, rate) {
  below <- findInterval(probability, sort(maxima), left.open = TRUE)
  p_value <- (1 + length(maxima) - below) / (1 + length(maxima))
  p_value <= rate + rate_tolerance
}

stands_out <- function(probability) {
  probability > 0.5 | probability == max(probability)
}

#' Whether each of the decreasing probabilities is in the longest list whose
#' Bayesian false discovery rate is at most `rate`
#' @noRd
passes_fdr <- function(probability, rate) {
  position <- seq_along(probability)
  fdr <- cumsum(1 - probability) / position
  # An item that was never included is no discovery, whatever room is left.
  can_end <- !duplicated(probability, fromLast = TRUE) & probability > 0
  position <= max(0L, which(can_end & fdr <= rate + rate_tolerance))
}

#' The names of the items `rows`; a set gives the names of all its groups
#' @noRd
selected_names <- function(fit, items, rows) {
  if (items$kind == "set") {
    rows <- order(match(fit$data$group_info$set, rows), na.last = NA)
  }
  items$info$name[rows]
}
