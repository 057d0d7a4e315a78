# What the families with three or more classes share.

MOST_CLASSES <- 100L

class_response <- function(family, y) {
  check_each_row(
    trimws(y) == "", "y", "is blank", "Remove rows whose class is missing."
  )
  classes <- sort(unique(y), method = "radix")
  new_response(family, match(y, classes) - 1, labels = classes)
}

observed_classes <- function(response) {
  list(value = numeric(length(response$y)), side = response$y + 1)
}

predict_class <- function(fit, rows, request) {
  best <- max.col(predict_by_draws(fit, rows, NULL), "first")
  stats::setNames(fit$data$response$labels[best], rows$names)
}

#' Draws by `values` by classes: the mean probabilities over `rows`
#' @noRd
class_dependence <- function(fit, rows, variables, values) {
  inverse <- family_of(fit$data)$inverse
  at_point <- function(point) {
    rows$x[, variables] <- rep(point, each = nrow(rows$x))
    sums <- map_link_chunks(fit, rows, function(link, index) {
      rowSums(aperm(inverse(fit, link), c(1L, 3L, 2L)), dims = 2L)
    })
    Reduce(`+`, sums) / nrow(rows$x)
  }
  by_point <- apply(values, 1L, at_point, simplify = FALSE)
  aperm(simplify2array(by_point, except = NULL), c(1L, 3L, 2L))
}

class_facts <- function(response) {
  rows <- tabulate(response$y + 1, length(response$labels))
  list(classes = stats::setNames(rows, response$labels))
}

describe_classes <- function(facts, between) {
  rows <- vapply(facts$classes, with_commas, "")
  each <- paste0("\"", names(rows), "\" (", rows, ")")
  paste("Classes:", paste(each, collapse = between))
}

class_quantity <- function(response) {
  c(
    response = paste("Probability of each class of", name_of(response)),
    link = paste("Probit index of", name_of(response))
  )
}

#' Rows by classes: 1 at the class that each row has
#' @noRd
class_indicators <- function(response) {
  1 * outer(response$y + 1, seq_along(response$labels), `==`)
}

class_brier <- function(held_out, data) {
  errors <- class_indicators(data$response) - held_out$prediction
  mean_metric(rowSums(errors^2), row_counts(data))
}

plot_class_calibration <- function(held_out, data) {
  observed <- class_indicators(data$response)
  labels <- short_labels(colnames(held_out$prediction), 25L)
  bins <- do.call(rbind, lapply(seq_along(labels), function(k) {
    cbind(
      calibration_bins(held_out$prediction[, k], observed[, k], data),
      class = factor(labels[k], labels)
    )
  }))
  name <- name_of(data$response)
  plot_calibration(bins, paste("Predicted probability, by", name)) +
    ggplot2::facet_wrap("class")
}
