#' Run the chains of a fit for longer
#'
#' Each chain goes on from where it stopped, also after the fit was saved and
#' read back. The result is fixed by the fit, so there is no seed to give.
#'
#' @param fit A fit from [ogbart()].
#' @param draws Draws to add to each chain, at the fit's thinning. With `NULL`
#'   the run goes on until every inclusion probability has a Monte Carlo error
#'   of at most `target`, or for as much work again as the cap on a default run.
#' @param target The Monte Carlo error to aim for; by default the fit's own,
#'   which starts at 0.02.
#' @inheritParams ogbart
#' @param ... Must be empty.
#' @return The longer fit.
#' @examples
#' data <- simulate_grouped(n = 60, p = 100, seed = 1)
#' fit <- ogbart(data$X, data$y, data$groups, draws = 100, chains = 2, seed = 1)
#' extend(fit, draws = 200, threads = 2)
#' @export
extend <- function(fit, draws = NULL, ..., target = NULL, threads = NULL,
                   progress = NULL) {
  fit <- open_fit(fit)
  check_no_dots(...)
  control <- run_control(
    draws = draws, threads = threads, seed = fit$run$seed, progress = progress
  )
  if (!is.null(target)) target <- check_number(target, 0, 0.5, open = TRUE)
  # The old trees are copied only once the new ones are drawn.
  check_memory(
    4 * length(fit$forests$value), "a longer fit", "Refit with a larger `thin`."
  )
  fit <- with_engine(fit, control, function(run, design) {
    longer <- function(fit) {
      fit$run$target <- target %||% fit$run$target
      if (is.null(draws)) {
        fit$run$self_set <- TRUE
        return(run_to_target(fit, control, run, run_error))
      }
      schedule <- list(warmup = 0L, draws = control$draws, thin = fit$run$thin)
      fit <- add_draws(fit, run(chain_jobs(fit, control), schedule))
      if (fit$run$self_set) fit$run$converged <- run_error(fit) <= 1
      fit
    }
    sparse <- longer(sparse_fit(fit))
    if (is.null(fit$sparse)) sparse else with_findings(longer(fit), sparse)
  })
  warn_if_unconverged(fit)
}
