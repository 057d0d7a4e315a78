#' Plot partial dependence
#'
#' One variable gives a curve with its band, or a point and interval for each
#' level of a factor. Two numeric variables give maps of the posterior mean and
#' of both ends of the band. If one of two variables is a factor or has at most
#' four values, each of its values gets a panel.
#'
#' @param x The result of [partial_dependence()].
#' @param ... Must be empty.
#' @return A ggplot object.
#' @examples
#' set.seed(1)
#' X <- matrix(runif(400), 80, dimnames = list(NULL, paste0("gene", 1:5)))
#' y <- 4 * X[, 1] * X[, 2] + rnorm(80, sd = 0.2)
#' fit <- ogbart(X, y, draws = 100, chains = 2, seed = 1)
#'
#' plot(partial_dependence(fit, c("gene1", "gene2")))
#' @export
plot.ogbart_dependence <- function(x, ...) {
  check_no_dots(...)
  results <- c(if (".class" %in% names(x)) ".class", interval_columns)
  n_variables <- ncol(x) - length(results)
  if (!n_variables %in% 1:2 || is.null(attr(x, "level"))) {
    abort_ogbart("{.arg x} must have the columns of {.fn partial_dependence}.")
  }
  variables <- seq_len(n_variables)
  # Columns go by position, since a variable can have any name.
  table <- list2DF(unname(as.list(x)))
  names(table) <- c(c("first", "second")[variables], results)
  titles <- short_labels(names(x)[variables], 40L)
  plot <- if (n_variables == 1L) {
    dependence_curve(table, titles, attr(x, "quantity"))
  } else {
    dependence_pair(table, titles, attr(x, "quantity"))
  }
  plot + ggplot2::labs(caption = paste0(
    "Posterior mean and ", format(100 * attr(x, "level")),
    "% credible interval",
    if (!is.null(attr(x, "given"))) {
      paste0(", if included (probability ", signif(attr(x, "given"), 2L), ")")
    }
  ))
}

dependence_curve <- function(table, title, quantity) {
  colour <- ogbart_colours[["estimate"]]
  layers <- if (is.factor(table$first) || length(unique(table$first)) <= 3L) {
    table$first <- value_labels(table$first)
    list(
      ggplot2::geom_pointrange(colour = colour),
      ggplot2::scale_x_discrete(guide = ggplot2::guide_axis(
        angle = if (sum(nchar(levels(table$first))) > 40L) 45
      ))
    )
  } else {
    list(
      ggplot2::geom_ribbon(fill = ogbart_colours[["band"]], alpha = 0.6),
      ggplot2::geom_line(colour = colour, linewidth = 0.8)
    )
  }
  mapping <- ggplot2::aes(
    .data$first, .data$fit,
    ymin = .data$lwr, ymax = .data$upr
  )
  ggplot2::ggplot(table, mapping) +
    layers +
    dependence_panels(table, "second") +
    ggplot2::labs(x = title, y = quantity) +
    theme_ogbart()
}

dependence_pair <- function(table, titles, quantity) {
  sizes <- vapply(table[1:2], function(x) length(unique(x)), integer(1L))
  discrete <- vapply(table[1:2], is.factor, logical(1L)) | sizes <= 4L
  if (!any(discrete)) {
    return(dependence_map(table, titles, quantity))
  }
  # The discrete variable with fewer values makes the panels.
  if (discrete[1L] && (!discrete[2L] || sizes[1L] < sizes[2L])) {
    table[1:2] <- table[2:1]
    titles <- rev(titles)
  }
  table$second <- value_labels(table$second)
  levels(table$second) <- paste0(titles[2L], ": ", levels(table$second))
  dependence_curve(table, titles[1L], quantity)
}

#' A panel for each class and each value of the column `by`, if there are any
#' @noRd
dependence_panels <- function(table, by) {
  by <- intersect(c(".class", by), names(table))
  if (length(by) == 2L) {
    ggplot2::facet_grid(stats::reformulate(by[2L], by[1L]))
  } else if (length(by) == 1L) {
    ggplot2::facet_wrap(by)
  }
}

dependence_map <- function(table, titles, quantity) {
  panels <- c(lwr = "Lower limit", fit = "Posterior mean", upr = "Upper limit")
  cells <- data.frame(
    x = cell_edges(table$first),
    y = cell_edges(table$second),
    value = unlist(table[names(panels)], use.names = FALSE),
    panel = factor(rep(unname(panels), each = nrow(table)), panels)
  )
  cells$.class <- table$.class
  mapping <- ggplot2::aes(
    xmin = .data$x.from, xmax = .data$x.to,
    ymin = .data$y.from, ymax = .data$y.to, fill = .data$value
  )
  ggplot2::ggplot(cells, mapping) +
    ggplot2::geom_rect() +
    dependence_panels(cells, "panel") +
    ggplot2::scale_fill_viridis_c(guide = colour_bar()) +
    ggplot2::scale_x_continuous(n.breaks = 4L) +
    ggplot2::coord_cartesian(expand = FALSE) +
    ggplot2::labs(x = titles[1L], y = titles[2L], fill = quantity) +
    theme_ogbart() +
    ggplot2::theme(
      aspect.ratio = 1, legend.position = "bottom",
      legend.key.width = ggplot2::unit(2, "lines"),
      panel.spacing = ggplot2::unit(1.2, "lines")
    )
}

#' Cells that meet halfway between unevenly spaced values
#' @noRd
cell_edges <- function(x) {
  values <- sort(unique(x))
  last <- length(values)
  edges <- c(values[1L], (values[-1L] + values[-last]) / 2, values[last])
  cell <- match(x, values)
  data.frame(from = edges[cell], to = edges[cell + 1L])
}

#' Values as a factor with short labels
#' @noRd
value_labels <- function(x) {
  x <- factor(if (is.factor(x)) x else signif(x, 6L))
  levels(x) <- short_labels(levels(x), 25L)
  x
}
