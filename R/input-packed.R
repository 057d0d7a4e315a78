# A large X of genotypes or counts is kept in a byte a cell, and a large sparse
# one stays sparse. Either is an `ogbart_packed`: it can be indexed as a matrix
# is, and Rust reads it where it reads X. Its attributes are
#   shape, labels          its dim and dimnames
#   codes, low             each cell less `low`, as a byte; 255 is missing
#   starts, rows, values   or the slots p, i and x of a dgCMatrix

# Below this, plain doubles cost little and are quicker to read.
PACKED_CELLS <- 2^22

new_packed <- function(storage, shape, labels) {
  # Not a list, so that it cannot pass for a list of columns.
  `attributes<-`(NA, c(
    storage,
    list(shape = as.integer(shape), labels = labels, class = "ogbart_packed")
  ))
}

is_packed <- function(x) inherits(x, "ogbart_packed")

#' A matrix as bytes if it is large and they can hold it, else as doubles
#' @noRd
pack_dense <- function(x) {
  if (is.logical(x)) storage.mode(x) <- "integer"
  bytes <- if (length(x) >= PACKED_CELLS) call_rust("bytes", x = x)
  if (!is.null(bytes)) {
    return(new_packed(bytes, dim(x), dimnames(x)))
  }
  if (!is.double(x)) storage.mode(x) <- "double"
  x
}

#' A sparse Matrix, packed unless a dense one would be small or no larger
#' @noRd
pack_sparse <- function(x) {
  if (prod(dim(x)) < PACKED_CELLS) {
    return(as.matrix(x))
  }
  for (kind in c("CsparseMatrix", "generalMatrix", "dMatrix")) {
    x <- methods::as(x, kind)
  }
  labels <- if (any(lengths(dimnames(x)) > 0L)) dimnames(x)
  packed <- new_packed(
    list(starts = x@p, rows = x@i, values = x@x), dim(x), labels
  )
  # A stored value takes 12 bytes, and 8 more while the chains run.
  bytes <- if (length(x@x) > prod(dim(x)) / 10) call_rust("bytes", x = packed)
  if (is.null(bytes)) packed else new_packed(bytes, dim(x), labels)
}

#' @export
dim.ogbart_packed <- function(x) attr(x, "shape")

#' @export
dimnames.ogbart_packed <- function(x) attr(x, "labels")

#' @export
`dimnames<-.ogbart_packed` <- function(x, value) `attr<-`(x, "labels", value)

#' @export
as.matrix.ogbart_packed <- function(x, ...) {
  unpack(x, seq_len(nrow(x)), seq_len(ncol(x)))
}

#' @export
`[<-.ogbart_packed` <- function(x, ..., value) {
  `[<-`(as.matrix(x), ..., value = value)
}

#' A part stays packed if it is still large
#' @export
#' @noRd
`[.ogbart_packed` <- function(x, i, j, drop = TRUE) {
  i <- seq_len(nrow(x))[i]
  j <- seq_len(ncol(x))[j]
  shape <- c(length(i), length(j))
  if (prod(shape) < PACKED_CELLS || anyNA(j) || anyDuplicated(i)) {
    return(unpack(x, i, j)[, , drop = drop])
  }
  take <- if (is.null(attr(x, "codes"))) take_sparse else take_bytes
  new_packed(take(attributes(x), i, j), shape, take_labels(x, i, j))
}

unpack <- function(x, i, j) {
  columns <- replace(j, is.na(j), 0L)
  cells <- call_rust("cells", x = x, rows = i, columns = columns)
  dim(cells) <- c(length(i), length(j))
  dimnames(cells) <- take_labels(x, i, j)
  cells
}

take_labels <- function(x, i, j) {
  if (!is.null(dimnames(x))) list(rownames(x)[i], colnames(x)[j])
}

take_bytes <- function(storage, i, j) {
  list(codes = `dim<-`(storage$codes, storage$shape)[i, j], low = storage$low)
}

take_sparse <- function(storage, i, j) {
  counts <- diff(storage$starts)[j]
  stored <- sequence(counts, storage$starts[j] + 1L)
  place <- match(seq_len(storage$shape[[1L]]), i) - 1L
  rows <- place[storage$rows[stored] + 1L]
  kept <- !is.na(rows)
  list(
    starts = c(0L, cumsum(kept))[c(0L, cumsum(counts)) + 1L],
    rows = rows[kept], values = storage$values[stored[kept]]
  )
}

#' The row and column of each infinite cell of a matrix, packed or not
#' @noRd
infinite_cells <- function(x) {
  values <- if (is_packed(x)) attr(x, "values") else x
  # The sum allocates nothing, and is finite for nearly all valid input.
  found <- if (!is.finite(sum(values, na.rm = TRUE))) which(is.infinite(values))
  if (!is_packed(x)) {
    return(arrayInd(as.integer(found), dim(x)))
  }
  starts <- as.integer(attr(x, "starts"))
  cbind(attr(x, "rows")[found] + 1L, findInterval(found - 1L, starts))
}
