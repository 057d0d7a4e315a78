# The permutation method of selected().

MOST_PERMUTATIONS <- 100000L

check_permutations <- function(permutations, rate) {
  fewest <- ceiling(1 / (rate + RATE_TOLERANCE)) - 1
  if (fewest > MOST_PERMUTATIONS) {
    abort_ogbart("Permutations cannot reach a {.arg rate} as low as {rate}.")
  }
  if (is.null(permutations)) permutations <- max(59, fewest)
  permutations <- check_count(permutations, max = MOST_PERMUTATIONS)
  if (permutations < fewest) {
    abort_ogbart(c(
      "{permutations} permutation{?s} can select nothing at a rate of {rate}.",
      i = "Use {.code permutations = {fewest}} or more."
    ))
  }
  permutations
}

#' The names that pass, with the leading p-values and the threshold
#' @noRd
permutation_selection <- function(fit, branches, items, rate, permutations,
                                  threads) {
  prior <- item_priors(fit, items)
  strongest <- function(refit) {
    probability <- item_estimates(refit, branch_table(refit), items)$probability
    c(
      evidence = max(evidence_of(probability, prior)[items$listed]),
      fitness = mean_log_likelihood(refit)
    )
  }
  null <- shuffled_refits(fit, strongest, permutations, threads)

  estimates <- item_estimates(fit, branches, items)
  estimates$evidence <- evidence_of(estimates$probability, prior)
  rows <- rank_items(estimates, items, "evidence")
  p_value <- permutation_p_values(
    estimates$evidence[rows], mean_log_likelihood(fit), null
  )
  passes <- p_value <= rate + RATE_TOLERANCE &
    stands_out(estimates$probability[rows], estimates$evidence[rows])

  shown <- named_rows(items, rows[seq_len(min(
    max(10L, which(passes)), length(rows)
  ))])
  exceeding <- floor((rate + RATE_TOLERANCE) * (1 + permutations))
  structure(
    items$info$name[named_rows(items, rows[passes])],
    p_value = stats::setNames(
      p_value[match(items$item[shown], rows)], items$info$name[shown]
    ),
    threshold = sort(unname(null[, "evidence"]), TRUE)[exceeding]
  )
}

mean_log_likelihood <- function(fit) mean(fit$parameters[, "log_likelihood"])

#' Monte Carlo p-values, in which the fit counts as one of the permutations
#'
#' Evidence stops growing at a probability of 1, which shuffled data can reach
#' too. How well the model fits has no ceiling, so it settles ties.
#' @noRd
permutation_p_values <- function(evidence, fitness, null) {
  better <- null[, "fitness"] >= fitness
  below <- function(maxima, ...) findInterval(evidence, sort(maxima), ...)
  beaten <- below(null[better, "evidence"], left.open = TRUE) +
    below(null[!better, "evidence"])
  (1 + nrow(null) - beaten) / (1 + nrow(null))
}

stands_out <- function(probability, evidence) {
  probability > 0.5 | evidence == max(evidence)
}

#' A row of `statistic(refit)` for each of many refits to shuffled data
#'
#' The response moves together with its covariates, weights and offset, so the
#' null keeps their effects and breaks only the link to X.
#' @noRd
shuffled_refits <- function(fit, statistic, permutations, threads) {
  # These seeds follow on from those of the fit's own chains.
  chains <- fit$run$chains
  seeds <- derive_seeds(fit$run$seed, chains + permutations)[-seq_len(chains)]
  schedule <- null_schedule(fit, permutations)
  control <- run_control(chains = 1L, threads = threads, seed = fit$run$seed)
  empty <- new_fit(fit$data, fit$prior, control)
  shuffle <- row_shuffler(fit$data$clusters, nrow(fit$data$x))
  job <- function(seed) {
    c(sampler_job(fit, with_fixed_seed(seed, shuffle())), seed = seed)
  }
  with_engine(fit, control, function(run, design) {
    batches <- split(seeds, (seq_along(seeds) - 1L) %/% 64L)
    rows <- lapply(batches, function(seeds) {
      lapply(run(lapply(seeds, job), schedule), function(chain) {
        statistic(add_draws(empty, list(chain)))
      })
    })
    do.call(rbind, unlist(rows, recursive = FALSE))
  })
}

#' A function that draws an order of the rows in which clusters stay whole
#'
#' The units are the levels of the finest factor. Those with as many rows at
#' each level of the other factors trade places, and rows that agree in every
#' factor do too.
#' @noRd
row_shuffler <- function(clusters, n) {
  if (length(clusters) == 0L) {
    return(function() sample.int(n))
  }
  codes <- lapply(unname(clusters), function(levels) match(levels, levels))
  finest <- which.max(lengths(lapply(codes, unique)))
  unit <- codes[[finest]]
  others <- do.call(paste, c(list(character(n)), codes[-finest]))
  others <- match(others, others)
  pattern <- stats::ave(as.character(others), unit, FUN = function(levels) {
    paste(sort(as.integer(levels)), collapse = " ")
  })
  kind <- match(pattern, pattern)
  function() {
    drawn <- order(kind, sample.int(n)[unit], others, sample.int(n))
    replace(drawn, order(kind, unit, others), drawn)
  }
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
