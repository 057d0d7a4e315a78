# Ordered classes: P(y <= k) = pnorm(cutpoint_k - link), with the first at 0.

ordinal_family <- function() {
  new_family(
    "ordinal",
    accepts = function(y) {
      (is.ordered(y) || is_numeric_response(y)) &&
        length(unique(y)) %in% 3:MOST_CLASSES
    },
    needs = paste(
      "an ordered factor or numeric `y` with 3 to", MOST_CLASSES, "values"
    ),
    read = function(y, ...) class_response("ordinal", y),
    discrete = TRUE,
    observed = observed_classes,
    scaling = function(value, side, weight) {
      scale_probit(value, ifelse(side > min(side), 1, -1), weight)
    },
    prior = probit_family()$prior,
    inverse = ordinal_probabilities,
    dependence = class_dependence,
    types = list(class = predict_class),
    log_density = function(fit, link, response, weights) {
      edges <- class_edges(fit)
      log_normal_between(
        edges[, response$y + 1] - link, edges[, response$y + 2] - link
      )
    },
    observe = function(fit, latent) {
      passed <- apply(class_edges(fit), 2L, `<`, latent, simplify = FALSE)
      Reduce(`+`, passed)
    },
    residuals = ordinal_residuals,
    score = function(held_out, data, ...) {
      expected <- drop(held_out$prediction %*% seq_along(data$response$labels))
      list(
        deviance = deviance_metric(held_out, data),
        concordance =
          concordance_metric(expected, data$response$y, row_counts(data)),
        brier = class_brier(held_out, data)
      )
    },
    metrics = c(
      concordance = "Concordance (higher is better)",
      brier = "Brier score (lower is better)"
    ),
    plot = plot_class_calibration,
    facts = class_facts,
    describe = function(facts) describe_classes(facts, " < "),
    title = "ordinal probit model",
    link_scale = "the probit scale",
    quantity = class_quantity
  )
}

#' Draws by the ends of the classes' intervals
#' @noRd
class_edges <- function(fit) {
  cutpoints <- startsWith(colnames(fit$parameters), "cutpoint[")
  unname(cbind(-Inf, fit$parameters[, cutpoints, drop = FALSE], Inf))
}

ordinal_probabilities <- function(fit, link) {
  edges <- class_edges(fit)
  classes <- response_columns(fit)
  chances <- lapply(seq_along(classes), function(k) {
    exp(log_normal_between(edges[, k] - link, edges[, k + 1L] - link))
  })
  shape <- c(dim(link), length(classes))
  array(unlist(chances), shape, list(NULL, NULL, classes))
}

#' The log of a normal interval's probability, from the tail that it lies in
#' @noRd
log_normal_between <- function(lower, upper) {
  inner <- stats::pnorm(pmin(upper, -lower), log.p = TRUE)
  outer <- stats::pnorm(pmin(lower, -upper), log.p = TRUE)
  inner + log1p(-exp(outer - inner))
}

#' P(Y < y) - P(Y > y), which for two classes is the event less its probability
#' @noRd
ordinal_residuals <- function(fit, rows, response) {
  chances <- predict_by_draws(fit, rows, NULL)
  rowSums(chances * sign(response$y + 1 - col(chances)))
}
