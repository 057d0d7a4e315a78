#' Directions and sizes of effects
#'
#' For a variable, the *effect* is the change in the link as it goes from its
#' lower to its upper quartile, averaged over the training rows, **given that it
#' is included**. The link is the mean response, the probit index or the log
#' time, so a positive effect means a higher response, a likelier event or a
#' *longer* survival. Read it beside `probability`: the effect of an improbable
#' variable is what it would do if it did anything.
#'
#' If the quartiles are equal, as for a rare mutation, the change is between
#' that value and the median of those on its fuller side. An unordered factor
#' goes from its first level to the one that differs most. A curve that rises
#' and falls can have an effect near zero and still a large `share`; draw it
#' with [partial_dependence()].
#'
#' A group has no direction, so its effect is the share of the link's variance
#' that its branches explain, given that it is included.
#'
#' Like all findings, these come from the model without a background.
#'
#' @inheritParams inclusion
#' @param ... Must be empty.
#' @param interval The probability that the interval holds.
#' @return A data frame with a [plot method][plot.ogbart_shapley] and a row for
#'   each variable or group, the largest `share` first:
#'
#'   * `name`, and `probability` that it is included. Identical groups count as
#'     one, under the name of the first.
#'   * `effect`, `lower`, `upper`: the posterior mean and the ends of the
#'     credible interval; `NA` if no draw includes it.
#'   * `share`: its share of the variance of the fitted link, over all draws.
#'     This is the covariance of its [shapley()] values with the fitted link,
#'     over the variance. With the covariates' the shares add up to 1, and one
#'     that offsets others is negative.
#'   * `change` (variables): the two values that are compared.
#'   * `singleton` (groups): whether it is just a variable that was in no group.
#'
#'   A multiclass fit has a row for each `class` too, about that class's link
#'   less the mean of all classes' links.
#' @examples
#' set.seed(1)
#' X <- matrix(runif(600), 60, dimnames = list(NULL, paste0("g", 1:10)))
#' y <- 4 * X[, 1] - 3 * X[, 5] + rnorm(60, sd = 0.3)
#' groups <- list(a = 1:3, b = 2:6, c = 6:10)
#' fit <- ogbart(X, y, groups, draws = 100, chains = 2, seed = 1)
#'
#' head(effect_sizes(fit))
#' effect_sizes(fit, "group")
#' plot(effect_sizes(fit))
#' @export
effect_sizes <- function(fit, level = "variable", ..., interval = 0.95) {
  fit <- sparse_fit(open_fit(fit))
  check_no_dots(...)
  tails <- interval_tails(check_number(interval, 0, 1, open = TRUE))
  explainer <- new_explainer(fit, level)
  players <- seq_len(nrow(explainer$info))
  branches <- branch_table(fit)
  branches$player <- explainer$of_membership[branches$membership]
  inclusion <- inclusion_estimates(
    fit, branches$draw, branches$player, length(players)
  )
  deviations <- fitted_deviations(explainer)
  effects <- if (level == "variable") {
    variable_effects(explainer, unique(branches$player))
  } else {
    group_effects(explainer)
  }
  table <- do.call(rbind, lapply(seq_along(effects), function(link) {
    table <- data.frame(name = explainer$info$name)
    table$class <- link_columns(fit)[link]
    table$probability <- inclusion$probability
    table <- cbind(table, summarise_effects(effects[[link]], players, tails))
    table$share <- variance_shares(explainer, link, deviations[, link])
    table$change <- effects[[link]]$change
    table$singleton <- explainer$info$singleton
    table
  }))
  structure(
    new_result(
      table[order(-table$share, -table$probability), ], "ogbart_effects"
    ),
    quantity = link_quantity(fit), interval = interval
  )
}

variance_shares <- function(explainer, link, deviations) {
  values <- shapley_means(explainer, link, explainer$reference)
  covariances <- crossprod(values, deviations)[seq_len(nrow(explainer$info))]
  share_of(covariances, sum(deviations^2))
}

#' For each link: the `player` and `effect` of each draw that includes one of
#' `variables`, and every variable's `change` in words
#' @noRd
variable_effects <- function(explainer, variables) {
  fit <- explainer$fit
  points <- compared_values(fit$data, variables)
  lapply(seq_len(n_links(fit)), function(link) {
    found <- explain_link(
      explainer, link, "main_effects",
      rows = list(x = points), players = variables
    )
    values <- t(matrix(found$values * fit$scaling$scale, nrow(points)))
    changes <- values - values[, 1L]
    to <- furthest_points(points, changes, found$player)
    seen <- unique(found$player)
    change <- rep(NA_character_, ncol(points))
    change[seen] <- paste(
      value_text(points[1L, seen], fit$data$levels[seen]), "to",
      value_text(points[cbind(to[seen], seen)], fit$data$levels[seen])
    )
    list(
      player = found$player, change = change,
      effect = changes[cbind(seq_along(found$player), to[found$player])]
    )
  })
}

#' A column of two or more values for each of `variables`, padded with `NA`
#' @noRd
compared_values <- function(data, variables) {
  is_factor <- data$variables$n_levels > 0L
  values <- lapply(variables, function(j) {
    column <- data$x[, j]
    if (is_factor[j]) sort(unique(column)) else distinct_quartiles(column)
  })
  points <- matrix(NA_real_, max(2L, lengths(values)), length(is_factor))
  cells <- cbind(sequence(lengths(values)), rep(variables, lengths(values)))
  replace(points, cells, as.double(unlist(values)))
}

#' Observed values; one is `NA` if only its being missing can matter
#' @noRd
distinct_quartiles <- function(x) {
  at <- function(x, p) {
    stats::quantile(x, p, na.rm = TRUE, names = FALSE, type = 1L)
  }
  ends <- at(x, c(0.25, 0.75))
  if (!isTRUE(ends[1L] == ends[2L])) {
    return(ends)
  }
  below <- x[which(x < ends[1L])]
  above <- x[which(x > ends[1L])]
  if (length(below) > length(above)) {
    c(at(below, 0.5), ends[1L])
  } else {
    c(ends[1L], at(above, 0.5))
  }
}

#' For each variable, the row of `points` that differs most from the first
#' @noRd
furthest_points <- function(points, changes, player) {
  seen <- unique(player)
  sizes <- abs(rowsum(changes, player, reorder = FALSE))[, -1L, drop = FALSE]
  sizes[t(is.na(points[-1L, seen, drop = FALSE]))] <- -1
  replace(integer(ncol(points)), seen, max.col(sizes, "first") + 1L)
}

#' Each value as the user knows it; `levels` has its labels or `NULL`
#' @noRd
value_text <- function(values, levels) {
  text <- formatC(values, digits = 4L, format = "g", width = 1L)
  for (k in which(lengths(levels) > 0L)) text[k] <- levels[[k]][values[k]]
  replace(text, is.na(values), "missing")
}

#' As `variable_effects()`, with each draw's share of that draw's variance
#' @noRd
group_effects <- function(explainer) {
  fit <- explainer$fit
  links <- link_draws(fit, modelled_rows(explainer))
  dim(links) <- c(dim(links)[1:2], n_links(fit))
  lapply(seq_len(n_links(fit)), function(link) {
    deviations <- centre_columns(t(matrix(links[, , link], nrow(links))))
    found <- explain_link(
      explainer, link, "weighted_shapley",
      weights = deviations / fit$scaling$scale
    )
    totals <- colSums((deviations / fit$scaling$scale)^2)
    list(
      player = found$player,
      effect = share_of(found$values, totals[found$draw])
    )
  })
}

#' The mean and interval of each of `players`, over the draws that include it
#' @noRd
summarise_effects <- function(effects, players, tails) {
  position <- match(effects$player, players)
  draws <- split_by_code(effects$effect, position, length(players))
  estimates <- matrix(
    NA_real_, length(players), 3L,
    dimnames = list(NULL, c("effect", "lower", "upper"))
  )
  for (k in which(lengths(draws) > 0L)) {
    estimates[k, ] <- c(
      mean(draws[[k]]), stats::quantile(draws[[k]], tails, names = FALSE)
    )
  }
  as.data.frame(estimates)
}

#' Which way each of the named variables acts, for a summary
#'
#' With several links, it is that of the class which the variable moves most.
#' @noRd
effect_directions <- function(fit, names) {
  variables <- match(names, fit$data$variables$name)
  effects <- variable_effects(new_explainer(fit, "variable"), variables)
  vapply(variables, function(j) {
    draws <- lapply(effects, function(link) link$effect[link$player == j])
    link <- which.max(abs(vapply(draws, sum, 0)))
    draws <- draws[[link]]
    if (length(draws) == 0L || fit$data$variables$n_levels[j] > 2L) {
      return(NA_character_)
    }
    # Counting one draw against it keeps a handful from settling the matter.
    is_clear <- c(up = sum(draws > 0), down = sum(draws < 0)) >=
      0.975 * (length(draws) + 1)
    if (!any(is_clear)) {
      return("unclear")
    }
    paste(c(link_columns(fit)[link], names(which(is_clear))), collapse = " ")
  }, "")
}
