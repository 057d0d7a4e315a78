#' Posterior inclusion probabilities
#'
#' A variable or group is *included* in a posterior draw if some branch of some
#' tree uses it. `inclusion()` gives the probability of that for each one, and
#' `joint_inclusion()` the probability that at least one of several is included.
#'
#' Read each probability beside its `prior`: the default weights favour large
#' groups, and with few variables many are included by chance. `evidence` makes
#' that comparison. It is the log Bayes factor, the log of the posterior odds
#' over the prior odds, after adding 0.02 to each probability and to its
#' complement. That is the Monte Carlo error of a default run, so a few chance
#' draws of a tiny group count for little. It is 0 if the response changed
#' nothing, 1.1 for odds three times higher, and at most 7.9.
#'
#' Correlated variables and overlapping groups compete, so each can be
#' improbable while one of them is all but certain. [credible_sets()] finds such
#' sets, and `joint_inclusion()` gives the probability of one that you name.
#'
#' @param fit A fit from [ogbart()].
#' @param level `"variable"` or `"group"`.
#' @return `inclusion()` returns a data frame with a
#'   [plot method][plot.ogbart_inclusion] and one row per variable or group,
#'   most probable first:
#'
#'   * `name`
#'   * `probability`, and `mcse`, its Monte Carlo standard error.
#'   * `prior`: the same probability before seeing the response.
#'   * `evidence`: how far the response moved it; see Details.
#'   * `splits`: the mean number of branches in a draw that use it.
#'   * `rhat`, `ess`: [posterior::rhat_basic()] and [posterior::ess_basic()] of
#'     its inclusion indicator. They are computed for the first 50 rows, and are
#'     `NA` where the indicator never changes.
#'   * `class`, for a multiclass response: the class that it marks, which is the
#'     one whose link it moves most, up or down.
#'
#'   If some columns of `X` share a name, variables also have `gene`, that name,
#'   and `gene_probability`, `gene_mcse` and `gene_prior`: the figures for "any
#'   column of the gene is included".
#'
#'   Groups also have:
#'
#'   * `size`: the number of member variables.
#'   * `singleton`: whether it is just a variable that was in no group.
#'   * `set`, `copies`: the name of the first group with exactly these members,
#'     and the number of such groups.
#'   * `set_probability`, `set_mcse`, `set_prior`: the figures for "any group of
#'     the set is included". Identical groups share their splits, so summaries,
#'     plots and selection use these.
#'
#'   `joint_inclusion()` returns one probability or, with `mcse = TRUE`, a
#'   vector with the elements `probability` and `mcse`.
#' @seealso [attribution()], [interactions()], [split_probabilities()]
#' @examples
#' set.seed(1)
#' X <- matrix(runif(600), 60, dimnames = list(NULL, paste0("g", 1:10)))
#' y <- 4 * X[, 1] + 3 * X[, 2] + rnorm(60, sd = 0.3)
#' groups <- list(a = 1:3, b = 2:6, c = 6:10)
#' fit <- ogbart(X, y, groups, draws = 100, chains = 2, seed = 1)
#'
#' head(inclusion(fit))
#' inclusion(fit, "group")
#' joint_inclusion(fit, c("b", "c"), "group")
#' @export
inclusion <- function(fit, level = "variable") {
  fit <- sparse_fit(open_fit(fit))
  items <- fit_items(fit, check_level(level))
  branches <- branch_table(fit)
  estimates <- item_estimates(fit, branches, items)
  estimates$prior <- item_priors(fit, items)
  if (level == "group") {
    items$info <- cbind(items$info, pooled_columns(fit, branches, "set"))
  } else if (anyDuplicated(fit$data$variables$column)) {
    items$info <- cbind(
      items$info,
      gene = fit$data$variables$column, pooled_columns(fit, branches, "gene")
    )
  }
  rows <- rank_items(estimates, items)
  table <- inclusion_table(fit, branches, items, estimates, rows)
  new_result(table, "ogbart_inclusion")
}

#' @rdname inclusion
#' @param names Names of variables or groups. A name that several columns of `X`
#'   share stands for all of them.
#' @param mcse Whether to return the Monte Carlo standard error too.
#' @export
joint_inclusion <- function(fit, names, level = "variable", mcse = FALSE) {
  fit <- sparse_fit(open_fit(fit))
  check_flag(mcse)
  items <- fit_items(fit, check_level(level))
  wanted <- named_items(fit, items, names)[items$of_membership]
  branches <- branch_table(fit)
  draw <- branches$draw[wanted[branches$membership]]
  estimate <- inclusion_estimates(fit, draw, rep(1L, length(draw)), 1L)
  if (mcse) unlist(estimate[c("probability", "mcse")]) else estimate$probability
}

#' Which items have one of these names; every name must be known
#' @noRd
named_items <- function(fit, items, names) {
  if (is.factor(names)) names <- as.character(names)
  if (!is.character(names) || length(names) == 0L || anyNA(names)) {
    abort_ogbart("{.arg names} must be one or more names, with none missing.")
  }
  labels <- items$info$name
  given <- if (items$kind == "variable") fit$data$variables$column else labels
  unknown <- setdiff(names, c(labels, given))
  if (length(unknown) > 0L) {
    abort_ogbart(c(
      "The fit has no {items$kind} named {.or {.val {unknown}}}.",
      i = "{.arg level} says whether the names are of variables or of groups."
    ))
  }
  labels %in% names | given %in% names
}

#' The log Bayes factor, moderated so that Monte Carlo noise cannot inflate it
#' @noRd
evidence_of <- function(probability, prior) {
  log_odds <- function(p) log((p + TARGET_ERROR) / (1 - p + TARGET_ERROR))
  log_odds(probability) - log_odds(prior)
}

item_priors <- function(fit, items, rows = TRUE) {
  prior_inclusion(
    fit$membership, fit$prior, nrow(fit$data$variables),
    level = if (items$kind %in% c("group", "set")) "group" else "variable",
    sets = items$item, rows = rows, forests = n_links(fit)
  )
}

#' For each group or variable, the figures of its "set" or "gene"
#' @noRd
pooled_columns <- function(fit, branches, kind) {
  items <- fit_items(fit, kind)
  estimates <- item_estimates(fit, branches, items)
  columns <- c(
    lapply(estimates[c("probability", "mcse")], `[`, items$item),
    list(prior = item_priors(fit, items))
  )
  list2DF(stats::setNames(columns, paste0(kind, "_", names(columns))))
}

#' The items `rows`, with diagnostics for the first `diagnosed`
#'
#' Each diagnostic reads every draw, so thousands of them would take minutes.
#' @noRd
inclusion_table <- function(fit, branches, items, estimates, rows,
                            diagnosed = 50L) {
  table <- cbind(
    items$info["name"], estimates[c("probability", "mcse", "prior")],
    evidence = evidence_of(estimates$probability, estimates$prior),
    splits = estimates$splits, rhat = NA_real_, ess = NA_real_, items$info[-1L]
  )[rows, ]
  item <- match(items$of_membership, rows)[branches$membership]
  table$class <- marked_classes(fit, branches, item, length(rows))
  leading <- utils::head(rows, diagnosed)
  indicators <- item_indicators(fit, branches, items, leading)
  # Rank normalising would only rescale an indicator: the basic forms suffice.
  table$rhat[seq_along(leading)] <- diagnose(indicators, posterior::rhat_basic)
  table$ess[seq_along(leading)] <- diagnose(indicators, posterior::ess_basic)
  new_result(table)
}
