#' @rdname credible_sets
#' @param x A table from `credible_sets()`.
#' @param top The most members of a set to show.
#' @param ... Must be empty for `plot()`.
#' @export
print.ogbart_credible_sets <- function(x, top = 30, ...) {
  shown <- c("members", "size", "probability", "mcse", "purity")
  if (!all(shown %in% names(x))) {
    print(new_result(x), ...)
  } else {
    writeLines(credible_lines("Credible sets", x, check_count(top)))
  }
  invisible(x)
}

#' A line of figures for each set, with its members wrapped beside them
#' @noRd
credible_lines <- function(title, sets, top) {
  if (nrow(sets) == 0L) {
    return(paste0(title, ": none"))
  }
  figures <- paste0("  ", figure_rows(list(
    probability = decimals(sets$probability, 3L),
    mcse = decimals(sets$mcse, 3L),
    size = sets$size,
    purity = decimals(sets$purity, 2L)
  )), "  ")
  indent <- nchar(figures[1L])
  members <- vapply(sets$members, function(names) {
    lines <- member_lines(names, top, getOption("width") - indent)
    paste(lines, collapse = paste0("\n", strrep(" ", indent)))
  }, "")
  c(
    paste0(title, ": in each, at least one member probably matters"),
    paste0(figures, c("members", mark_class(members, sets[["class"]])))
  )
}

#' The first `top` names on lines of `width`; a name is never cut or broken
#' @noRd
member_lines <- function(names, top, width) {
  words <- utils::head(names, top)
  if (length(names) > top) words <- c(words, paste(length(names) - top, "more"))
  lines <- words[1L]
  for (word in words[-1L]) {
    last <- length(lines)
    joined <- paste0(lines[last], ", ", word)
    if (nchar(joined, "width") < width) {
      lines[last] <- joined
    } else {
      lines[last + 0:1] <- c(paste0(lines[last], ","), word)
    }
  }
  lines
}
