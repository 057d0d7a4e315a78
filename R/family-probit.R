# P(event) = pnorm(link).

probit_family <- function() {
  probability <- function(fit, rows, ...) link_mean(fit, rows, TRUE)
  new_family(
    "probit",
    accepts = function(y) {
      (is_numeric_response(y) || is.factor(y) || is.character(y)) &&
        length(unique(y)) <= 2L
    },
    needs = "a `y` with two values",
    read = binary_response,
    discrete = TRUE,
    observed = function(response) {
      list(value = numeric(length(response$y)), side = 2 * response$y - 1)
    },
    scaling = scale_probit,
    # With P >> N the classes separate, and a learned leaf scale would run away.
    prior = list(
      leaf_range = 3, learn_leaf_scale = FALSE, coefficient_sd = 2.5
    ),
    # Assigning in place keeps the shape of a matrix with no columns.
    inverse = function(fit, link) replace(link, TRUE, stats::pnorm(link)),
    predict = probability,
    dependence = function(...) dependence_draws(..., probability = TRUE),
    types = list(class = function(fit, rows, request) {
      is_event <- probability(fit, rows) > 0.5
      stats::setNames(fit$data$response$labels[is_event + 1L], rows$names)
    }),
    log_density = function(fit, link, response, weights) {
      side <- rep(2 * response$y - 1, each = nrow(link))
      stats::pnorm(side * link, log.p = TRUE)
    },
    observe = function(fit, latent) 1 * (latent > 0),
    score = score_probit,
    metrics = c(
      balanced_deviance = "Balanced deviance (lower is better)",
      auc = "AUC (higher is better)", brier = "Brier score (lower is better)"
    ),
    plot = function(held_out, data) {
      plot_calibration(
        calibration_bins(held_out$prediction, data$response$y, data),
        paste("Predicted probability that", event_phrase(data$response))
      )
    },
    facts = function(response) {
      list(
        event = response$labels[2L], non_event = response$labels[1L],
        events = sum(response$y)
      )
    },
    describe = function(facts) {
      paste0(
        "Event: \"", facts$event, "\" (", count_of(facts$events, "row"),
        "), against \"", facts$non_event, "\""
      )
    },
    title = "probit classification",
    link_scale = "the probit scale",
    quantity = function(response) {
      c(
        response = paste("Probability that", event_phrase(response)),
        link = paste("Probit index that", event_phrase(response))
      )
    }
  )
}

event_phrase <- function(response) {
  paste(name_of(response), "is", response$labels[2L])
}

binary_response <- function(y, event, ...) {
  classes <- sort(unique(y))
  check_varies(list(y = match(y, classes) - 1, labels = classes), "`y`")
  if (event_position(event, classes) == 1L) classes <- rev(classes)
  new_response("probit", y == classes[2L], labels = classes)
}

event_position <- function(event, classes) {
  if (is.null(event) && !is.character(classes)) {
    return(2L)
  }
  position <- if (is.atomic(event)) match(event, classes)
  if (length(position) != 1L || is.na(position)) {
    abort_ogbart(paste(
      "{.arg event} must say which value of {.arg y} is the event:",
      "{list_few(classes[1])} or {list_few(classes[2])}."
    ))
  }
  position
}

#' The intercept of a probit fit with no predictors; `value` is minus the offset
#' @noRd
scale_probit <- function(value, side, weight) {
  score <- function(center) {
    margin <- side * (center - value)
    ratio <- stats::dnorm(margin, log = TRUE) -
      stats::pnorm(margin, log.p = TRUE)
    sum(weight * side * exp(ratio))
  }
  root <- stats::uniroot(score, range(value) + c(-10, 10), tol = 1e-10)
  list(center = root$root, scale = 1, sigma = 1)
}

score_probit <- function(held_out, data, balance) {
  y <- data$response$y
  counts <- row_counts(data)
  c(
    if (!is.null(balance)) {
      list(balanced_deviance = balanced_metric(held_out, y, counts, balance))
    },
    list(
      deviance = deviance_metric(held_out, data),
      auc = concordance_metric(held_out$prediction, y, counts),
      brier = mean_metric((y - held_out$prediction)^2, counts)
    )
  )
}

#' Deviance with each event counted `balance` times, and the odds to match
#' @noRd
balanced_metric <- function(held_out, y, counts, balance) {
  log_density <- held_out$log_density + y * log(balance) -
    log1p((balance - 1) * held_out$prediction)
  total_metric(-2 * log_density, counts * balance^y)
}
