#' The rows whose noise is probably not the ordinary kind, most probable first
#' @return `NULL` if the model has only one kind.
#' @noRd
outlying_rows <- function(fit) {
  if (!"outlier_rate" %in% colnames(fit$parameters)) {
    return(NULL)
  }
  fit <- thin_to(fit, 200L)
  data <- fit$data
  ordinary <- fit
  ordinary$parameters[, "outlier_rate"] <- 0
  rows <- training_rows(data)
  probability <- summarise_link(fit, rows, function(link, index) {
    ratio <- log_density_draws(ordinary, link, data, index) -
      log_density_draws(fit, link, data, index)
    cbind(1 - colMeans((1 - fit$parameters[, "outlier_rate"]) * exp(ratio)))
  })[, 1L]
  row <- which(probability > 0.5)
  response <- take_response(data$response, row)
  table <- data.frame(
    row,
    name = data$row_names[row] %||% as.character(row),
    family_of(data)$table(response),
    residual = unname(residuals_of(fit, take_rows(rows, row), response)),
    probability = probability[row]
  )
  ranking <- order(-round(table$probability, 3L), -abs(table$residual))
  new_result(table[ranking, ])
}

outlier_lines <- function(table, top = 10L) {
  if (NROW(table) == 0L) {
    return(NULL)
  }
  shown <- utils::head(table, top)
  values <- shown[setdiff(names(shown), c("row", "name", "probability"))]
  cells <- c(
    lapply(values, significant),
    list(probability = decimals(shown$probability, 2L))
  )
  c(
    table_lines(
      paste("Set aside as outliers:", count_of(nrow(table), "row")),
      shown$name, cells
    ),
    if (nrow(table) > top) "  The rest are in summary(fit)$outliers."
  )
}
