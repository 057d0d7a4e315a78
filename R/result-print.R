# Lines are built with paste0() and not with templates, so that names show as
# typed.

#' @rdname summary.ogbart
#' @export
print.ogbart <- function(x, top = 5, ...) {
  overview <- fit_overview(open_fit(x), top, diagnosed = 0L)
  columns <- c("probability", "mcse", "prior", "evidence")
  writeLines(c(
    model_lines(overview$model),
    run_line(overview$run),
    background_line(overview),
    inclusion_lines(overview, columns),
    convergence_lines(overview$run, overview$worst_mcse)
  ))
  invisible(x)
}

#' @rdname summary.ogbart
#' @export
print.summary.ogbart <- function(x, ...) {
  columns <- c("probability", "mcse", "prior", "evidence", "rhat", "ess")
  scale <- families()[[x$model$family]]$link_scale
  writeLines(c(
    model_lines(x$model),
    run_line(x$run),
    background_line(x),
    inclusion_lines(x, columns),
    "", paste0("Directions are on ", scale, ", as a variable rises."),
    parameter_lines(paste("Covariates: effects on", scale), x$coefficients),
    parameter_lines(
      paste("Random intercepts: standard deviations on", scale), x$intercepts
    ),
    parameter_lines("Parameters", x$parameters),
    outlier_lines(x$outliers),
    convergence_lines(x$run, x$worst_mcse)
  ))
  invisible(x)
}

model_lines <- function(model) {
  family <- families()[[model$family]]
  c(
    paste0("OG-BART ", family$title, " with ", count_of(model$trees, "tree")),
    paste0(
      "Data:  ", count_of(model$rows, "row"), ", ",
      count_of(model$variables, "variable"), ", ", group_phrase(model)
    ),
    family$describe(model)
  )
}

group_phrase <- function(model) {
  alone <- paste0(" (", count_of(model$singletons, "variable"), " in none)")
  groups <- paste0(count_of(model$groups, "group"), alone[model$singletons > 0])
  if (model$groups == 0L) "no groups" else groups
}

run_line <- function(run) {
  paste0(
    "Run:   ", count_of(run$chains, "chain"),
    " of ", count_of(run$draws, "draw"),
    " (warm-up ", with_commas(run$warmup), ", thin ", with_commas(run$thin),
    "), ", run$sampler, " sampler, seed ", run$seed
  )
}

background_line <- function(overview) {
  if (overview$background) {
    c(
      "Predictions also use a small effect of every variable, which the data",
      "allow. The findings below come from the model without it."
    )
  }
}

convergence_lines <- function(run, worst_mcse) {
  error <- if (is.finite(worst_mcse)) {
    paste0(
      "The largest Monte Carlo error of an inclusion probability is ",
      decimals(worst_mcse, 3L), " (target ", format(run$target), ")."
    )
  } else {
    "There are too few draws to estimate the Monte Carlo errors."
  }
  advice <- "Use extend() to run the chains longer."
  text <- if (isTRUE(run$converged)) {
    c("The inclusion probabilities converged.", error)
  } else if (isFALSE(run$converged)) {
    c(
      "The run DID NOT CONVERGE before its limit on work, so another seed may",
      "give other results.", error, advice
    )
  } else if (isTRUE(worst_mcse <= run$target)) {
    error
  } else {
    c("The run is TOO SHORT for precise results.", error, advice)
  }
  c("", strwrap(paste(text, collapse = " "), min(getOption("width"), 80L)))
}

inclusion_lines <- function(overview, columns) {
  places <- c(
    probability = 3L, mcse = 3L, prior = 3L, evidence = 2L, rhat = 2L, ess = 0L
  )
  lines_of <- function(title, table) {
    if (is.null(table)) {
      return(NULL)
    }
    cells <- Map(decimals, table[columns], places[columns])
    direction <- table[["direction"]]
    if (!is.null(direction)) {
      cells$direction <- ifelse(is.na(direction), "-", direction)
    }
    labels <- mark_copies(table$name, table[["copies"]])
    table_lines(title, mark_class(labels, table[["class"]]), cells)
  }
  sets_of <- function(title, sets) {
    if (!is.null(sets)) c("", credible_lines(title, sets, top = 8L))
  }
  c(
    sets_of("Credible sets of variables", overview$credible_sets),
    sets_of("Credible sets of groups", overview$credible_group_sets),
    lines_of("Most probable variables", overview$variables),
    lines_of("Groups with the most evidence", overview$groups)
  )
}

parameter_lines <- function(title, table) {
  if (is.null(table)) {
    return(NULL)
  }
  table_lines(title, table$name, list(
    mean = significant(table$mean),
    sd = significant(table$sd),
    `2.5%` = significant(table$lower),
    `97.5%` = significant(table$upper),
    rhat = decimals(table$rhat, 2L),
    ess = decimals(table$ess, 0L)
  ))
}

#' A table of `labels` and named columns of text
#'
#' A label too long for the console gets a line of its own above its figures, so
#' that no name is cut and the columns stay aligned.
#' @noRd
table_lines <- function(title, labels, cells) {
  figures <- figure_rows(cells)
  labels <- c("", labels)
  widths <- nchar(labels, "width")
  room <- getOption("width") - nchar(figures[1L]) - 4L
  width <- max(0L, min(max(widths), room))
  padding <- ifelse(
    widths > width,
    paste0("\n", strrep(" ", width + 2L)),
    strrep(" ", pmax(0L, width - widths))
  )
  c("", title, paste0("  ", labels, padding, "  ", figures))
}

#' Named columns as aligned lines of text, with the names on the first
#' @noRd
figure_rows <- function(cells) {
  columns <- Map(
    function(heading, text) format(c(heading, text), justify = "right"),
    names(cells), cells
  )
  do.call(paste, c(unname(columns), sep = "  "))
}

decimals <- function(x, places) {
  ifelse(is.na(x), "-", sprintf("%.*f", places, x))
}

significant <- function(x) vapply(x, format, "", digits = 3L)
