# Summaries of the posterior predictive distribution. Throughout, `link` is a
# draws by rows matrix from link_draws(). It is only ever built for a chunk of
# rows, which bounds the memory that a prediction takes.

#' Call `fun(link, index)` on blocks of rows; `index` places them in `rows`
#' @noRd
map_link_chunks <- function(fit, rows, fun) {
  if (nrow(rows$x) == 0L) {
    return(list(fun(array(0, link_dim(fit, 0L)), integer())))
  }
  chunks <- row_chunks(fit, rows)
  sizes <- vapply(chunks, function(chunk) nrow(chunk$x), integer(1L))
  # The summaries make several copies of `link`, so they get it in small blocks.
  width <- max(1, block_cells %/% n_draws(fit))
  map_blocks <- function(chunk, before) {
    link <- link_draws(fit, chunk)
    lapply(index_runs(ncol(link), width), function(block) {
      fun(take_columns(link, block), before + block)
    })
  }
  do.call(c, Map(map_blocks, chunks, cumsum(sizes) - sizes))
}

block_cells <- 1e5

take_columns <- function(x, index) {
  if (is.matrix(x)) x[, index, drop = FALSE] else x[, index, , drop = FALSE]
}

#' Stack the results of `fun`, which has a row for each column of `link`
#' @noRd
summarise_link <- function(fit, rows, fun) {
  do.call(rbind, map_link_chunks(fit, rows, fun))
}

check_draws_memory <- function(fit, rows, copies) {
  check_memory(
    copies * n_draws(fit) * rows,
    paste(count_of(n_draws(fit), "draw"), "of", count_of(rows, "row")),
    "Use fewer rows at a time, or a fit with fewer draws."
  )
}

#' The weight of each row of `data`, 1 if it has none
#' @noRd
row_weights <- function(data) {
  data$weights %||% rep(1, length(data$response$y))
}

#' How many observations each row stands for: only a class's weight is a count
#' @noRd
row_counts <- function(data) {
  if (!family_of(data)$discrete) data$weights <- NULL
  row_weights(data)
}

#' A row of quantiles for each column of `draws`, by probability and then by
#' any third dimension
#' @noRd
column_quantiles <- function(draws, probs) {
  cells <- matrix(draws, nrow(draws))
  quantiles <- matrixStats::colQuantiles(cells, probs = as.double(probs))
  matrix(quantiles, ncol(draws), length(probs) * prod(dim(draws)[-(1:2)]))
}

#' The log density of one observation of each of the rows `index` of `data`
#' @noRd
log_density_draws <- function(fit, link, data, index) {
  family_of(data)$log_density(
    fit, link, take_response(data$response, index), row_weights(data)[index]
  )
}

column_log_mean_exp <- function(x) matrixStats::colLogSumExps(x) - log(nrow(x))

#' At most `size` elements of `x`, evenly spread, each counted `counts` times
#' @noRd
spread_sample <- function(x, size, counts = rep(1, length(x))) {
  total <- sum(counts)
  size <- min(size, total)
  positions <- (seq_len(size) - 0.5) * total / size
  x[findInterval(positions, cumsum(counts)) + 1L]
}

#' The fit, thinned to about `draws` draws if it has more
#' @noRd
thin_to <- function(fit, draws) {
  every <- min(ceiling(n_draws(fit) / draws), fit$run$draws)
  if (every > 1L) thin_fit(fit, every) else fit
}
