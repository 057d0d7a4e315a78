#' A fit with no data or draws, whose groups are matched as any fit's are
#' @param variables Names, a count, or `NULL` for those that `groups` lists.
#' @noRd
prior_fit <- function(groups, variables, prior) {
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
  p <- if (named) length(variables) else check_count(variables, max = 1000000L)
  x <- matrix(rep(c(0, 1), p), 2L, dimnames = list(NULL, if (named) variables))
  # The report on how the groups matched says nothing if they chose the columns.
  data <- (if (given) identity else suppressMessages)(
    prepare_data(x, 0:1, groups, "gaussian")
  )
  new_fit(data, prior, run_control(chains = 1L, seed = 1L))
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
