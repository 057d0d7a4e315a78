#' One task for each model, repeat and fold
#'
#' Models share each fold's seed, so a model's result does not depend on its
#' place in the comparison.
#' @noRd
cv_tasks <- function(models, folds, seed) {
  sizes <- apply(folds, 2L, function(fold) length(unique(fold)))
  splits <- data.frame(
    repetition = rep(seq_along(sizes), sizes),
    fold = unlist(apply(folds, 2L, unique, simplify = FALSE))
  )
  splits <- splits[order(splits$repetition, splits$fold), ]
  splits$seed <- derive_seeds(seed, nrow(splits))
  # Models vary fastest, so that a prior that cannot be used fails at once.
  grid <- expand.grid(
    model = seq_len(nrow(models)), split = seq_len(nrow(splits))
  )
  Map(function(model, split) {
    task <- c(models[model, ], splits[split, ])
    task$rows <- which(folds[, task$repetition] == task$fold)
    task
  }, grid$model, grid$split)
}

run_cv_tasks <- function(tasks, datasets, priors, control) {
  run <- function(tasks) {
    map_tasks(
      tasks, fit_fold, control$threads,
      datasets = datasets, priors = priors, control = control
    )
  }
  if (!isTRUE(control$progress)) {
    return(run(tasks))
  }
  # Workers cannot report back, so the bar moves after each round of them.
  rounds <- split(tasks, (seq_along(tasks) - 1L) %/% future::nbrOfWorkers())
  results <- list()
  cli::cli_progress_bar("Cross-validating", total = length(tasks))
  for (round in rounds) {
    results <- c(results, run(round))
    cli::cli_progress_update(length(round))
  }
  results
}

#' Fit without the task's rows and predict them; the fit itself is let go
#' @noRd
fit_fold <- function(task, threads, datasets, priors, control) {
  data <- datasets[[task$data]]
  control[c("seed", "threads", "progress")] <- list(task$seed, threads, FALSE)
  local_threads(threads)
  watched <- spread_sample(task$rows, 100L)
  fit <- fit_model(
    training_fold(data, task), priors[[task$prior]], control,
    error = function(fit) prediction_error(fit, data, watched)
  )
  place <- data.frame(
    model = task$name, repetition = task$repetition, fold = task$fold
  )
  run <- fit$run
  list(
    predictions = cbind(
      place,
      row = task$rows, predict_held_out(fit, data, task$rows)
    ),
    run = data.frame(
      place,
      sweeps = run$warmup + run$draws * run$thin, converged = run$converged
    )
  )
}

training_fold <- function(data, task) {
  tryCatch(
    subset_rows(data, seq_len(nrow(data$x))[-task$rows]),
    ogbart_error = function(cause) {
      abort_ogbart(c(
        "Cannot fit without fold {task$fold} of repeat {task$repetition}.",
        x = "{conditionMessage(cause)}"
      ))
    }
  )
}

#' The Monte Carlo error allowed, in predictive standard deviations
#'
#' It adds its square, 0.2% to 1%, to the squared error of a prediction. A fit
#' that mixes slowly is allowed more, since its precision is the dearest.
#' @noRd
prediction_target <- function(fit) {
  sweeps <- as.double(n_draws(fit)) * fit$run$thin
  min(0.04 * sqrt(max(sweeps / 10000, 1)), 0.1)
}

#' Monte Carlo error of the predictions for `rows` of `data`, over its target
#' @noRd
prediction_error <- function(fit, data, rows) {
  link <- link_draws(fit, training_rows(data, rows))
  link <- matrix(link, nrow(link))
  weights <- rep_len(row_weights(data)[rows], ncol(link))
  spread <- predictive_sd(link, noise_draws(fit, weights))
  sqrt(mean((mean_mcse(fit, link) / spread)^2)) / prediction_target(fit)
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
