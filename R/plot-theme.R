#' Colours by role, distinct in greyscale and to colour-blind readers
#' @noRd
ogbart_colours <- c(
  estimate = "#0B559F",
  reference = "#C8651B",
  band = "#A9C9E6"
)

#' The look that all plots share
#' @importFrom rlang .data
#' @noRd
theme_ogbart <- function() {
  ggplot2::theme_minimal(base_size = 11) +
    ggplot2::theme(
      axis.text = ggplot2::element_text(colour = "grey15"),
      # Fifteen names of two lines each must fit a panel three inches high.
      axis.text.y = ggplot2::element_text(size = 8, lineheight = 0.8),
      legend.margin = ggplot2::margin(),
      legend.position = "bottom",
      panel.grid.major = ggplot2::element_line(colour = "grey92"),
      panel.grid.minor = ggplot2::element_blank(),
      panel.spacing.x = ggplot2::unit(1.2, "lines"),
      plot.background = ggplot2::element_rect(fill = "white", colour = NA),
      plot.caption = ggplot2::element_text(colour = "grey35"),
      plot.caption.position = "plot",
      plot.margin = ggplot2::margin(8, 12, 6, 8),
      plot.title.position = "plot",
      strip.text = ggplot2::element_text(face = "bold", hjust = 0)
    )
}

#' A colour bar with its title level with the bar, not with the numbers
#' @noRd
colour_bar <- function() ggplot2::guide_colourbar(title.vjust = 0.8)

#' Labels of at most two lines of `width` columns
#'
#' Equal names get equal labels. Different names that would be cut to the same
#' label are numbered, so that an axis never merges them.
#' @noRd
short_labels <- function(names, width = 40L) {
  distinct <- unique(names)
  labels <- distinct
  long <- nchar(distinct, "width") > width
  labels[long] <- vapply(distinct[long], wrap_label, "", width = width)
  make.unique(labels, sep = " #")[match(names, distinct)]
}

wrap_label <- function(name, width) {
  first <- strtrim(name, width)
  # Pathway names join words with underscores, at which strwrap() cannot break.
  whole_words <- sub("[^ _/-]*$", "", first)
  if (nchar(whole_words, "width") > width / 2) first <- whole_words
  second <- substring(name, nchar(first) + 1L)
  if (nchar(second, "width") > width) {
    # Related pathways begin alike, and their ends tell them apart.
    characters <- rev(strsplit(second, "")[[1L]])
    kept <- cumsum(nchar(characters, "width")) <= width - 3L
    second <- paste(c("...", rev(characters[kept])), collapse = "")
  }
  paste0(trimws(first, "right"), "\n", second)
}
