#' Every combination of a data set and a prior, by name
#' @noRd
cv_models <- function(datasets, priors) {
  grid <- expand.grid(prior = seq_along(priors), data = seq_along(datasets))
  parts <- cbind(names(datasets)[grid$data], names(priors)[grid$prior])
  stats::setNames(
    Map(list, data = unname(datasets)[grid$data], prior = priors[grid$prior]),
    apply(parts %||% cbind("ogbart"), 1L, toString)
  )
}

#' The same model without X: trees that never split, on a column of no meaning
#' @noRd
baseline_model <- function(model) {
  rows <- seq_len(nrow(model$data$x))
  parts <- c("x", "variables", "levels", "groups", "group_info", "grouped")
  model$data[parts] <- prepare_data(cbind(rows), rows)[parts]
  model$prior[c("gamma", "background", "lambda", "q")] <-
    list(1e-12, FALSE, "size", NULL)
  model
}

#' One task for each model, repeat and fold
#'
#' Models share each fold's seed, so a model's result does not depend on its
#' place in the comparison.
#' @noRd
cv_tasks <- function(names, folds, seed) {
  sizes <- apply(folds, 2L, max)
  splits <- data.frame(
    repetition = rep(seq_along(sizes), sizes), fold = sequence(sizes),
    seed = derive_seeds(seed, sum(sizes))
  )
  # Models vary fastest, so that a prior that cannot be used fails at once.
  tasks <- merge(data.frame(model = names), splits)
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
fit_fold <- function(task, threads, control, models, folds) {
  model <- models[[match(task$model, names(models))]]
  data <- model$data
  rows <- which(folds[, task$repetition] == task$fold)
  control[c("seed", "threads", "progress")] <- list(task$seed, threads, FALSE)
  local_threads(threads)
  training <- explain_failure(
    subset_rows(data, seq_len(nrow(data$x))[-rows]),
    "Cannot fit without fold {task$fold} of repeat {task$repetition}."
  )
  prior <- model$prior
  fit <- fit_model(
    without_copies(training, repeated_rows(training, prior)), prior, control,
    error = function(fit) prediction_error(fit, data, spread_sample(rows, 100L))
  )
  place <- new_result(task[c("model", "repetition", "fold")])
  sweeps <- fit$run$warmup + fit$run$draws * fit$run$thin
  held_out <-
    predict_held_out(fit, training_rows(data, rows), outcomes_of(data, rows))
  list(
    predictions = cbind(place, row = rows, held_out),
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
  link <- matrix(link_draws(fit, training_rows(data, rows)), n_draws(fit))
  weights <- rep_len(row_weights(data)[rows], ncol(link))
  noise <- mean(sigma_draws(fit)^2) / noise_weights(fit, weights)
  spread <- sqrt(apply(link, 2L, stats::var) + noise)
  target <- min(0.04 * sqrt(max(n_draws(fit) / 1e4 * fit$run$thin, 1)), 0.1)
  sqrt(mean((mean_mcse(fit, link) / spread)^2)) / target
}

#' The response of `rows`, its prediction, its log density and perhaps a curve
#' @param data The `response` and `weights` of those rows.
#' @noRd
predict_held_out <- function(fit, rows, data) {
  family <- family_of(data)
  weights <- row_weights(data)
  values <- summarise_link(fit, rows, function(link, index) {
    cbind(
      column_log_mean_exp(log_density_draws(fit, link, data, index)),
      family$point(fit, link, weights[index])
    )
  })
  table <- family$table(data$response)
  table$prediction <- shape_predictions(
    values[, -1L, drop = FALSE], NULL, response_columns(fit)
  )
  table$log_density <- values[, 1L]
  request <- list(weights = weights, times = data$response$times)
  if (!is.null(request$times)) {
    rows$names <- NULL
    # Each time takes another pass over the draws.
    table$survival <- family$types$survival(thin_to(fit, 500L), rows, request)
  }
  table
}

#' The `response` and `weights` of some rows: all that scoring needs of `data`
#' @noRd
outcomes_of <- function(data, rows) {
  response <- take_response(data$response, rows)
  list(response = response, weights = data$weights[rows])
}
