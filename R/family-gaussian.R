# The response is the link plus noise.

gaussian_family <- function() {
  new_family(
    "gaussian",
    accepts = is_numeric_response,
    needs = "a numeric `y`",
    read = function(y, ...) new_response("gaussian", y),
    observed = function(response) list(value = response$y, side = 0),
    scaling = scale_gaussian,
    prior = list(
      leaf_range = 0.5, learn_leaf_scale = TRUE, coefficient_sd = 0.5
    ),
    inverse = function(fit, link) link,
    predict = function(fit, rows, weights) link_mean(fit, rows),
    dependence = dependence_draws,
    log_density = function(fit, link, response, weights) {
      noise_log_density(fit, sweep(link, 2L, response$y), weights)
    },
    strata = function(response) cbind(0, response$y),
    score = function(held_out, data, ...) {
      errors <- data$response$y - held_out$prediction
      list(
        rmse = rmse_metric(errors, row_weights(data)),
        deviance = deviance_metric(held_out, data)
      )
    },
    metrics = c(rmse = "RMSE (lower is better)"),
    plot = plot_observed,
    title = "Gaussian regression",
    link_scale = "the response",
    quantity = function(response) {
      title <- paste("Mean of", name_of(response))
      c(response = title, link = title)
    }
  )
}

is_numeric_response <- function(y) {
  (is.numeric(y) || is.logical(y)) && !inherits(y, "Surv")
}

scale_gaussian <- function(value, side, weight) {
  limits <- range(value)
  list(center = mean(limits), scale = diff(limits), sigma = stats::sd(value))
}

plot_observed <- function(held_out, data) {
  limits <- range(held_out[c("prediction", "y")])
  name <- name_of(data$response)
  ggplot2::ggplot(held_out, ggplot2::aes(.data$prediction, .data$y)) +
    identity_line() +
    ggplot2::geom_point(
      colour = ogbart_colours[["estimate"]],
      alpha = min(0.7, max(0.05, 500 / nrow(held_out))), stroke = 0, size = 2
    ) +
    ggplot2::coord_equal(xlim = limits, ylim = limits) +
    ggplot2::labs(x = paste("Predicted", name), y = paste("Observed", name)) +
    theme_ogbart()
}
