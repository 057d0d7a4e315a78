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

rmse_metric <- function(errors, weights) {
  mse <- total_metric(errors^2, weights / sum(weights))
  rmse <- sqrt(mse$estimate)
  list(estimate = rmse, influence = mse$influence / (2 * rmse))
}

#' The area under the ROC curve, with DeLong's influences; ties count half
#' @noRd
auc_metric <- function(score, y, counts) {
  level <- match(score, sort(unique(score)))
  share_below <- function(share) {
    at_level <- unname(rowsum(share, level)[, 1L])
    (cumsum(at_level) - at_level / 2)[level]
  }
  events <- counts * y / sum(counts * y)
  others <- counts * (1 - y) / sum(counts * (1 - y))
  beaten <- share_below(others)
  auc <- sum(events * beaten)
  list(
    estimate = auc,
    influence = events * (beaten - auc) +
      others * (1 - share_below(events) - auc)
  )
}

#' One metric over the repeats: their `estimates` and mean `influence`
#' @noRd
pool_repeats <- function(metrics) {
  influences <- lapply(unname(metrics), `[[`, "influence")
  list(
    estimates = vapply(unname(metrics), `[[`, numeric(1L), "estimate"),
    influence = Reduce(`+`, influences) / length(metrics)
  )
}

#' Standard error from the rows' influences, with units taken as independent
#' @noRd
influence_error <- function(influence, unit) {
  by_unit <- rowsum(influence, unit)
  sqrt(length(by_unit) * stats::var(by_unit[, 1L]))
}

#' Tables of metrics by repeat, on average, and against the first model
#' @noRd
cv_scores <- function(predictions, data, unit, balance) {
  models <- unique(predictions$model)
  by_model <- split(predictions, factor(predictions$model, models))
  scores <- lapply(by_model, function(held_out) {
    by_repeat <- split(held_out, held_out$repetition)
    lapply(by_repeat, family_of(data)$score, data, balance = balance)
  })
  pairs <- expand.grid(
    model = models, metric = names(scores[[1L]][[1L]]),
    stringsAsFactors = FALSE, KEEP.OUT.ATTRS = FALSE
  )
  pooled <- Map(
    function(model, metric) pool_repeats(lapply(scores[[model]], `[[`, metric)),
    pairs$model, pairs$metric,
    USE.NAMES = FALSE
  )
  list(
    metrics = cbind(pairs, metric_table(pooled, unit)),
    differences = difference_table(pairs, pooled, unit),
    by_repeat = repeat_table(pairs, pooled)
  )
}

metric_table <- function(pooled, unit) {
  data.frame(
    estimate = vapply(pooled, function(x) mean(x$estimates), numeric(1L)),
    se = vapply(pooled, pooled_error, numeric(1L), unit)
  )
}

#' The error from the sample of rows, and that from the choice of folds
#' @noRd
pooled_error <- function(metric, unit) {
  repeats <- length(metric$estimates)
  between <- if (repeats > 1L) stats::var(metric$estimates) / repeats else 0
  sqrt(influence_error(metric$influence, unit)^2 + between)
}

difference_table <- function(pairs, pooled, unit) {
  reference <- match(pairs$metric, pairs$metric)
  others <- which(reference != seq_along(reference))
  differences <- lapply(others, function(i) {
    Map(`-`, pooled[[i]], pooled[[reference[i]]])
  })
  table <- metric_table(differences, unit)
  z <- ifelse(table$estimate == 0, 0, table$estimate / table$se)
  data.frame(
    model = pairs$model[others], reference = pairs$model[reference[others]],
    metric = pairs$metric[others], difference = table$estimate, se = table$se,
    p_value = 2 * stats::pnorm(-abs(z))
  )
}

repeat_table <- function(pairs, pooled) {
  repeats <- length(pooled[[1L]]$estimates)
  data.frame(
    model = rep(pairs$model, each = repeats),
    metric = rep(pairs$metric, each = repeats),
    repetition = seq_len(repeats),
    estimate = unlist(lapply(pooled, `[[`, "estimates"))
  )
}
