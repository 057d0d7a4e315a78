#' One task for each grouping, prior, repeat and fold
#'
#' Models share each fold's seed, so a model's result does not depend on its
#' place in the comparison.
#' @noRd
cv_tasks <- function(datasets, priors, folds, seed) {
  models <- expand.grid(prior = seq_along(priors), data = seq_along(datasets))
  parts <- cbind(names(datasets)[models$data], names(priors)[models$prior])
  models$model <- make.unique(apply(parts %||% cbind("ogbart"), 1L, toString))
  sizes <- apply(folds, 2L, max)
  splits <- data.frame(
    repetition = rep(seq_along(sizes), sizes), fold = sequence(sizes),
    seed = derive_seeds(seed, sum(sizes))
  )
  # Models vary fastest, so that a prior that cannot be used fails at once.
  tasks <- merge(models, splits)
  unname(split(tasks, seq_len(nrow(tasks))))
}

#' The `predictions` and `runs` of all the tasks, each as one table
#' @noRd
run_cv_tasks <- function(tasks, control, ...) {
  # Workers cannot report back, so the bar moves after each round of them.
  at_once <- if (control$progress) future::nbrOfWorkers() else length(tasks)
  if (control$progress) {
    cli::cli_progress_bar("Cross-validating", total = length(tasks))
  }
  results <- list()
  for (round in split(tasks, (seq_along(tasks) - 1L) %/% at_once)) {
    done <- map_tasks(round, fit_fold, control$threads, control = control, ...)
    results <- c(results, done)
    if (control$progress) cli::cli_progress_update(length(round))
  }
  do.call(Map, c(rbind, results))
}

#' Fit without the task's rows and predict them; the fit itself is let go
#' @noRd
fit_fold <- function(task, threads, control, datasets, priors, folds) {
  data <- datasets[[task$data]]
  rows <- which(folds[, task$repetition] == task$fold)
  control[c("seed", "threads", "progress")] <- list(task$seed, threads, FALSE)
  local_threads(threads)
  training <- explain_failure(
    subset_rows(data, seq_len(nrow(data$x))[-rows]),
    "Cannot fit without fold {task$fold} of repeat {task$repetition}."
  )
  prior <- priors[[task$prior]]
  fit <- fit_model(
    without_copies(training, repeated_rows(training, prior)), prior, control,
    error = function(fit) prediction_error(fit, data, spread_sample(rows, 100L))
  )
  place <- new_result(task[c("model", "repetition", "fold")])
  sweeps <- fit$run$warmup + fit$run$draws * fit$run$thin
  list(
    predictions = cbind(place, row = rows, predict_held_out(fit, data, rows)),
    runs = cbind(place, sweeps, converged = fit$run$converged)
  )
}

#' Monte Carlo error of the predictions for `rows` of `data`, over its target
#'
#' The target is in predictive standard deviations, and adds its square, 0.2% to
#' 1%, to the squared error of a prediction. A fit that mixes slowly is allowed
#' more, since its precision is the dearest.
#' @noRd
prediction_error <- function(fit, data, rows) {
  link <- link_draws(fit, training_rows(data, rows))
  link <- matrix(link, nrow(link))
  weights <- rep_len(row_weights(data)[rows], ncol(link))
  noise <- mean(sigma_draws(fit)^2) / noise_weights(fit, weights)
  spread <- sqrt(apply(link, 2L, stats::var) + noise)
  target <- min(0.04 * sqrt(max(n_draws(fit) / 1e4 * fit$run$thin, 1)), 0.1)
  sqrt(mean((mean_mcse(fit, link) / spread)^2)) / target
}

#' The response of `rows`, its prediction and its log density
#' @noRd
predict_held_out <- function(fit, data, rows) {
  family <- family_of(data)
  weights <- row_weights(data)[rows]
  held_out <- training_rows(data, rows)
  values <- summarise_link(fit, held_out, function(link, index) {
    cbind(
      column_log_mean_exp(log_density_draws(fit, link, data, rows[index])),
      family$point(fit, link, weights[index])
    )
  })
  table <- family$table(take_response(data$response, rows))
  table$prediction <- shape_predictions(
    values[, -1L, drop = FALSE], NULL, response_columns(fit)
  )
  table$log_density <- values[, 1L]
  table
}
