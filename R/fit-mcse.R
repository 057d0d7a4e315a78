# Monte Carlo errors by batch means.

BATCHES <- 20L

#' The batch of each draw; no batch spans two chains
#' @noRd
draw_batches <- function(fit) {
  draws <- fit$run$draws
  per_chain <- min(ceiling(BATCHES / fit$run$chains), draws)
  within <- ceiling(seq_len(draws) * per_chain / draws)
  before <- (seq_len(fit$run$chains) - 1L) * per_chain
  as.integer(outer(within, before, `+`))
}

#' The error of each overall mean, from a batches by quantities matrix of means
#'
#' Batches understate it when chains stick in different modes. The spread of
#' whole chains does not, but it is noisy, so the larger of the two counts.
#' @noRd
batch_error <- function(means, chains) {
  standard_error <- function(x) {
    if (nrow(x) == 1L) {
      return(rep(NA_real_, ncol(x)))
    }
    deviations <- x - rep(colMeans(x), each = nrow(x))
    sqrt(colSums(deviations^2) / (nrow(x) * (nrow(x) - 1)))
  }
  per_chain <- nrow(means) / chains
  by_chain <- rowsum(means, rep(seq_len(chains), each = per_chain)) / per_chain
  unname(pmax(standard_error(means), standard_error(by_chain), na.rm = TRUE))
}

#' The Monte Carlo error of each column's mean, for a row per draw
#' @noRd
mean_mcse <- function(fit, draws_matrix) {
  batch <- draw_batches(fit)
  batch_error(rowsum(draws_matrix + 0, batch) / tabulate(batch), fit$run$chains)
}

#' For each item, the share of draws in which some branch has it, with its error
#' @noRd
inclusion_estimates <- function(fit, draw, item, n_items) {
  first <- first_in_draw(draw, item, n_items)
  draw <- draw[first]
  item <- item[first]
  counts <- tabulate(item, n_items)
  seen <- counts > 0L
  batch <- draw_batches(fit)
  sizes <- tabulate(batch)
  cell <- batch[draw] + length(sizes) * (cumsum(seen)[item] - 1L)
  hits <- matrix(tabulate(cell, length(sizes) * sum(seen)), length(sizes))
  mcse <- numeric(n_items)
  mcse[seen] <- batch_error(hits / sizes, fit$run$chains)
  data.frame(probability = counts / n_draws(fit), mcse = mcse)
}

#' Which branches are the first of their draw to have their item
#' @noRd
first_in_draw <- function(draw, item, n_items) {
  which(!is.na(item) & !duplicated(draw * as.double(n_items) + item))
}
