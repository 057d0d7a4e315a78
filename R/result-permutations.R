#' The largest inclusion probability in each of many refits to shuffled data
#'
#' The response moves together with its covariates, weights and offset, so the
#' null keeps their effects and breaks only the link to X.
#' @param items For each membership, the candidate that it counts for, or `NA`.
#' @noRd
null_maxima <- function(fit, items, permutations, threads) {
  # These seeds follow on from those of the fit's own chains.
  chains <- fit$run$chains
  seeds <- derive_seeds(fit$run$seed, chains + permutations)[-seq_len(chains)]
  schedule <- null_schedule(fit, permutations)
  control <- list(threads = threads, progress = interactive())
  job <- function(seed) {
    order <- with_fixed_seed(seed, sample.int(nrow(fit$data$x)))
    c(sampler_job(fit, order), seed = seed)
  }
  with_engine(fit, control, function(run) {
    batches <- split(seeds, (seq_along(seeds) - 1L) %/% 64L)
    maxima <- lapply(batches, function(seeds) {
      refits <- run(lapply(seeds, job), schedule)
      vapply(refits, function(x) largest_probability(x$draws, items), 0)
    })
    unlist(maxima, use.names = FALSE)
  })
}

#' About five times the fit's sweeps in all, within bounds
#'
#' Noise raises a maximum, so a refit must never be more precise than the fit.
#' Without signal chains mix fast, and long refits would gain nothing.
#' @noRd
null_schedule <- function(fit, permutations) {
  run <- fit$run
  sampled <- as.double(n_draws(fit)) * run$thin
  share <- 5 * (sampled + run$chains * as.double(run$warmup)) / permutations
  sweeps <- min(max(share, 1200), 6000, sampled)
  draws <- min(400L, n_draws(fit))
  list(
    warmup = min(300L, run$warmup), draws = draws, thin = sweeps %/% draws,
    label = "Refitting to shuffled responses"
  )
}

largest_probability <- function(chain, items) {
  item <- items[abs(chain$node[chain$node != 0L])]
  draw <- rep(seq_along(chain$branches), chain$branches)
  first <- first_in_draw(draw, item, max(items, 1L, na.rm = TRUE))
  max(tabulate(item[first])) / length(chain$branches)
}
