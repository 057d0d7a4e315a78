#' Each chain's path for each learned parameter
#' @noRd
plot_trace <- function(fit, ...) {
  check_no_dots(...)
  values <- drop_fixed(parameter_matrix(fit))
  # More points than this only make the lines thicker and the file larger.
  shown <- seq(1L, fit$run$draws, by = ceiling(fit$run$draws / 500))
  labels <- short_labels(colnames(values), 30L)
  paths <- expand.grid(
    draw = shown,
    chain = seq_len(fit$run$chains),
    parameter = factor(labels, labels)
  )
  row <- (paths$chain - 1L) * fit$run$draws + paths$draw
  paths$value <- values[cbind(row, as.integer(paths$parameter))]

  ggplot2::ggplot(paths, ggplot2::aes(.data$draw, .data$value)) +
    ggplot2::geom_line(
      ggplot2::aes(colour = factor(.data$chain)),
      linewidth = 0.3, alpha = 0.8
    ) +
    ggplot2::facet_wrap(
      "parameter",
      scales = "free_y", ncol = max(2L, ceiling(length(labels) / 5))
    ) +
    chain_colours(list(linewidth = 1.2, alpha = 1)) +
    ggplot2::labs(x = "Draw", y = NULL) +
    theme_ogbart()
}

#' The leading inclusion probabilities, chain by chain
#' @noRd
plot_chains <- function(fit, level = "variable", top = 15, singletons = FALSE,
                        ...) {
  check_no_dots(...)
  top <- check_count(top)
  items <- reported_items(fit, level, singletons)
  check_any_group(items$listed)
  branches <- branch_table(fit)
  estimates <- item_estimates(fit, branches, items)
  rows <- utils::head(rank_items(estimates, items), top)

  labels <- short_labels(items$info$name[rows])
  pooled <- data.frame(
    label = top_down(mark_copies(labels, items$info[["copies"]][rows])),
    probability = estimates$probability[rows]
  )
  indicators <- item_indicators(fit, branches, items, rows)
  by_chain <- data.frame(
    label = rep(pooled$label, each = fit$run$chains),
    chain = factor(seq_len(fit$run$chains)),
    probability = unlist(lapply(indicators, colMeans))
  )
  probability_plot(by_chain, "Inclusion probability") +
    ggplot2::geom_errorbar(
      ggplot2::aes(xmin = .data$probability, xmax = .data$probability),
      data = pooled, width = 0.8, colour = "grey20"
    ) +
    ggplot2::geom_point(
      ggplot2::aes(colour = .data$chain),
      position = ggplot2::position_dodge(width = 0.5), size = 1.8
    ) +
    chain_colours() +
    ggplot2::labs(caption = "Vertical marks: all chains together")
}

chain_colours <- function(key = list()) {
  ggplot2::scale_colour_viridis_d(
    "Chain",
    end = 0.75, guide = ggplot2::guide_legend(override.aes = key)
  )
}
