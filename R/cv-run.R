#' Fit each of `models` without each fold, and score what it predicts there
#' @noRd
cross_validate <- function(models, control, folds, repeats = NULL, id = NULL,
                           times = NULL, balance = NULL) {
  # Groupings can drop different columns; the rows and response are common.
  columns <- vapply(models, function(model) ncol(model$data$x), 1L)
  data <- models[[which.max(columns)]]$data
  family <- family_of(data)
  check_balance(balance, family)
  data$response$times <- family$follow_up(data$response, times)
  for (i in seq_along(models)) models[[i]]$data$response <- data$response
  names(models) <- make.unique(names(models))

  seeds <- derive_seeds(control$seed, 2L)
  unit <- cv_units(data, id, least = if (length(folds) == 1L) folds)
  folds <- cv_folds(folds, repeats, data$response, unit, seeds[1L])
  scored <- scorable_rows(data$covariates, folds)
  results <- run_cv_tasks(
    cv_tasks(names(models), folds, seeds[2L]), control,
    models = models, folds = folds
  )
  warn_unsettled(results$runs)

  held <- results$predictions[results$predictions$row %in% scored, ]
  model <- match(held$model, held$model)
  held <- held[order(model, held$repetition, held$row), ]
  outcomes <- outcomes_of(data, scored)
  structure(class = "ogbart_cv", c(
    cv_scores(held, outcomes, unit[scored], balance),
    list(
      predictions = new_result(held), outcomes = outcomes, folds = folds,
      runs = results$runs, family = family$name, times = data$response$times,
      balance = balance, seed = control$seed
    )
  ))
}

#' Cross-validate the model of a fit, with its settings and seed
#' @noRd
cross_validate_fit <- function(fit, folds, id, times) {
  run <- fit$run
  settings <- c("sampler", "chains", "seed")
  if (!run$self_set) settings <- c(settings, "warmup", "draws", "thin")
  cross_validate(
    list(ogbart = fit[c("data", "prior")]), do.call(run_control, run[settings]),
    folds,
    id = id, times = times
  )
}

check_balance <- function(balance, family) {
  if (is.null(balance)) {
    return(invisible())
  }
  check_number(balance, min = 0, open = TRUE)
  if (!"balanced_deviance" %in% names(family$metrics)) {
    abort_ogbart("{.arg balance} needs a binary response.")
  }
}

warn_unsettled <- function(runs) {
  unsettled <- sum(!runs$converged, na.rm = TRUE)
  if (unsettled > 0L) {
    warn_ogbart(c(
      "{unsettled} of {nrow(runs)} fits reached the cap on work.",
      x = "Their predictions had not settled, which adds noise to the scores.",
      i = "Set a longer run with {.arg warmup}, {.arg draws} and {.arg thin}."
    ), "convergence")
  }
}
