#' Turn a list of member vectors into pairs of `group` and `column`
#' @noRd
match_groups <- function(groups, columns) {
  check_encoding(names(groups), "groups")
  names <- distinct_labels(fill_names(names(groups), length(groups), "group"))
  certain <- isTRUE(attr(groups, "positions"))
  groups <- plain_columns(unclass(groups))
  groups <- Map(group_members, groups, names, length(columns))
  if (!certain) groups <- settle_numbers(groups, columns)
  group <- rep(seq_along(groups), lengths(groups))
  by_name <- vapply(groups, is.character, NA, USE.NAMES = FALSE)

  positions <- as.double(unlist(groups[!by_name], use.names = FALSE))
  position_group <- group[!by_name[group]]
  bad <- !positions %in% seq_along(columns)
  if (any(bad)) {
    abort_ogbart(c(
      "Positions in {.arg groups} must be whole, from 1 to {length(columns)}.",
      x = "{list_few(names[position_group[bad][1]])} has {positions[bad][1]}.",
      i = "If these are identifiers, such as Entrez ids, pass them as text."
    ))
  }

  members <- as.character(unlist(groups[by_name], use.names = FALSE))
  distinct <- setdiff(members, c(NA, ""))
  found <- match_names(distinct, columns)
  member <- match(members, distinct)
  member_group <- group[by_name[group]]
  # Columns that share a name all join that name's groups.
  hits <- namesakes(columns)[found$column[member]]

  pairs <- distinct_pairs(
    c(position_group, rep(member_group, lengths(hits))),
    c(positions, unlist(hits))
  )
  listed <- distinct_pairs(
    c(position_group, member_group), c(positions, member)
  )
  list(
    names = names,
    group = pairs$group,
    column = pairs$item,
    n_listed = tabulate(listed$group, length(groups)),
    n_members = length(distinct) + length(unique(positions)),
    absent = distinct[is.na(found$column) & !found$ambiguous],
    ambiguous = distinct[found$ambiguous],
    inexact = data.frame(
      member = distinct[found$inexact],
      column = columns[found$column[found$inexact]]
    )
  )
}

#' One group's members as names or as positions
#' @noRd
group_members <- function(members, name, n_columns) {
  if (is.character(members) || is.numeric(members)) {
    members
  } else if (is.factor(members) || all(is.na(members))) {
    as.character(members)
  } else if (is.logical(members) && length(members) == n_columns) {
    which(members)
  } else {
    abort_ogbart("Group {list_few(name)} must hold column names or positions.")
  }
}

#' Complete pairs, each once, sorted by group and then item
#' @noRd
distinct_pairs <- function(group, item) {
  item <- as.integer(item)
  sorted <- order(group, item, na.last = NA, method = "radix")
  group <- group[sorted]
  item <- item[sorted]
  fresh <- diff(c(0L, group)) != 0L | diff(c(0L, item)) != 0L
  list(group = group[fresh], item = item[fresh])
}

#' Numbers that name columns and cannot all be positions are identifiers; if
#' they could be either, stop
#' @noRd
settle_numbers <- function(groups, columns) {
  numeric <- vapply(groups, is.numeric, NA)
  numbers <- unlist(groups[numeric], use.names = FALSE)
  numbered <- grep("^X?[0-9]+$", columns)
  ids <- as.double(sub("X", "", columns[numbered], fixed = TRUE))
  # data.frame() makes up the names X1, X2, ..., which identify nothing.
  made_up <- identical(columns[numbered], sprintf("X%d", seq_along(numbered)))
  clash <- ids[ids != numbered & ids %in% numbers]
  if (length(clash) == 0L || made_up) {
    return(groups)
  }
  if (all(numbers <= length(columns), na.rm = TRUE)) {
    abort_ogbart(c(
      "The numbers in {.arg groups} could be positions or identifiers.",
      x = "Columns are named after some of them: {list_few(clash)}.",
      i = paste(
        "Give the members as text: {.code as.character(id)} for identifiers,",
        "or {.code colnames(X)[j]} for positions."
      )
    ))
  }
  replace(groups, numeric, lapply(groups[numeric], id_text))
}

#' For each of the distinct `members`, the first column that it names
#'
#' Exact names match first. The rest go through ever looser spellings, and stop
#' at the first that fits any column: a match if it fits one, else ambiguous.
#' @noRd
match_names <- function(members, columns) {
  check_encoding(members, "groups")
  column <- match(members, columns)
  exact <- !is.na(column)
  ambiguous <- logical(length(members))
  distinct <- which(!duplicated(columns))
  for (spelling in loose_spellings()) {
    open <- which(is.na(column) & !ambiguous)
    if (length(open) == 0L) break
    sources <- trim_spaces(members[open])
    keys <- spelling$member(sources)
    targets <- spelling$column(trim_spaces(columns[distinct]))
    hit <- match(keys, targets)
    # Two genes, such as "A-B" and "A/B", can be damaged into one name.
    rivals <- keys[!duplicated(tolower(sources))]
    shared <- c(targets[duplicated(targets)], rivals[duplicated(rivals)])
    # Case can tell genes apart: Reactome lists HIV's "tat" beside "TAT".
    claimed <- spelling$folds & distinct[hit] %in% column[exact]
    ambiguous[open] <- !is.na(hit) & (keys %in% shared | claimed)
    column[open] <- replace(distinct[hit], ambiguous[open], NA)
  }
  list(
    column = column, inexact = !exact & !is.na(column), ambiguous = ambiguous
  )
}

#' `make.names()` is what `read.csv()` does to a header, on either side
#' @noRd
loose_spellings <- function() {
  both <- function(x) tolower(make.names(x))
  unversioned <- function(x) sub("^(ENS[A-Z]*[0-9]+)[.][0-9]+$", "\\1", x)
  list(
    list(member = identity, column = identity, folds = FALSE),
    list(member = unversioned, column = unversioned, folds = FALSE),
    list(member = make.names, column = identity, folds = FALSE),
    list(member = identity, column = make.names, folds = FALSE),
    list(member = tolower, column = tolower, folds = TRUE),
    list(member = both, column = tolower, folds = TRUE),
    list(member = tolower, column = both, folds = TRUE)
  )
}

abort_no_match <- function(listed, columns, samples) {
  members <- c(listed$absent, listed$ambiguous)
  if (length(members) == 0L) abort_ogbart("{.arg groups} has no members.")
  abort_ogbart(c(
    "No member of {.arg groups} matches a column of {.arg X}.",
    x = "{.arg groups} names {list_few(members)}.",
    x = if (samples$named) "{.arg X} has {list_few(columns)}.",
    i = if (any(members %in% samples$names)) {
      "They match its row names, so X is transposed: samples go in rows."
    } else if (!samples$named) {
      "X has no column names. Add them, or give positions as numbers."
    } else if (any(listed$names %in% columns)) {
      "The names of the groups match instead: is `groups` transposed?"
    } else if (length(listed$ambiguous) > 0L) {
      "Some fit several columns but for case or punctuation: spell them out."
    } else {
      "Both need one species and kind of id: symbol, Entrez, Ensembl or probe."
    }
  ))
}
