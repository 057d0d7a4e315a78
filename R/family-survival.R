# log(time) = link + noise, with right censoring.

survival_family <- function() {
  new_family(
    "survival",
    accepts = function(y) inherits(y, "Surv"),
    needs = "a `y` made by `survival::Surv(time, status)`",
    read = survival_response,
    recode = function(y, response, samples = NULL) {
      if (!is.null(samples)) {
        return(survival_response(y, samples))
      }
      new_response("survival", y[, 1L], unname(y[, 2L]))
    },
    check = function(response, where) {
      if (!any(response$status == 1)) {
        abort_ogbart("There are no events in {where}: every time is censored.")
      }
      check_varies(response, where)
    },
    observed = function(response) {
      list(value = log(response$y), side = 1 - response$status)
    },
    log_jacobian = function(response) -sum(response$status * log(response$y)),
    scaling = scale_survival,
    prior = list(
      leaf_range = 0.5, learn_leaf_scale = FALSE, coefficient_sd = 0.5
    ),
    inverse = function(fit, link) exp(link),
    point = function(fit, link, weights) {
      exp(predictive_quantiles(fit, link, weights, 0.5)[, 1L])
    },
    dependence = function(...) exp(dependence_draws(...)),
    types = list(survival = predict_survival),
    log_density = survival_log_density,
    residuals = function(fit, rows, response) {
      log(response$y) - link_mean(fit, rows)
    },
    strata = function(response) cbind(response$status, response$y),
    score = function(held_out, data, ...) {
      times <- survival::Surv(data$response$y, data$response$status)
      list(
        concordance = concordance_metric(held_out$prediction, times),
        deviance = deviance_metric(held_out, data),
        brier = survival_brier(held_out$survival, data$response)
      )
    },
    metrics = c(
      concordance = "Concordance (higher is better)",
      brier = "Brier score (lower is better)"
    ),
    follow_up = survival_times,
    plot = plot_risk_groups,
    table = survival_table,
    facts = function(response) list(events = sum(response$status)),
    describe = function(facts) {
      paste0(
        "Times: ", count_of(facts$events, "event"), ", ",
        with_commas(facts$rows - facts$events), " censored"
      )
    },
    title = "log-normal survival model",
    link_scale = "log time",
    quantity = function(response) {
      titles <- c(response = "Median survival time", link = "Mean log time")
      replace(titles, TRUE, paste0(titles, " (", name_of(response), ")"))
    }
  )
}

survival_response <- function(y, samples, ...) {
  if (!identical(attr(y, "type"), "right")) {
    abort_ogbart(c(
      "{.arg y} must be right-censored, not of type {.val {attr(y, 'type')}}.",
      i = "Use {.code Surv(time, status)} with a 0/1 or logical status."
    ))
  }
  y <- unclass(y)
  time <- read_sample_vector(y[, 1L], samples, "y")
  status <- read_sample_vector(y[, 2L], samples, "y")
  check_each_row(
    time <= 0, "y", "has a time of zero or less",
    "The model is for the logarithm of time, so times must be positive."
  )
  new_response("survival", time, status = as.double(status))
}

survival_table <- function(response) {
  data.frame(time = response$y, status = response$status)
}

#' A censored normal fit with no predictors, since the range of censored times
#' says little about the range of the true ones
#' @noRd
scale_survival <- function(value, side, weight) {
  start <- c(mean(value), stats::sd(value))
  if (!isTRUE(start[2L] > 0)) {
    return(list(center = start[1L], scale = 0))
  }
  standard <- (value - start[1L]) / start[2L]
  deviance <- function(theta) {
    z <- (standard - theta[1L]) * sqrt(weight) / exp(theta[2L])
    censored <- stats::pnorm(-z[side != 0], log.p = TRUE)
    (sum(z[side == 0]^2 / 2 + theta[2L]) - sum(censored)) / length(z)
  }
  # The bounds keep the fit finite when every event comes last.
  spread <- log(mean(weight)) / 2
  theta <- stats::optim(
    c(0, spread), deviance,
    method = "L-BFGS-B", lower = c(-20, spread - 3), upper = c(20, spread + 3),
    control = list(factr = 1e4)
  )$par
  sigma <- start[2L] * exp(theta[2L])
  list(
    center = start[1L] + start[2L] * theta[1L],
    scale = 4 * sigma / sqrt(mean(weight)), sigma = sigma
  )
}

#' A censored time contributes the probability of surviving past it
#' @noRd
survival_log_density <- function(fit, link, response, weights) {
  margin <- sweep(link, 2L, log(response$y))
  died <- response$status == 1
  density <- noise_log_density(fit, margin[, died, drop = FALSE], weights[died])
  link[, died] <- sweep(density, 2L, log(response$y[died]))
  link[, !died] <-
    noise_log_below(fit, margin[, !died, drop = FALSE], weights[!died])
  link
}

predict_survival <- function(fit, rows, request) {
  times <- request$times
  check_memory(
    (if (is.null(request$tails)) 2 else 9) * nrow(rows$x) * length(times),
    "the survival curves", "Use fewer rows or times."
  )
  curves <- summarise_link(fit, rows, function(link, index) {
    at_times <- lapply(log(times), function(log_time) {
      alive <-
        exp(noise_log_below(fit, link - log_time, request$weights[index]))
      cbind(colMeans(alive), column_quantiles(alive, request$tails))
    })
    do.call(cbind, at_times)
  })
  ends <- 1L + length(request$tails)
  by_end <- order(rep(seq_len(ends), length(times)))
  shape_predictions(curves[, by_end, drop = FALSE], rows, as.character(times))
}

#' By default, times spread evenly over most of the events
#' @noRd
survival_times <- function(response, times) {
  events <- response$y[response$status == 1]
  times <- times %||% stats::quantile(events, 1:18 / 20, type = 1L)
  if (any(check_times(times, "survival") > max(response$y))) {
    abort_ogbart(
      "{.arg times} cannot go past the longest follow-up, {max(response$y)}."
    )
  }
  sort(unique(as.double(times)))
}

#' The squared error of the `curves`, averaged over their times
#'
#' A row whose state is known stands for those censored before then, so it is
#' divided by its chance of being followed that long.
#' @noRd
survival_brier <- function(curves, response) {
  steps <- kaplan_meier(response)
  # A death comes before a censoring at the same time.
  hazard <- steps$n.censor / pmax(steps$n.risk - steps$n.event, 1)
  followed <- function(time, ...) {
    c(1, cumprod(1 - hazard))[findInterval(time, steps$time, ...) + 1L]
  }
  alive <- outer(response$y, response$times, `>`)
  weights <- ifelse(
    alive, 1 / followed(response$times)[col(alive)],
    response$status / followed(response$y, left.open = TRUE)
  )
  mean_metric(rowMeans(weights * (alive - curves)^2), rep(1, nrow(curves)))
}

kaplan_meier <- function(response) {
  survival::survfit(
    survival::Surv(time, status) ~ 1, survival_table(response),
    timefix = FALSE
  )
}

#' Kaplan-Meier and predicted survival curves of each third of the predictions
#' @noRd
plot_risk_groups <- function(held_out, data) {
  labels <- c("Shortest third", "Middle third", "Longest third")
  third <- factor(rank_bins(held_out$prediction, 3L), 3:1, rev(labels))
  thirds <- split(seq_along(third), third, drop = TRUE)
  observed <- do.call(rbind, lapply(thirds, function(rows) {
    steps <- kaplan_meier(take_response(data$response, rows))
    # Each step is drawn from the time that it starts to the next.
    held <- function(x) rep(c(1, x), each = 2L)[-2L * length(x) - 2L]
    data.frame(
      third = third[rows[1L]], time = c(0, rep(steps$time, each = 2L)),
      survival = held(steps$surv), lower = held(steps$lower),
      upper = held(steps$upper)
    )
  }))
  predicted <- do.call(rbind, lapply(thirds, function(rows) {
    data.frame(
      third = third[rows[1L]], time = c(0, data$response$times),
      survival = c(1, unname(colMeans(held_out$survival[rows, , drop = FALSE])))
    )
  }))
  ggplot2::ggplot(observed, ggplot2::aes(.data$time, .data$survival)) +
    ggplot2::geom_ribbon(
      ggplot2::aes(ymin = .data$lower, ymax = .data$upper, fill = .data$third),
      alpha = 0.12, na.rm = TRUE, show.legend = FALSE
    ) +
    ggplot2::geom_path(
      ggplot2::aes(colour = .data$third, linetype = "Observed, with 95% band")
    ) +
    ggplot2::geom_line(
      ggplot2::aes(colour = .data$third, linetype = "Predicted"), predicted
    ) +
    ggplot2::scale_colour_viridis_d(end = 0.75) +
    ggplot2::scale_fill_viridis_d(end = 0.75) +
    ggplot2::coord_cartesian(ylim = 0:1) +
    ggplot2::labs(
      x = paste0("Time (", name_of(data$response), ")"),
      y = "Probability of survival", colour = "Predicted time", linetype = NULL
    ) +
    theme_ogbart() +
    ggplot2::theme(legend.position = "right")
}
