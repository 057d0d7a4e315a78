FORMAT_VERSION <- 2L

#' Fit prepared data, silently
#' @param error A function of a fit: its Monte Carlo error over the target. If
#'   given, the fit is for predictions alone, and runs until that is at most 1.
#' @noRd
fit_model <- function(data, prior, control, error = NULL) {
  fit <- new_fit(data, prior, control)
  schedule <- first_schedule(fit, control, short = !is.null(error))
  fit$run[c("warmup", "thin")] <- schedule[c("warmup", "thin")]
  with_engine(fit, control, function(run) {
    advance <- function(fit, schedule) {
      add_draws(fit, run(chain_jobs(fit, control), schedule))
    }
    finish <- function(fit) {
      left <- schedule$draws - fit$run$draws
      if (left > 0L) {
        warmup <- if (fit$run$draws == 0L) schedule$warmup else 0L
        fit <- advance(fit, list(warmup = warmup, draws = left, thin = fit$run$thin))
      }
      if (!fit$run$self_set) {
        return(fit)
      }
      spent <- schedule$warmup + schedule$draws * schedule$thin
      run_to_target(fit, control, run, error %||% run_error, spent)
    }
    dense <- fit
    if (may_have_background(fit)) {
      dense$background <- find_background(fit, control$threads)
    }
    if (!is.null(dense$background)) {
      trial <- min(schedule$draws, ceiling(500 / schedule$thin))
      dense <- advance(dense, replace(schedule, "draws", trial))
    }
    if (is.null(dense$background) || !favours_background(dense)) {
      return(finish(fit))
    }
    if (is.null(error)) with_findings(finish(dense), finish(fit)) else finish(dense)
  })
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
