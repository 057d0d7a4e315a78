#' The base measures of the prior, with one entry for each (group, member) pair
#'
#' @param groups Named list of column positions.
#' @param usable Whether each column can be split on.
#' @return `group`, `variable` and `q` for each membership, ordered by group,
#'   and `lambda` for each group (0 if it has no usable member).
#' @noRd
membership_weights <- function(groups, prior, variable_names, usable) {
  group <- rep.int(seq_along(groups), lengths(groups))
  variable <- as.integer(unlist(groups, use.names = FALSE))
  kept <- usable[variable]
  if (!any(kept)) {
    abort_ogbart("No predictor varies, so there is nothing to split on.")
  }
  group <- group[kept]
  variable <- variable[kept]

  # A variable counts once in all, shared equally between its groups.
  share <- 1 / tabulate(variable)[variable]
  count <- tabulate(group, length(groups))
  size <- sum_by(share, group, length(groups))

  q <- if (is.null(prior$q)) {
    share
  } else if (is.character(prior$q)) {
    rep(1, length(group))
  } else {
    match_q(prior$q, names(groups)[group], variable_names[variable],
            alone = count[group] == 1L)
  }
  lambda <- if (is.numeric(prior$lambda)) {
    match_lambda(prior$lambda, names(groups), size, count == 1L & size == 1)
  } else {
    switch(prior$lambda, size = size, equal = as.double(count > 0L))
  }
  list(
    group = group,
    variable = variable,
    q = q / sum_by(q, group, length(groups))[group],
    lambda = lambda / sum(lambda)
  )
}

#' Sum `x` within each of the values `1..n` of `index`
#' @noRd
sum_by <- function(x, index, n) {
  sums <- numeric(n)
  sums[tabulate(index, n) > 0L] <- rowsum(x, index)
  sums
}

#' The user's group weights, on the scale of `size`
#'
#' Users do not know which columns will be left as groups of their own, so those
#' keep their default weight unless named.
#' @noRd
match_lambda <- function(lambda, group_names, size, singleton) {
  weight <- unname(lambda)[match(group_names, names(lambda))]
  named <- !is.na(weight) & size > 0
  lacking <- !named & size > 0 & (!singleton | !any(named))
  if (any(lacking)) abort_unweighted("lambda", "group", group_names[lacking])
  relative <- weight[named] / max(weight[named])
  replace(size, named, relative / sum(relative) * sum(size[named]))
}

#' The user's weight for each membership, which is named by group and variable
#' @noRd
match_q <- function(q, group, variable, alone) {
  if (is.list(q)) {
    unlisted <- !alone & !group %in% names(q)
    if (any(unlisted)) abort_unweighted("q", "group", group[unlisted])
    given <- unlist(lapply(q, names), use.names = FALSE)
    key <- function(entry, name) entry + length(q) * (match(name, given) - 1)
    position <- match(
      key(match(group, names(q)), variable),
      key(rep.int(seq_along(q), lengths(q)), given)
    )
  } else {
    position <- match(variable, names(q))
  }
  weight <- as.double(unlist(q, use.names = FALSE))
  weight <- replace(weight[position] / max(weight), alone, 1)
  if (anyNA(weight)) abort_unweighted("q", "variable", variable[is.na(weight)])
  weight
}

abort_unweighted <- function(argument, kind, lacking) {
  lacking <- unique(lacking)
  abort_ogbart(c(
    "{.arg {argument}} has no weight for {length(lacking)} {kind} name{?s}.",
    i = "Missing: {.val {utils::head(lacking, 5L)}}."
  ))
}
