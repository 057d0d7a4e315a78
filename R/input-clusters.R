# Rows that belong together, from bars as lme4 spells them: `(1 | patient)`.
# Each grouping factor gets a random intercept for every level.

is_bar <- function(call) rlang::is_call(call, c("|", "||"))

#' For each grouping factor, the `values` and `terms` of its variables
#'
#' `terms()` expands `(1 | a/b)` to the factors `a` and `a:b`.
#' @noRd
read_bars <- function(bars, samples, env) {
  do.call(c, lapply(unname(bars), function(bar) {
    if (!is.numeric(bar[[2L]]) || bar[[2L]] != 1) {
      abort_ogbart(c(
        "Random slopes, as in {.code ({term_label(bar)})}, are not supported.",
        i = "A bar must be a random intercept in brackets: {.code (1 | name)}."
      ))
    }
    if ("." %in% all.vars(bar) || length(all.vars(bar)) == 0L) {
      abort_ogbart("{.code ({term_label(bar)})} must name a grouping variable.")
    }
    parsed <- parse_effects(rlang::new_formula(NULL, bar[[3L]]))
    factors <- lapply(parsed$effects, function(crossed) {
      compile_terms(parsed$calls[crossed], samples, env)
    })
    names(factors) <- vapply(factors, function(factor) {
      paste(names(factor$values), collapse = ":")
    }, "")
    factors
  }))
}

cluster_terms <- function(bars) lapply(bars, `[[`, "terms")

cluster_variables <- function(terms) {
  term_variables(unlist(unname(terms), recursive = FALSE))
}

#' A named list of factors, or NULL
#' @noRd
read_clusters <- function(bars) {
  clusters <- Map(function(bar, name) {
    labels <- cluster_labels(bar$values)
    check_each_row(is.na(labels), name, "is missing")
    levels <- sort_text(unique(labels))
    if (length(levels) %in% c(1L, length(labels))) {
      abort_ogbart(c(
        "{.code (1 | {name})} has {length(levels)} level{?s}.",
        i = "A random intercept needs several levels, and fewer than the rows."
      ))
    }
    factor(labels, levels)
  }, bars, names(bars))
  if (length(clusters) > 0L) clusters
}

#' Each row's level as text, the same whichever type held it
#' @noRd
cluster_labels <- function(values) {
  parts <- Map(function(value, name) {
    if (!is.atomic(value) || NCOL(value) != 1L) {
      abort_ogbart("The grouping variable {.arg {name}} must be a vector.")
    }
    text <- if (is.numeric(value)) sprintf("%.16g", value) else value
    text <- check_encoding(text, name)
    replace(text, is.na(value) | text %in% "", NA)
  }, values, names(values))
  missing <- Reduce(`|`, lapply(parts, is.na))
  # Escaped, so that "1:2" with "3" differs from "1" with "2:3".
  if (length(parts) > 1L) parts <- lapply(parts, \(x) gsub(":", "\\\\:", x))
  replace(do.call(paste, c(unname(parts), sep = ":")), missing, NA)
}

#' The clusters of new rows: NA where the fit does not know the level
#' @noRd
new_clusters <- function(data, samples) {
  clusters <- Map(function(terms, known, name) {
    labels <- if (all(term_variables(terms) %in% variable_names(samples))) {
      cluster_labels(evaluate_terms(terms, samples))
    } else {
      inform_ogbart(
        "The new rows have no {.arg {name}}, so each counts as a new level.",
        "clusters"
      )
      rep(NA, samples$n)
    }
    factor(labels, levels(known))
  }, data$layout$clusters, data$clusters, names(data$clusters))
  if (length(clusters) > 0L) clusters
}
