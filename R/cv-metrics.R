# A metric is a list of its `estimate` and the `influence` of each row on it:
# the row's term in the estimate's linear approximation. Influences can be
# averaged over repeats, subtracted between models and summed within units, so
# one formula gives every standard error.

#' The deviance of one repeat, from its held-out predictions in row order
#' @noRd
deviance_metric <- function(held_out, data) {
  total_metric(-2 * held_out$log_density, row_counts(data))
}

total_metric <- function(loss, weights) {
  total <- sum(weights * loss)
  list(estimate = total, influence = weights * (loss - total / sum(weights)))
}

mean_metric <- function(loss, weights) {
  total_metric(loss, weights / sum(weights))
}

rmse_metric <- function(errors, weights) {
  mse <- mean_metric(errors^2, weights)
  rmse <- sqrt(mse$estimate)
  list(estimate = rmse, influence = mse$influence / (2 * rmse))
}

#' The share of pairs that `score` puts in the order of `y`; ties count half
#'
#' That is the AUC for a binary `y`, and Harrell's C for a `Surv`.
#' @noRd
concordance_metric <- function(score, y, counts = NULL) {
  result <- survival::concordance(y ~ score, weights = counts, influence = 1L)
  list(estimate = result$concordance[[1L]], influence = c(result$dfbeta))
}

#' One metric over the repeats `...`: their `estimates` and mean `influence`
#' @noRd
pool_repeats <- function(...) {
  part <- function(name) sapply(list(...), `[[`, name)
  list(estimates = part("estimate"), influence = rowMeans(part("influence")))
}

#' The error from the sample of independent units, and from the choice of folds
#' @noRd
pooled_error <- function(metric, unit) {
  by_unit <- rowsum(metric$influence, unit)[, 1L]
  repeats <- length(metric$estimates)
  between <- if (repeats > 1L) stats::var(metric$estimates) / repeats else 0
  sqrt(length(by_unit) * stats::var(by_unit) + between)
}

#' Tables of metrics by repeat, on average, and against the first model
#' @noRd
cv_scores <- function(predictions, data, unit, balance) {
  model <- factor(predictions$model, unique(predictions$model))
  scores <- lapply(split(predictions, model), function(held_out) {
    by_repeat <- unname(split(held_out, held_out$repetition))
    do.call(Map, c(
      pool_repeats,
      lapply(by_repeat, family_of(data)$score, data, balance = balance)
    ))
  })
  pairs <- expand.grid(
    model = names(scores), metric = names(scores[[1L]]),
    stringsAsFactors = FALSE, KEEP.OUT.ATTRS = FALSE
  )
  pooled <- unname(c(do.call(rbind, unname(scores))))
  summarise <- function(metrics) {
    data.frame(
      estimate = vapply(metrics, function(x) mean(x$estimates), 0),
      se = vapply(metrics, pooled_error, 0, unit)
    )
  }
  first <- match(pairs$metric, pairs$metric)
  gaps <- summarise(Map(Map, c(`-`), pooled, pooled[first]))
  z <- ifelse(gaps$estimate == 0, 0, gaps$estimate / gaps$se)
  differences <- data.frame(
    model = pairs$model, reference = pairs$model[1L], metric = pairs$metric,
    difference = gaps$estimate, se = gaps$se,
    p_value = 2 * stats::pnorm(-abs(z))
  )
  repeats <- seq_along(pooled[[1L]]$estimates)
  list(
    metrics = cbind(pairs, summarise(pooled)),
    differences = new_result(differences[pairs$model != pairs$model[1L], ]),
    by_repeat = new_result(data.frame(
      pairs[rep(seq_along(pooled), each = length(repeats)), ],
      repetition = repeats, estimate = c(sapply(pooled, `[[`, "estimates"))
    ))
  )
}
