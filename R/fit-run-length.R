# How long a run lasts. No rule here looks at the clock, so seeds reproduce.

TARGET_ERROR <- 0.02
MOST_DRAWS_KEPT <- 4000L
# In the units of sweep_work(): about a minute of one core.
WORK_CAP <- 2e10

#' A rough count of the nanoseconds that the trees of one sweep take
#' @noRd
sweep_work <- function(fit) {
  dirichlet <- if (fit$run$sampler == "gibbs") length(fit$membership$q) else 0
  # A class needs a latent draw for each time that it is counted.
  copies <- if (family_of(fit$data)$discrete) fit$data$weights
  fit$prior$trees * (300 + nrow(fit$data$x)) + 20 * dirichlet + 4 * sum(copies)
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
  list(warmup = warmup, draws = draws, thin = thin)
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
#' @noRd
run_to_target <- function(fit, control, run, error) {
  allowed <- WORK_CAP / (sweep_work(fit) * fit$run$chains)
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
    error <- signif(inclusion_error(fit) * fit$run$target, 2L)
    warn_ogbart(c(
      paste0(
        "The run did not converge: an inclusion probability still has a ",
        "Monte Carlo error of ", error, ", above {fit$run$target}."
      ),
      i = "Run the same chains for longer with {.code fit <- extend(fit)}.",
      i = "{.code plot(fit, type = \"chains\")} shows where they disagree."
    ), "convergence")
  }
  fit
}
