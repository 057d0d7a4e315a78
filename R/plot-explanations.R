#' Plot Shapley values and effects
#'
#' For one row, [shapley()] values are drawn as bars, with their intervals if
#' they have any. For a cohort each row is a point, coloured by the rank of its
#' value in the cohort, so that the direction shows. [effect_sizes()] are drawn
#' with their intervals, and darker the more probable they are.
#'
#' @param x The result of [shapley()] or [effect_sizes()].
#' @param row The name or position of one row to explain. By default all are
#'   shown, up to 2,000 spread evenly over the rest.
#' @param top The most variables or groups to show.
#' @param singletons Whether to show, among groups, the variables that were in
#'   no group.
#' @param ... Must be empty.
#' @return A ggplot object.
#' @examples
#' set.seed(1)
#' X <- matrix(runif(600), 60, dimnames = list(NULL, paste0("g", 1:10)))
#' y <- 4 * X[, 1] - 3 * X[, 5] + rnorm(60, sd = 0.3)
#' fit <- ogbart(X, y, draws = 100, chains = 2, seed = 1)
#'
#' values <- shapley(fit, interval = 0.9)
#' plot(values, top = 4)
#' plot(values, row = 7)
#' @export
plot.ogbart_shapley <- function(x, row = NULL, top = 10, ...) {
  check_no_dots(...)
  top <- check_count(top)
  if (nrow(x) == 0L) abort_ogbart("There is nothing to plot: there is no row.")
  plot <- if (is.null(row) && nrow(x) > 1L) {
    plot_cohort(x, top)
  } else {
    plot_patient(x, shapley_row(x, row %||% 1L), top)
  }
  plot +
    ggplot2::labs(
      x = paste0(attr(x, "quantity"), ":\nchange from the baseline"), y = NULL
    ) +
    theme_ogbart()
}

shapley_row <- function(x, row) {
  known <- if (is.character(row)) rownames(x) else seq_len(nrow(x))
  position <- if (is.character(row) || is.numeric(row)) match(row, known)
  if (length(position) != 1L || is.na(position)) {
    abort_ogbart("{.arg row} must be the name or the position of one row.")
  }
  position
}

plot_patient <- function(x, row, top) {
  at_row <- function(values) link_array(values)[row, , , drop = FALSE]
  values <- at_row(x)
  columns <- leading_columns(values, top)
  labels <- vapply(columns, input_label, "", x = x, row = row)
  table <- data.frame(label = top_down(labels), value = c(values[, columns, ]))
  table$class <- class_column(values, length(labels))
  interval <- attr(x, "interval")
  for (end in if (!is.null(interval)) c("lower", "upper")) {
    table[[end]] <- c(at_row(attr(x, end))[, columns, ])
  }
  ggplot2::ggplot(table, ggplot2::aes(.data$value, .data$label)) +
    ggplot2::geom_col(
      ggplot2::aes(fill = .data$value > 0),
      width = 0.7, alpha = 0.75, show.legend = FALSE
    ) +
    ggplot2::scale_fill_manual(values = c(
      `FALSE` = ogbart_colours[["estimate"]],
      `TRUE` = ogbart_colours[["reference"]]
    )) +
    zero_line() +
    class_panels(table) +
    interval_lines(interval, colour = "grey15") +
    ggplot2::labs(subtitle = patient_text(x, row, values, columns))
}

#' Many small values can add up to a bar that would dwarf those that are shown,
#' so their sum is given in words
#' @noRd
patient_text <- function(x, row, values, columns) {
  baseline <- attr(x, "baseline")
  by_link <- matrix(values, ncol(x))
  rest <- ncol(x) - length(columns)
  paste0(
    rownames(x)[row] %||% paste("Row", row),
    if (length(baseline) == 1L) {
      paste0(
        ": from a baseline of ", signif(baseline, 3L), " to ",
        signif(baseline + sum(values), 3L)
      )
    },
    if (rest > 0L) {
      sums <- colSums(by_link[-columns, , drop = FALSE])
      paste0(
        "\nNot shown: ", count_of(rest, "other"), ", with a sum of ",
        link_text(stats::setNames(sums, names(baseline)))
      )
    }
  )
}

plot_cohort <- function(x, top) {
  values <- link_array(x)
  columns <- leading_columns(values, top)
  rows <- spread_sample(seq_len(nrow(x)), 2000L)
  labels <- top_down(short_labels(colnames(x)[columns]))
  table <- data.frame(
    label = rep(labels, each = length(rows)),
    rank = c(vapply(columns, input_ranks, as.double(rows), x = x, rows = rows)),
    value = c(values[rows, columns, ])
  )
  table$class <- class_column(values, length(rows) * length(columns))
  position <- ggplot2::position_jitter(width = 0, height = 0.25, seed = 1L)
  points <- if (all(is.na(table$rank))) {
    ggplot2::geom_point(
      colour = ogbart_colours[["estimate"]],
      position = position, size = 0.9, alpha = 0.5
    )
  } else {
    list(
      ggplot2::geom_point(
        ggplot2::aes(colour = .data$rank),
        position = position, size = 0.9, alpha = 0.8
      ),
      ggplot2::scale_colour_gradientn(
        "Its value",
        colours = c(
          ogbart_colours[["estimate"]], "grey80", ogbart_colours[["reference"]]
        ),
        limits = 0:1, breaks = 0:1, labels = c("Low", "High"),
        na.value = "grey30", guide = colour_bar()
      )
    )
  }
  ggplot2::ggplot(table, ggplot2::aes(.data$value, .data$label)) +
    zero_line() +
    points +
    class_panels(table)
}

#' The values behind a column of Shapley values, if there are any
#' @noRd
input_column <- function(x, column) {
  inputs <- attr(x, "inputs")
  if (is.null(inputs)) {
    return(NULL)
  }
  if (column <= ncol(inputs$x)) {
    return(list(values = inputs$x[, column], levels = inputs$levels[[column]]))
  }
  covariate <- match(colnames(x)[column], colnames(inputs$covariates))
  if (!is.na(covariate)) list(values = inputs$covariates[, covariate])
}

input_label <- function(x, column, row) {
  input <- input_column(x, column)
  paste0(
    short_labels(colnames(x)[column]),
    if (!is.null(input)) {
      paste(" =", value_text(input$values[row], list(input$levels)))
    }
  )
}

#' From 0 to 1; `NA` where a value is missing or has no order
#' @noRd
input_ranks <- function(x, column, rows) {
  input <- input_column(x, column)
  if (is.null(input) || length(input$levels) > 2L) {
    return(rep(NA_real_, length(rows)))
  }
  values <- input$values[rows]
  distinct <- sort(unique(values))
  (match(values, distinct) - 1) / (length(distinct) - 1)
}

#' @rdname plot.ogbart_shapley
#' @export
plot.ogbart_effects <- function(x, top = 10, singletons = FALSE, ...) {
  check_no_dots(...)
  top <- check_count(top)
  columns <- c("name", "probability", "effect", "lower", "upper")
  table <- plotted_rows(x, columns, singletons)
  table <- table[!is.na(table$effect), ]
  if (nrow(table) == 0L) {
    abort_ogbart("There is nothing to plot: no draw includes any of these.")
  }
  names <- utils::head(unique(table$name), top)
  table <- table[table$name %in% names, ]
  table$label <- top_down(short_labels(names))[match(table$name, names)]
  title <- if ("singleton" %in% names(x)) {
    "Share of the explained variance, if included"
  } else {
    paste0(
      attr(x, "quantity") %||% "Link",
      ":\nchange between quartiles, if included"
    )
  }
  mapping <- ggplot2::aes(.data$effect, .data$label, colour = .data$probability)
  ggplot2::ggplot(table, mapping) +
    zero_line() +
    interval_lines(attr(x, "interval") %||% NA, linewidth = 0.8) +
    ggplot2::geom_point(size = 2.4) +
    ggplot2::scale_colour_gradient(
      "Inclusion probability",
      low = ogbart_colours[["band"]], high = ogbart_colours[["estimate"]],
      limits = 0:1, breaks = c(0, 0.5, 1), guide = colour_bar()
    ) +
    class_panels(table) +
    ggplot2::labs(x = title, y = NULL) +
    theme_ogbart()
}

#' Each link's class, `each` times, or `NULL` for a single link
#' @noRd
class_column <- function(values, each) {
  classes <- dimnames(values)[[3L]]
  if (!is.null(classes)) factor(rep(classes, each = each), classes)
}

class_panels <- function(table) {
  if ("class" %in% names(table)) ggplot2::facet_wrap(ggplot2::vars(.data$class))
}

zero_line <- function() ggplot2::geom_vline(xintercept = 0, colour = "grey55")

#' @param interval Its probability: `NULL` for no lines, `NA` if it is unknown.
#' @noRd
interval_lines <- function(interval, ...) {
  if (is.null(interval)) {
    return(NULL)
  }
  list(
    ggplot2::geom_linerange(
      ggplot2::aes(xmin = .data$lower, xmax = .data$upper), ...,
      na.rm = TRUE
    ),
    ggplot2::labs(caption = paste0(
      "Lines: ", if (!is.na(interval)) paste0(format(100 * interval), "% "),
      "credible intervals"
    ))
  )
}
