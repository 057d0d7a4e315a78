# How long a run lasts. No rule here looks at the clock, so seeds reproduce.

TARGET_ERROR <- 0.02
MOST_DRAWS_KEPT <- 4000L
# In the units of sweep_work(): about a minute of one core.
WORK_CAP <- 2e10

#' The sweeps of each chain that the cap on work allows
#' @noRd
sweeps_allowed <- function(fit) WORK_CAP / (sweep_work(fit) * fit$run$chains)

sweep_work <- function(fit) {
  call_rust("sweep_work", prior = sampler_prior(fit), job = sampler_job(fit))
}

default_warmup <- function(fit) {
  as.integer(min(max(ncol(fit$data$x) / 5, 1000), 4000))
}

#' The first, and with `draws` the only, stretch of sweeps
#' @noRd
first_schedule <- function(fit, control, short) {
  warmup <- control$warmup %||% default_warmup(fit)
  if (!is.null(control$draws)) {
    thin <- control$thin %||% 1L
    return(list(warmup = warmup, draws = control$draws, thin = thin))
  }
  # Too short a start would let chains agree on not having found something.
  draws <- max(2000L %/% control$chains, 100L) %/% if (short) 2L else 1L
  thin <- control$thin %||% (default_warmup(fit) %/% 250L)
  # A problem too large for that gets what the cap allows, down to a quarter.
  share <- min(max(sweeps_allowed(fit) / (warmup + draws * thin), 0.25), 1)
  list(
    warmup = control$warmup %||% as.integer(share * warmup), draws = draws,
    thin = control$thin %||% as.integer(share * thin)
  )
}

#' The larger of a fit's errors, each over its target
#'
#' No findings come from a model with a background.
#' @noRd
run_error <- function(fit) {
  max(link_error(fit), if (is.null(fit$background)) inclusion_error(fit))
}

#' The Monte Carlo error of the fitted values, over the target
#'
#' It is the upper quartile over rows, in posterior standard deviations, and the
#' default target of 0.14 goes with an R-hat of about 1.04. Where the data pin
#' values down to a few thousandths of the response's spread, that is enough.
#' @noRd
link_error <- function(fit) {
  rows <- training_rows(fit$data, spread_sample(seq_len(nobs(fit)), 64L))
  link <- matrix(link_draws(fit, rows), n_draws(fit))
  variance <- matrixStats::colVars(link) + (1e-3 * fit$scaling$scale)^2
  errors <- mean_mcse(fit, link) / sqrt(variance)
  sort(errors, na.last = TRUE)[ceiling(0.75 * length(errors))] /
    (7 * fit$run$target)
}

#' The worst Monte Carlo error of any variable or group, over the target
#' @noRd
inclusion_error <- function(fit) {
  branches <- branch_table(fit)
  worst <- function(item) {
    max(inclusion_estimates(fit, branches$draw, item, max(item, 1L))$mcse)
  }
  groups <- if (fit$data$grouped) worst(fit$data$group_info$set[branches$group])
  max(worst(branches$variable), groups) / fit$run$target
}

#' Go on until `error(fit)` is at most 1, or the cap on work is spent
#' @param spent The sweeps of each chain that already count towards the cap.
#' @noRd
run_to_target <- function(fit, control, run, error, spent = 0) {
  # Chains with a background come on top of those for the findings.
  share <- if (is.null(fit$background)) 1 else 0.25
  allowed <- share * sweeps_allowed(fit) - spent
  repeat {
    ratio <- error(fit)
    fit$run$converged <- isTRUE(ratio <= 1)
    if (fit$run$converged || allowed < fit$run$thin) {
      return(fit)
    }
    # The error falls as the root of the length, but its estimate is noisy.
    growth <- min(max(0.5 * ratio^2, 1.2), 2.5, na.rm = TRUE)
    sweeps <- min((growth - 1) * fit$run$draws * fit$run$thin, allowed)
    allowed <- allowed - sweeps
    fit <- make_room(fit, sweeps)
    schedule <- list(
      warmup = 0L, draws = ceiling(sweeps / fit$run$thin), thin = fit$run$thin,
      label = sprintf("Sampling (error %.1f times the target)", ratio)
    )
    fit <- add_draws(fit, run(chain_jobs(fit, control), schedule))
  }
}

#' Thin the stored draws, so that `sweeps` more leave the fit no larger than
#' its limit
#' @noRd
make_room <- function(fit, sweeps) {
  limit <- max(MOST_DRAWS_KEPT / fit$run$chains, 200)
  every <- ceiling((fit$run$draws + sweeps / fit$run$thin) / limit)
  if (every > 1) thin_fit(fit, every) else fit
}

warn_if_unconverged <- function(fit) {
  if (isFALSE(fit$run$converged)) {
    error <- inclusion_error(sparse_fit(fit))
    warn_ogbart(c(
      paste(
        "The run did not converge:",
        if (isTRUE(error <= 1)) {
          "the chains still disagree on the predictions."
        } else {
          paste(
            "an inclusion probability still has a Monte Carlo error of",
            "{signif(error * fit$run$target, 2L)}, above {fit$run$target}."
          )
        }
      ),
      i = "Run the same chains for longer with {.code fit <- extend(fit)}.",
      i = "{.code plot(fit, type = \"chains\")} shows where they disagree."
    ), "convergence")
  }
  fit
}
