#' Groups from a gene network
#'
#' Makes a group of each gene and its neighbours, so that a gene that matters
#' lends evidence to the genes next to it.
#'
#' A hub lies in many groups, yet the default weights of [ogbart_prior()] give
#' it the same expected share of the splits as any other gene.
#' `lambda = "equal"` or `q = "equal"` would favour hubs.
#'
#' The direction and weight of an edge play no part, so keep only the edges that
#' you believe. Genes that the data lack can stay: they link their neighbours.
#'
#' @param edges The network:
#'   * a data frame or matrix with an edge in each row, whose ends are the
#'     columns `from` and `to`, or else the first two;
#'   * a square adjacency matrix, dense or sparse, with zero for no edge;
#'   * an igraph.
#'
#'   Genes that are numbers, or have no names, are read as numbers in `groups`
#'   are: as positions of columns, unless they can only be identifiers.
#' @return A list with a group for each gene, named after it, to pass as
#'   `groups` to [ogbart()]. The gene comes first in its group.
#' @seealso [read_gmt()], [group_audit()]
#' @examples
#' edges <- data.frame(
#'   from = c("TP53", "TP53", "TP53", "BAX"),
#'   to = c("MDM2", "CDKN1A", "BAX", "BCL2")
#' )
#' network_groups(edges)
#' @export
network_groups <- function(edges) {
  network <- read_network(plain_values(edges))
  genes <- network$genes
  names <- check_encoding(id_text(genes), "edges")
  pairs <- distinct_pairs(
    c(network$from, network$to), c(network$to, network$from)
  )
  other <- pairs$group != pairs$item
  if (!any(other)) abort_ogbart("{.arg edges} has no edge between two genes.")
  itself <- seq_along(genes)
  groups <- split_by_code(
    genes[c(itself, pairs$item[other])], c(itself, pairs$group[other]),
    length(genes)
  )
  stats::setNames(groups, names)
}

#' The `genes`, and each edge's ends `from` and `to` as positions among them
#' @noRd
read_network <- function(edges) {
  if (inherits(edges, "igraph")) {
    rlang::check_installed("igraph")
    ends <- igraph::as_edgelist(edges, names = FALSE)
    genes <- igraph::vertex_attr(edges, "name")
    return(list(
      genes = genes %||% seq_len(igraph::vcount(edges)),
      from = ends[, 1L], to = ends[, 2L]
    ))
  }
  if (length(dim(edges)) != 2L || ncol(edges) < 2L) {
    abort_ogbart(
      "{.arg edges} must be a table of edges, an adjacency matrix or an igraph."
    )
  }
  if (is_adjacency(edges)) read_adjacency(edges) else read_edge_list(edges)
}

#' A small edge list can be square too, but it has no gene numbered zero
#' @noRd
is_adjacency <- function(edges) {
  if (nrow(edges) != ncol(edges)) {
    return(inherits(edges, "Matrix"))
  }
  if (inherits(edges, "Matrix")) {
    return(TRUE)
  }
  values <- as.matrix(edges)
  !is.character(values) && (ncol(edges) > 3L || any(values %in% 0))
}

read_adjacency <- function(edges) {
  if (is.data.frame(edges)) edges <- as.matrix(edges)
  genes <- rownames(edges) %||% colnames(edges) %||% seq_len(ncol(edges))
  alike <- is.null(rownames(edges)) || is.null(colnames(edges)) ||
    identical(make.names(genes), make.names(colnames(edges)))
  if (nrow(edges) != ncol(edges) || !alike || anyNA(edges)) {
    abort_ogbart(
      "An adjacency matrix needs the same genes in rows and columns, and no NA."
    )
  }
  ends <- nonzero_cells(edges)
  if (ncol(edges) > 10L && nrow(ends) > 0.9 * ncol(edges) * (ncol(edges) - 1)) {
    abort_ogbart(c(
      "{.arg edges} links nearly every gene to every other.",
      i = "If it holds scores, keep the high ones: {.code edges > 0.7}."
    ))
  }
  list(genes = genes, from = ends[, 1L], to = ends[, 2L])
}

read_edge_list <- function(edges) {
  columns <- lapply(plain_columns(table_columns(edges)), function(column) {
    if (is.numeric(column)) column else trim_spaces(as.character(column))
  })
  chosen <- match(c("from", "to"), tolower(names(columns)))
  ends <- columns[if (anyNA(chosen)) 1:2 else chosen]
  shares <- vapply(columns, function(x) any(x %in% ends[[1L]]), NA)
  # As in Cytoscape's SIF files, whose second column is the kind of edge.
  if (anyNA(chosen) && !shares[[2L]] && any(shares[-(1:2)])) {
    abort_ogbart(c(
      "The first two columns of {.arg edges} do not look like an edge's ends.",
      i = "Pass only the two columns that name genes."
    ))
  }
  if (!all(vapply(ends, is.numeric, NA))) ends <- lapply(ends, id_text)
  genes <- unique(unlist(ends, use.names = FALSE))
  genes <- sort(genes[!genes %in% c(NA, "")], method = "radix")
  if (is.numeric(genes) && any(genes != round(genes))) {
    abort_ogbart("The genes in {.arg edges} must be names or whole numbers.")
  }
  list(
    genes = genes,
    from = match(ends[[1L]], genes), to = match(ends[[2L]], genes)
  )
}
