# Classes in no order. Each has a link, and a row takes the class whose link is
# the largest after independent normal noise, so no class is a reference.

multiclass_family <- function() {
  new_family(
    "multiclass",
    # Text that seldom repeats is a measurement or a name that was misread.
    accepts = function(y) {
      (is.factor(y) || is.character(y) || is_numeric_response(y)) &&
        length(unique(y)) %in% 3:min(max(length(y) %/% 3L, 5L), MOST_CLASSES)
    },
    needs = paste(
      "a `y` with 3 to", MOST_CLASSES, "classes that repeat"
    ),
    read = function(y, ...) class_response("multiclass", y),
    discrete = TRUE,
    links = function(response) length(response$labels),
    observed = observed_classes,
    scaling = function(value, side, weight) {
      if (any(value != 0)) {
        abort_ogbart("An {.arg offset} needs classes that have an order.")
      }
      list(center = 0, scale = 1, sigma = 1)
    },
    prior = probit_family()$prior,
    inverse = function(fit, link) {
      chances <- call_rust("class_chances", link = link, classes = n_links(fit))
      array(chances, dim(link), list(NULL, NULL, response_columns(fit)))
    },
    dependence = class_dependence,
    types = list(class = predict_class),
    log_density = function(fit, link, response, weights) {
      logs <- call_rust(
        "class_chances",
        link = link, classes = n_links(fit),
        observed = rep(as.integer(response$y) + 1L, each = nrow(link))
      )
      matrix(logs, nrow(link))
    },
    observe = function(fit, latent) {
      max.col(matrix(latent, ncol = n_links(fit)), "first")
    },
    residuals = function(fit, rows, response) {
      chances <- predict_by_draws(fit, rows, NULL)
      1 - rowSums(class_indicators(response) * chances)
    },
    score = score_multiclass,
    metrics = c(
      accuracy = "Accuracy (higher is better)",
      brier = "Brier score (lower is better)"
    ),
    plot = plot_class_calibration,
    facts = class_facts,
    describe = function(facts) describe_classes(facts, ", "),
    title = "multiclass probit model",
    link_scale = "each class's link",
    quantity = class_quantity
  )
}

score_multiclass <- function(held_out, data, ...) {
  is_right <- max.col(held_out$prediction, "first") == data$response$y + 1
  list(
    deviance = deviance_metric(held_out, data),
    accuracy = mean_metric(is_right, row_counts(data)),
    brier = class_brier(held_out, data)
  )
}
