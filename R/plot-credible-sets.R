#' @rdname credible_sets
#' @export
plot.ogbart_credible_sets <- function(x, top = 8, ...) {
  check_no_dots(...)
  top <- check_count(top)
  check_result_columns(
    x, c("members", "probability", "mcse", "member_probability")
  )
  if (nrow(x) == 0L) {
    return(
      ggplot2::ggplot() +
        ggplot2::labs(title = "No credible set") +
        theme_ogbart()
    )
  }
  rows <- do.call(rbind, lapply(seq_len(nrow(x)), set_rows, x, top))
  rows$label <- top_down(rows$text)
  rows$panel <- factor(rows$panel, unique(rows$panel))

  roles <- c("Credible set", "Member")
  colours <- unname(ogbart_colours[c("estimate", "reference")])
  probability_plot(rows, "Probability of mattering") +
    error_bars() +
    ggplot2::geom_point(
      ggplot2::aes(colour = .data$role, shape = .data$role),
      size = 2.2
    ) +
    ggplot2::scale_y_discrete(labels = stats::setNames(rows$text, rows$label)) +
    ggplot2::facet_grid(panel ~ ., scales = "free_y", space = "free_y") +
    ggplot2::scale_colour_manual(NULL, values = colours, limits = roles) +
    ggplot2::scale_shape_manual(NULL, values = c(16, 1), limits = roles) +
    ggplot2::theme(
      panel.border = ggplot2::element_rect(fill = NA, colour = "grey80"),
      strip.text.y = ggplot2::element_blank()
    )
}

#' A row for the set and one for each leading member; lone members share a panel
#' @noRd
set_rows <- function(index, sets, top) {
  members <- sets$members[[index]]
  lone <- length(members) == 1L
  shown <- seq_len(if (lone) 0L else min(top, length(members)))
  heading <- if (lone) {
    short_labels(members)
  } else {
    hidden <- length(members) - length(shown)
    paste0(
      "Any of these ", length(members),
      if (hidden > 0L) paste0(" (", hidden, " not shown)")
    )
  }
  data.frame(
    panel = if (lone) 0L else index,
    text = c(
      mark_class(heading, sets[["class"]][index]), short_labels(members[shown])
    ),
    role = c("Credible set", rep("Member", length(shown))),
    probability = c(
      sets$probability[index], sets$member_probability[[index]][shown]
    ),
    mcse = c(sets$mcse[index], rep(NA, length(shown)))
  )
}
