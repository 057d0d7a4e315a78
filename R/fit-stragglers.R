# A chain can miss an effect that others have found, such as a pure interaction.
# That is a warm-up that has not ended, and no number of draws would mend it.

MOST_RESTARTS <- 3L

#' A fit with no draws whose chains are all ahead, or `NULL` if none was behind
#'
#' Draws are behind if the best fit the data better by far more than their extra
#' branches could cost in prior probability. Modes that are nearer than that are
#' left alone, for the Monte Carlo errors to see.
#' @noRd
catch_up <- function(fit) {
  batch <- draw_batches(fit)
  means <- rowsum(fit$parameters[, c("log_likelihood", "branches")], batch) /
    tabulate(batch)
  last <- batch[seq_len(fit$run$chains) * fit$run$draws]
  leader <- which.max(means[last, 1L])
  best <- means[last[leader], ]
  is_behind <- best[[1L]] - means[, 1L] >
    40 + nobs(fit) / 20 + 12 * pmax(best[[2L]] - means[, 2L], 0)
  if (!isTRUE(any(is_behind))) {
    return(NULL)
  }
  for (chain in which(is_behind[last])) {
    # Its own generator takes it apart from the leader again.
    rng <- fit$states[[chain]]$rng
    fit$states[[chain]] <- replace(fit$states[[leader]], "rng", list(rng))
  }
  fit$run$warmup <- fit$run$warmup + fit$run$draws * fit$run$thin
  fit$run$draws <- 0L
  fit[c("forests", "parameters", "effects")] <- list(NULL, NULL, list())
  fit
}
