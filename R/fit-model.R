FORMAT_VERSION <- 2L

#' Fit prepared data, silently
#' @param error A function of a fit: its Monte Carlo error over the target. If
#'   given, the fit is for predictions alone, and runs until that is at most 1.
#' @noRd
fit_model <- function(data, prior, control, error = NULL) {
  fit <- new_fit(data, prior, control)
  schedule <- first_schedule(fit, control, short = !is.null(error))
  fit$run[c("warmup", "thin")] <- schedule[c("warmup", "thin")]
  with_engine(fit, control, function(run, design) {
    finish <- function(fit) {
      fit <- run_to_length(fit, control, run, schedule$draws)
      if (!fit$run$self_set) {
        return(fit)
      }
      spent <- fit$run$warmup + fit$run$draws * fit$run$thin
      run_to_target(fit, control, run, error %||% run_error, spent)
    }
    dense <- try_background(fit, control, run, design, schedule$draws)
    fit <- run_to_length(fit, control, run, schedule$draws)
    if (is.null(dense) || all(is_behind(batch_fitness(dense), fit))) {
      finish(fit)
    } else if (is.null(error)) {
      with_findings(finish(dense), finish(fit))
    } else {
      finish(dense)
    }
  })
}

#' The start of a fit with a background, if the data give that a fair chance
#' @noRd
try_background <- function(fit, control, run, design, draws) {
  if (may_have_background(fit)) {
    fit$background <- find_background(fit, design, control$threads)
  }
  if (is.null(fit$background)) {
    return(NULL)
  }
  trial <- min(draws, ceiling(500 / fit$run$thin))
  fit <- run_to_length(fit, control, run, trial)
  if (favours_background(fit)) fit
}

#' Warm up if that is yet to do, and go on until each chain has `draws`
#' @noRd
run_to_length <- function(fit, control, run, draws) {
  warmup <- if (fit$run$draws == 0L) fit$run$warmup else 0L
  for (restarts in 0:MOST_RESTARTS) {
    left <- draws - fit$run$draws
    if (left > 0L) {
      schedule <- list(warmup = warmup, draws = left, thin = fit$run$thin)
      fit <- add_draws(fit, run(chain_jobs(fit, control), schedule))
    }
    ahead <- if (fit$run$self_set && restarts < MOST_RESTARTS) catch_up(fit)
    if (is.null(ahead)) {
      return(fit)
    }
    warmup <- fit$run$warmup %/% 2L
    fit <- ahead
    fit$run$warmup <- fit$run$warmup + warmup
  }
}

#' A fit with no draws yet
#' @noRd
new_fit <- function(data, prior, control) {
  usable <- !constant_columns(data$x)
  if (!any(usable)) abort_ogbart("Every column of {.arg X} is constant.")
  structure(class = "ogbart", list(
    format_version = FORMAT_VERSION,
    call = NULL,
    data = data,
    prior = prior,
    membership = membership_weights(
      data$groups, prior, data$variables$name, usable
    ),
    scaling = fit_scaling(data, prior, control$scaling),
    run = list(
      sampler = control$sampler, chains = control$chains, warmup = 0L,
      draws = 0L, thin = 1L, seed = control$seed,
      self_set = is.null(control$draws), converged = NA, target = TARGET_ERROR
    ),
    states = control$states,
    forests = NULL,
    parameters = NULL,
    effects = list(),
    coefficients = NULL,
    moves = NULL
  ))
}

#' One job per chain, which goes on from its state if it has one
#' @noRd
chain_jobs <- function(fit, control) {
  job <- sampler_job(fit)
  if (isFALSE(control$likelihood)) job$response$weight[] <- 0
  seeds <- derive_seeds(fit$run$seed, fit$run$chains)
  lapply(seq_along(seeds), function(chain) {
    c(job, list(seed = seeds[chain], state = fit$states[[chain]]))
  })
}

n_draws <- function(fit) fit$run$chains * fit$run$draws
