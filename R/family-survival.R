# log(time) = link + noise, with right censoring.

survival_family <- function() {
  new_family(
    "survival",
    accepts = function(y) inherits(y, "Surv"),
    needs = "a `y` made by `survival::Surv(time, status)`",
    read = survival_response,
    recode = function(y, response) new_response("survival", y[, 1L], y[, 2L]),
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
        deviance = deviance_metric(held_out, data)
      )
    },
    metrics = c(concordance = "Concordance (higher is better)"),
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
      c(response = "Median survival time", link = "Mean log time")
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

#' Kaplan-Meier and fitted survival curves of each third of the predictions
#' @noRd
plot_risk_groups <- function(fit) {
  labels <- c("Shortest third", "Middle third", "Longest third")
  third <- rank_bins(predict(fit, type = "link"), 3L)
  curves <- lapply(sort(unique(third)), function(k) {
    rows <- which(third == k)
    observed <- survival_table(fit$data$response)[rows, ]
    steps <- survival::survfit(survival::Surv(time, status) ~ 1, observed)
    steps <- list(time = c(0, steps$time), survival = c(1, steps$surv))
    rbind(
      data.frame(steps, curve = "Kaplan-Meier", third = k),
      data.frame(mean_survival(fit, rows), curve = "Fitted", third = k)
    )
  })
  curves <- do.call(rbind, curves)
  curves$third <- factor(curves$third, 3:1, rev(labels))
  is_fitted <- curves$curve == "Fitted"
  mapping <- ggplot2::aes(
    .data$time, .data$survival,
    colour = .data$third, linetype = .data$curve
  )
  ggplot2::ggplot(curves, mapping) +
    ggplot2::geom_step(data = curves[!is_fitted, ]) +
    ggplot2::geom_line(data = curves[is_fitted, ]) +
    ggplot2::scale_colour_viridis_d(end = 0.75) +
    ggplot2::scale_linetype_manual(values = c("Kaplan-Meier" = 1, Fitted = 2)) +
    ggplot2::coord_cartesian(ylim = 0:1) +
    ggplot2::labs(
      x = "Time", y = "Probability of survival",
      colour = "Fitted time", linetype = NULL
    ) +
    theme_ogbart() +
    ggplot2::theme(legend.position = "right")
}

#' The fitted survival curve, averaged over `rows`, for as long as they last
#' @noRd
mean_survival <- function(fit, rows) {
  # Denser at the start, where a log-normal curve bends most.
  times <- max(fit$data$response$y[rows]) * seq(0, 1, length.out = 40L)^2
  rows <- spread_sample(rows, 200L)
  curves <- predict_survival(
    thin_to(fit, 100L), training_rows(fit$data, rows),
    list(weights = row_weights(fit$data)[rows], times = times, tails = NULL)
  )
  data.frame(time = times, survival = unname(colMeans(curves)))
}
