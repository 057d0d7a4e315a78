# Ordered classes: P(y <= k) = pnorm(cutpoint_k - link), with the first at 0.

ordinal_family <- function() {
  new_family(
    "ordinal",
    accepts = function(y) {
      (is.ordered(y) || is_numeric_response(y)) &&
        length(unique(y)) %in% 3:MOST_ORDERED_CLASSES
    },
    needs = paste(
      "an ordered factor or numeric `y` with 3 to", MOST_ORDERED_CLASSES,
      "values"
    ),
    read = function(y, ...) {
      classes <- sort(unique(y))
      new_response("ordinal", match(y, classes) - 1, labels = classes)
    },
    discrete = TRUE,
    observed = function(response) {
      list(value = numeric(length(response$y)), side = response$y + 1)
    },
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
    residuals = ordinal_residuals,
    score = function(held_out, data, ...) {
      expected <- drop(held_out$prediction %*% seq_along(data$response$labels))
      list(
        deviance = deviance_metric(held_out, data),
        concordance =
          concordance_metric(expected, data$response$y, row_counts(data))
      )
    },
    metrics = c(concordance = "Concordance (higher is better)"),
    plot = plot_class_calibration,
    facts = class_facts,
    describe = function(facts) describe_classes(facts, " < "),
    title = "ordinal probit model",
    link_scale = "the probit scale",
    quantity = function(response) {
      c(response = "Probability of the class", link = "Probit index")
    }
  )
}

MOST_ORDERED_CLASSES <- 100L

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

plot_class_calibration <- function(fit) {
  chances <- fitted(fit)
  labels <- short_labels(colnames(chances), 25L)
  bins <- do.call(rbind, lapply(seq_along(labels), function(k) {
    is_class <- fit$data$response$y + 1 == k
    cbind(
      calibration_bins(chances[, k], is_class, row_counts(fit$data)),
      class = factor(labels[k], labels)
    )
  }))
  ggplot2::ggplot(bins, ggplot2::aes(.data$fitted, .data$observed)) +
    identity_line() +
    ggplot2::geom_pointrange(
      ggplot2::aes(ymin = .data$lower, ymax = .data$upper),
      colour = ogbart_colours[["estimate"]]
    ) +
    ggplot2::facet_wrap("class") +
    ggplot2::coord_equal(xlim = 0:1, ylim = 0:1) +
    ggplot2::labs(
      x = "Fitted probability", y = "Observed share, with 95% interval"
    ) +
    theme_ogbart()
}
