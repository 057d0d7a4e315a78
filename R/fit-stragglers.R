# A chain can miss an effect that others have found, such as a pure interaction.
# That is a warm-up that has not ended, and no number of draws would mend it.

MOST_RESTARTS <- 3L

#' The mean log likelihood and number of branches of each batch of draws
#' @noRd
batch_fitness <- function(fit) {
  batch <- draw_batches(fit)
  draws <- fit$parameters[, c("log_likelihood", "branches"), drop = FALSE]
  rowsum(draws, batch) / tabulate(batch)
}

last_batches <- function(fit) {
  draw_batches(fit)[seq_len(fit$run$chains) * fit$run$draws]
}

leading_chain <- function(fit) {
  which.max(batch_fitness(fit)[last_batches(fit), 1L])
}

#' Which rows of `fitness` the leading chain of `fit` has left behind
#'
#' It has if it fits the data better by far more than its extra branches could
#' cost in prior probability. Modes that are nearer than that are left alone,
#' for the Monte Carlo errors to see.
#' @noRd
is_behind <- function(fitness, fit) {
  best <- batch_fitness(fit)[last_batches(fit)[leading_chain(fit)], ]
  best[[1L]] - fitness[, 1L] >
    40 + nobs(fit) / 20 + 12 * pmax(best[[2L]] - fitness[, 2L], 0)
}

#' A fit with no draws whose chains are all ahead, or `NULL` if none was behind
#' @noRd
catch_up <- function(fit) {
  behind <- is_behind(batch_fitness(fit), fit)
  if (!any(behind)) {
    return(NULL)
  }
  leader <- leading_chain(fit)
  for (chain in which(behind[last_batches(fit)])) {
    # Its own generator takes it apart from the leader again.
    rng <- fit$states[[chain]]$rng
    fit$states[[chain]] <- replace(fit$states[[leader]], "rng", list(rng))
  }
  fit$run$warmup <- fit$run$warmup + fit$run$draws * fit$run$thin
  fit$run$draws <- 0L
  fit[c("forests", "parameters", "effects")] <- list(NULL, NULL, list())
  fit
}
