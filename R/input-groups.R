#' Read any form of `groups` and match it to the columns
#'
#' Each form becomes a list of member vectors. The result has the groups'
#' `names`, their memberships as the pairs `group` and `column`, the `linear`
#' columns that had label 0, and what the audit needs.
#' @noRd
read_groups <- function(groups, columns, samples) {
  if (is.null(groups)) {
    return(NULL)
  }
  groups <- plain_values(groups)
  if (is_gmt_path(groups, columns)) groups <- read_gmt(groups)
  linear <- integer()
  if (length(dim(groups)) == 2L) {
    groups <- groups_from_table(groups, columns, samples$named)
  } else if (is.atomic(groups)) {
    groups <- groups_from_labels(groups, columns)
    zero <- groups[["0"]]
    linear <- if (is.character(zero)) which(columns %in% zero) else zero
    groups[["0"]] <- NULL
  } else {
    groups <- groups_from_list(groups)
  }
  listed <- match_groups(groups, columns)
  if (length(listed$column) == 0L) abort_no_match(listed, columns, samples)
  c(listed, list(linear = as.integer(linear)))
}

groups_from_list <- function(groups) {
  if (inherits(groups, "GeneSetCollection")) {
    return(GSEABase::geneIds(groups))
  }
  is_list <- is.list(groups) || inherits(groups, "List")
  if (!is_list || inherits(groups, "igraph")) {
    abort_ogbart(c(
      "{.arg groups} cannot be {.cls {class(groups)}}.",
      i = "Give a list of column names or positions, one element a group.",
      i = "For a network, {.fn network_groups} makes one."
    ))
  }
  as.list(groups)
}

is_gmt_path <- function(groups, columns) {
  rlang::is_string(groups) && !identical(names(groups) %in% columns, TRUE) &&
    (length(columns) > 1L || grepl("[.]gmt", groups, ignore.case = TRUE))
}

#' Positions that come from the form of `groups`, so cannot be identifiers
#' @noRd
certain_positions <- function(groups) {
  structure(groups, positions = TRUE)
}

groups_from_labels <- function(labels, columns) {
  if (any(names(labels) %in% columns) && !identical(names(labels), columns)) {
    return(split_pairs(names(labels), labels))
  }
  if (length(labels) != length(columns)) {
    abort_ogbart(c(
      "There are {length(labels)} label{?s} for {length(columns)} column{?s}.",
      i = "{.arg groups} needs one label a column, or one list element a group."
    ))
  }
  certain_positions(split_pairs(seq_along(columns), labels))
}

groups_from_table <- function(table, columns, named) {
  if (is.character(table) || inherits(table, "DataFrame")) {
    table <- as.data.frame(table)
  }
  if (!is.data.frame(table)) {
    return(groups_from_incidence(table, columns, named))
  }
  ids <- names(table) %in% MSIGDBR_IDS
  if ("gs_name" %in% names(table) && any(ids)) {
    ids <- lapply(as.list(table)[ids], id_text)
    best <- which.max(vapply(ids, count_matches, numeric(1L), columns))
    return(split_pairs(ids[[best]], table[["gs_name"]]))
  }
  if (all(vapply(table, function(x) all(x %in% 0:1), NA))) {
    return(groups_from_incidence(as.matrix(table), columns, named))
  }
  groups_from_pairs(table, columns)
}

groups_from_incidence <- function(table, columns, named) {
  cells <- nonzero_cells(table)
  if (anyNA(table) || any(table[cells] != 1)) {
    abort_ogbart(c(
      "An incidence matrix in {.arg groups} may hold only 0 and 1.",
      i = "Pass pairs of group and member as a data frame."
    ))
  }
  members <- colnames(table)
  by_name <- named && !is.null(members) && !identical(members, columns) &&
    (nrow(table) != length(columns) || count_matches(members, columns) > 0L)
  if (!by_name && ncol(table) != length(columns)) {
    abort_ogbart(c(
      "{.arg groups} has {ncol(table)} column{?s}, not {length(columns)}.",
      i = "It needs groups in rows and variables in columns. Is it transposed?"
    ))
  }
  if (!by_name) members <- seq_along(columns)
  groups <- split_by_code(members[cells[, 2L]], cells[, 1L], nrow(table))
  certain_positions(stats::setNames(groups, rownames(table)))
}

#' Their rows and columns; a sparse matrix stays sparse
#' @noRd
nonzero_cells <- function(table) {
  locate <- if (inherits(table, "Matrix")) Matrix::which else which
  locate(table != 0, arr.ind = TRUE)
}

MSIGDBR_IDS <- c("gene_symbol", "entrez_gene", "ncbi_gene", "ensembl_gene")

#' `as.character()` would write the identifier 100000 as "1e+05"
#' @noRd
id_text <- function(ids) {
  if (!is.numeric(ids)) {
    return(as.character(ids))
  }
  replace(sprintf("%.0f", as.double(ids)), is.na(ids), NA)
}

groups_from_pairs <- function(table, columns) {
  by_column <- "If each column is a gene set, pass {.code as.list(groups)}."
  if (length(table) != 2L) {
    abort_ogbart(c(
      "A data frame of {.arg groups} needs two columns: group and member.",
      x = "It has {length(table)}: {list_few(names(table))}.",
      i = by_column
    ))
  }
  table <- as.list(table)
  nested <- vapply(table, is.list, NA)
  if (sum(nested) == 1L) {
    return(stats::setNames(table[nested][[1L]], table[!nested][[1L]]))
  }
  entrez <- grepl("entrez|ncbi", names(table), ignore.case = TRUE)
  table[entrez] <- lapply(table[entrez], id_text)
  # The members are the column that names more variables, or else the only one
  # that can hold positions, or else the second.
  score <- vapply(table, function(x) {
    if (is.numeric(x)) 0.5 else count_matches(as.character(x), columns)
  }, numeric(1L))
  member <- if (score[[1L]] > score[[2L]]) 1L else 2L
  group <- table[[3L - member]]
  # Sets may be named after genes, as regulons are, but then their names repeat.
  given <- group[!is.na(group) & group != ""]
  if (all(score > 0) && length(given) > 1L && mean(duplicated(given)) < 0.2) {
    abort_ogbart(c(
      "Both columns of {.arg groups} list genes, and neither repeats a name.",
      i = by_column
    ))
  }
  split_pairs(table[[member]], group)
}

count_matches <- function(ids, columns) {
  sum(!is.na(match_names(setdiff(ids, NA), columns)$column))
}

split_pairs <- function(member, group) {
  names <- setdiff(as.character(group[!is.na(group)]), "")
  group <- factor(group, names)
  split(as.vector(member)[!is.na(member)], group[!is.na(member)])
}
