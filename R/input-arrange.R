#' The groups as the sampler sees them
#'
#' The user's groups come first, ordered by their members, so that neither the
#' form nor the order in which they were given changes a seeded fit. Groups
#' made for the remaining columns follow.
#' @param listed From `read_groups()`; NULL if there are no groups.
#' @param fixed Columns that serve as covariates, and so leave the trees.
#' @return The `columns` left for the trees, the `groups` as positions among
#'   them, their `info`, and the `ungrouped` columns with the `rule` for them.
#' @noRd
arrange_groups <- function(listed, labels, fixed, rule) {
  if (is.null(listed)) rule <- "singleton"
  free <- setdiff(seq_along(labels), fixed)
  ungrouped <- setdiff(free, listed$column)
  columns <- if (rule == "drop") setdiff(free, ungrouped) else free
  if (length(columns) == 0L) {
    abort_ogbart("No column of {.arg X} is left for the trees.")
  }

  position <- match(listed$column, columns)
  kept <- !is.na(position)
  given <- split_by_code(
    position[kept], listed$group[kept], length(listed$names)
  )
  names(given) <- enc2utf8(as.character(listed$names))
  given <- given[lengths(given) > 0L]
  digits <- sprintf("%07d", seq_along(columns))
  keys <- vapply(given, function(j) paste(digits[j], collapse = ""), "")
  sorted <- order(
    vapply(given, `[[`, integer(1L), 1L), keys, names(given),
    method = "radix"
  )
  keys <- keys[sorted]
  added <- groups_for_rest(
    match(ungrouped, columns), labels[ungrouped], rule, listed$names
  )
  groups <- c(given[sorted], added)
  list(
    columns = columns,
    groups = groups,
    info = data.frame(
      name = names(groups),
      size = unname(lengths(groups)),
      singleton = seq_along(groups) > length(given) & rule == "singleton",
      set = c(match(keys, keys), length(given) + seq_along(added))
    ),
    ungrouped = ungrouped,
    rule = rule
  )
}

groups_for_rest <- function(positions, labels, rule, taken) {
  if (length(positions) == 0L || rule == "drop") {
    return(list())
  }
  if (rule == "pool") {
    groups <- list(positions)
    labels <- "(ungrouped)"
  } else {
    groups <- as.list(positions)
    clash <- labels %in% taken
    labels[clash] <- paste(labels[clash], "(ungrouped)")
  }
  stats::setNames(groups, unique_beside(labels, taken))
}
