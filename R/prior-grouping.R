#' Match groups to variables as a fit would, but with no data
#'
#' @param variables Names, a count, or `NULL` for those that `groups` lists.
#' @return The `membership` weights, and the `names` of each level.
#' @noRd
prior_grouping <- function(groups, variables, prior) {
  check_prior(prior)
  given <- !is.null(variables)
  if (!given) variables <- listed_variables(groups)
  named <- is.character(variables)
  if (!named && length(variables) != 1L) {
    abort_ogbart(paste(
      "{.arg variables} must be the names of the predictors, such as",
      "{.code colnames(X)}, or their number."
    ))
  }
  columns <- if (named) {
    fill_names(variables, length(variables), "V")
  } else {
    fill_names(NULL, check_count(variables, max = 1000000L), "V")
  }
  labels <- distinct_labels(columns)
  listed <- read_groups(groups, columns, samples = list(named = named))
  grouping <- arrange_groups(listed, labels, listed$linear, "singleton")
  if (given) {
    audit <- new_audit(listed, grouping, labels, listed$linear, character())
    if (audit$grouped) inform_ogbart("{audit_line(audit)}", "groups")
  }

  labels <- labels[grouping$columns]
  usable <- rep(TRUE, length(labels))
  list(
    membership = membership_weights(grouping$groups, prior, labels, usable),
    names = list(variable = labels, group = names(grouping$groups))
  )
}

listed_variables <- function(groups) {
  members <- if (is.list(groups) && !is.data.frame(groups)) {
    groups[lengths(groups) > 0L]
  }
  all_are <- function(test) {
    length(members) > 0L && all(vapply(members, test, NA))
  }
  if (all_are(is.character)) {
    setdiff(unlist(members, use.names = FALSE), c(NA, ""))
  } else if (all_are(is.numeric)) {
    ceiling(max(1, unlist(members, use.names = FALSE), na.rm = TRUE))
  } else {
    abort_ogbart(c(
      "{.arg variables} is needed with this form of {.arg groups}.",
      i = "Give the names of the predictors, or their number."
    ))
  }
}
