#' Plot inclusion, attribution and interactions
#'
#' Plots of the tables from [inclusion()], [attribution()] and [interactions()].
#' Subset the rows of a table first to choose what is shown.
#'
#' Variables are in order of probability, and groups of [evidence][inclusion].
#' Identical groups are drawn as one. Long names take two lines, and lose their
#' middle. Error bars reach two Monte Carlo standard errors each way: they show
#' how far a longer run could move an estimate, and are not credible intervals.
#' An axis of probabilities stops short of 1 if all on it are below one half.
#' In the attribution plot, a last row pools the groups beyond the `top`.
#'
#' @param x The table, with all its columns.
#' @param top The most variables, groups or pairs to show on an axis.
#' @param singletons Whether to show, among groups, the variables that were in
#'   no group.
#' @param ... Must be empty.
#' @return A ggplot object.
#' @examples
#' set.seed(1)
#' X <- matrix(runif(600), 60, dimnames = list(NULL, paste0("g", 1:10)))
#' y <- 4 * X[, 1] + 3 * X[, 2] + rnorm(60, sd = 0.3)
#' groups <- list(a = 1:3, b = 2:6, c = 6:10)
#' fit <- ogbart(X, y, groups, draws = 100, chains = 2, seed = 1)
#'
#' plot(inclusion(fit, "group"))
#' plot(attribution(fit), top = 5)
#' @export
plot.ogbart_inclusion <- function(x, top = 15, singletons = FALSE, ...) {
  check_no_dots(...)
  top <- check_count(top)
  x <- plotted_rows(x, c("name", "probability", "mcse", "prior"), singletons)
  of_groups <- "set" %in% names(x)
  if (of_groups) x <- one_row_per_set(x)
  merit <- if (of_groups) evidence_of(x$probability, x$prior) else x$probability
  x <- utils::head(x[order(-merit), ], top)
  labels <- mark_copies(short_labels(x$name), x[["copies"]])
  x$label <- top_down(mark_class(labels, x[["class"]]))

  roles <- c("Posterior", "Prior")
  colours <- unname(ogbart_colours[c("estimate", "reference")])
  probability_plot(x, "Inclusion probability") +
    error_bars() +
    ggplot2::geom_point(
      ggplot2::aes(x = .data$prior, colour = "Prior", shape = "Prior"),
      size = 2.2
    ) +
    ggplot2::geom_point(
      ggplot2::aes(colour = "Posterior", shape = "Posterior"),
      size = 2.2
    ) +
    ggplot2::scale_colour_manual(NULL, values = colours, limits = roles) +
    ggplot2::scale_shape_manual(NULL, values = c(16, 5), limits = roles)
}

#' @rdname plot.ogbart_inclusion
#' @export
plot.ogbart_attribution <- function(x, top = 12, singletons = FALSE, ...) {
  check_no_dots(...)
  top <- check_count(top)
  columns <- c("variable", "set", "copies", "share", "splits")
  cells <- attribution_cells(plotted_rows(x, columns, singletons), top)
  ggplot2::ggplot(cells, ggplot2::aes(.data$column, .data$row)) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$share), colour = "white") +
    ggplot2::scale_fill_gradient(
      "Share of the variable's splits",
      low = "#E4EDF6", high = ogbart_colours[["estimate"]],
      limits = c(0, 1), breaks = c(0, 0.5, 1), guide = colour_bar()
    ) +
    ggplot2::labs(
      x = NULL, y = NULL, caption = "Blank: the variable is not in the group"
    ) +
    theme_ogbart() +
    ggplot2::theme(
      axis.text.x = ggplot2::element_text(angle = 90, hjust = 1, vjust = 0.5),
      legend.justification = "right",
      panel.border = ggplot2::element_rect(fill = NA, colour = "grey80"),
      panel.grid.major = ggplot2::element_line(colour = "grey96")
    )
}

#' @rdname plot.ogbart_inclusion
#' @export
plot.ogbart_interactions <- function(x, top = 10, singletons = FALSE, ...) {
  check_no_dots(...)
  top <- check_count(top)
  x <- plotted_rows(x, c("first", "second", "strength"), singletons)
  x <- utils::head(x[order(-x$strength), ], top)
  x$label <- top_down(pair_labels(x$first, x$second))
  ggplot2::ggplot(x, ggplot2::aes(.data$strength, .data$label)) +
    ggplot2::geom_col(fill = ogbart_colours[["estimate"]], width = 0.6) +
    # An axis that ended at the strongest pair would make any pair look strong.
    ggplot2::expand_limits(x = 0.05) +
    ggplot2::labs(x = "Share of variance beyond the main effects", y = NULL) +
    theme_ogbart()
}

#' The rows of a table of results that a plot may show
#' @noRd
plotted_rows <- function(x, columns, singletons) {
  check_flag(singletons)
  check_result_columns(x, columns)
  if (nrow(x) == 0L) {
    abort_ogbart("There is nothing to plot: the table has no rows.")
  }
  if (!singletons && "singleton" %in% names(x)) {
    check_any_group(!x$singleton)
    x <- x[!x$singleton, ]
  }
  new_result(x)
}

check_result_columns <- function(x, columns) {
  absent <- setdiff(columns, names(x))
  if (length(absent) > 0L) {
    abort_ogbart("The plot needs the column{?s} {.field {absent}}.")
  }
}

one_row_per_set <- function(x) {
  joint <- c("set_probability", "set_mcse", "set_prior")
  check_result_columns(x, c(joint, "copies"))
  x <- x[!duplicated(x$set), ]
  x[c("name", "probability", "mcse", "prior")] <- x[c("set", joint)]
  x
}

#' A row per tile: the leading variables, by the sets with most of their splits
#' @noRd
attribution_cells <- function(x, top) {
  variables <- utils::head(unique(x$variable), top)
  x <- x[x$variable %in% variables, ]
  credit <- rowsum(x$splits, x$set, reorder = FALSE)
  sets <- utils::head(unique(x$set)[order(-credit)], top)
  set_labels <- mark_copies(short_labels(sets), x$copies[match(sets, x$set)])
  # A last row holds the rest, so that no variable or share goes missing.
  rows <- top_down(c(set_labels, "(other groups)"))
  x$row <- rows[match(x$set, sets, nomatch = length(rows))]

  cell <- match(x$variable, variables) * length(rows) + as.integer(x$row)
  cells <- droplevels(x[!duplicated(cell), c("variable", "row")])
  # Rounding can take a sum of shares past 1, which is off the colour scale.
  cells$share <- pmin(1, rowsum(x$share, cell, reorder = FALSE)[, 1L])
  cells$column <- factor(cells$variable, variables, short_labels(variables, 20))
  cells
}

#' "a x b" where that is short, and otherwise a line for each name
#' @noRd
pair_labels <- function(first, second, width = 44L) {
  clip <- function(name) {
    long <- nchar(name, "width") > width
    ifelse(long, paste0(strtrim(name, width - 3L), "..."), name)
  }
  long <- nchar(first, "width") + nchar(second, "width") > width
  paste0(clip(first), ifelse(long, "\n", " "), "\u00d7 ", clip(second))
}

#' A factor that puts the labels on the y axis in order, the first at the top
#' @noRd
top_down <- function(labels) {
  labels <- make.unique(labels, sep = " #")
  factor(labels, rev(labels))
}

#' Empty axes for a `probability` against each `label`
#' @noRd
probability_plot <- function(table, title) {
  # On an axis that ran to 1, small probabilities could not be told apart.
  limits <- function(range) {
    c(0, if (range[2L] > 0 && range[2L] < 0.5) max(pretty(c(0, range))) else 1)
  }
  ggplot2::ggplot(table, ggplot2::aes(.data$probability, .data$label)) +
    ggplot2::scale_x_continuous(title, limits = limits, expand = c(0.025, 0)) +
    ggplot2::labs(y = NULL) +
    theme_ogbart()
}

error_bars <- function() {
  list(
    ggplot2::geom_linerange(
      ggplot2::aes(
        xmin = pmax(0, .data$probability - 2 * .data$mcse),
        xmax = pmin(1, .data$probability + 2 * .data$mcse)
      ),
      colour = ogbart_colours[["band"]], linewidth = 1.6, na.rm = TRUE
    ),
    ggplot2::labs(caption = "Bars: \u00b1 2 Monte Carlo standard errors")
  )
}
