# Results count branches by "item": a variable, a gene (the variables that share
# a name), a group, or a set of identical groups. A branch stores its
# membership, which fixes all four.

#' The items of one kind: "variable", "gene", "group" or "set"
#'
#' @return A list: `kind`; `info`, a data frame with a row for each variable or
#'   group; and the row that stands for each row (`item`) and for each
#'   membership (`of_membership`). A gene or set has the row of its first
#'   variable or group, and its other rows are not `listed`.
#' @noRd
fit_items <- function(fit, kind) {
  variables <- fit$data$variables
  groups <- fit$data$group_info
  of_variables <- kind %in% c("variable", "gene")
  info <- if (of_variables) {
    data.frame(name = if (kind == "gene") variables$column else variables$name)
  } else {
    data.frame(
      name = groups$name,
      size = groups$size,
      singleton = groups$singleton,
      set = groups$name[groups$set],
      copies = tabulate(groups$set, nrow(groups))[groups$set]
    )
  }
  own <- seq_len(nrow(info))
  item <- switch(kind,
    gene = match(info$name, info$name),
    set = groups$set,
    own
  )
  owner <- fit$membership[[if (of_variables) "variable" else "group"]]
  list(
    kind = kind, info = info, item = item, of_membership = item[owner],
    listed = item == own
  )
}

check_level <- function(level) {
  check_choice(level, c("variable", "group"))
}

#' The items that summaries, plots and selection show at a level
#'
#' Identical groups count as one, and singletons are listed only on request.
#' @noRd
reported_items <- function(fit, level, singletons = FALSE) {
  check_flag(singletons)
  if (check_level(level) == "variable") {
    return(fit_items(fit, "variable"))
  }
  items <- fit_items(fit, "set")
  items$listed <- items$listed & (singletons | !items$info$singleton)
  items
}

#' The items that can be findings: there the probes of a gene count as one too
#' @noRd
finding_items <- function(fit, level, singletons = FALSE) {
  items <- reported_items(fit, level, singletons)
  if (items$kind == "variable") fit_items(fit, "gene") else items
}

#' The rows whose names report the items `rows`: for a set, all of its groups
#' @noRd
named_rows <- function(items, rows) {
  if (items$kind != "set") {
    return(rows)
  }
  order(match(items$item, rows), na.last = NA)
}

#' Stop if leaving out the singletons left no group
#' @noRd
check_any_group <- function(kept) {
  if (!any(kept)) {
    abort_ogbart(c(
      "There are no groups here other than single ungrouped variables.",
      i = "Fit with {.arg groups}, or use {.code singletons = TRUE}."
    ))
  }
}

#' Inclusion probability, its error and the mean count of items `1..n_items`,
#' from the `draw` and `item` of each occurrence
#' @noRd
occurrence_estimates <- function(fit, draw, item, n_items) {
  estimates <- inclusion_estimates(fit, draw, item, n_items)
  estimates$splits <- tabulate(item, n_items) / n_draws(fit)
  estimates
}

item_estimates <- function(fit, branches, items) {
  item <- items$of_membership[branches$membership]
  occurrence_estimates(fit, branches$draw, item, nrow(items$info))
}

#' Rows of the listed items, in decreasing order of the estimate `by`
#'
#' Split counts order the items that are in every draw.
#' @noRd
rank_items <- function(estimates, items, by = "probability") {
  ranking <- order(-estimates[[by]], -estimates$splits)
  ranking[items$listed[ranking]]
}

#' For each of the items `rows`, a draws x chains matrix: 1 where it is included
#' @noRd
item_indicators <- function(fit, branches, items, rows) {
  position <- match(items$of_membership, rows)[branches$membership]
  lapply(split_by_code(branches$draw, position, length(rows)), function(draw) {
    included <- matrix(0, fit$run$draws, fit$run$chains)
    included[draw] <- 1
    included
  })
}

#' Mark the labels that stand for several identical groups
#' @noRd
mark_copies <- function(labels, copies) {
  several <- which(copies > 1L)
  labels[several] <- paste0(
    labels[several], " (+", copies[several] - 1L, " identical)"
  )
  labels
}

#' Give a table of results its class, and number its rows afresh
#' @noRd
new_result <- function(table, class = NULL) {
  rownames(table) <- NULL
  class(table) <- c(class, "data.frame")
  table
}
