# Terms that other packages' formulas give a meaning of their own. Worked out
# as ordinary calls, they would quietly fit another model.

SPECIAL_TERMS <- c(
  "^(cluster|frailty([.].+)?|Error)$" =
    "For rows that belong together, use a random intercept: `(1 | name)`.",
  "^strata$" = "Make the variable a covariate, or fit each stratum alone.",
  "^tt$" = "Effects that change with time are not supported.",
  "^(pspline|ridge|s|te|ti|t2)$" =
    "Use the variable itself, or `splines::ns()` among the covariates."
)

check_not_special <- function(call) {
  if (is_bar(call)) {
    random_intercepts(call)
    abort_ogbart(
      "The random intercept {.code ({term_label(call)})} is not supported."
    )
  }
  name <- if (rlang::is_call_simple(call)) rlang::call_name(call) else ""
  hint <- SPECIAL_TERMS[vapply(names(SPECIAL_TERMS), grepl, NA, name)]
  if (length(hint) > 0L) {
    abort_ogbart(c(
      "A formula cannot hold {.code {term_label(call)}}.",
      i = "{hint}"
    ))
  }
}

is_bar <- function(call) rlang::is_call(call, c("|", "||"))

#' The factors of a bar, each as a list of the variables that it crosses
#'
#' As in lme4, `(1 | a/b)` stands for `(1 | a) + (1 | a:b)`.
#' @noRd
random_intercepts <- function(bar) {
  if (!is.numeric(bar[[2L]]) || bar[[2L]] != 1) {
    abort_ogbart(c(
      "Random slopes, as in {.code ({term_label(bar)})}, are not supported.",
      i = "A bar must be a random intercept in brackets: {.code (1 | name)}."
    ))
  }
  parsed <- stats::terms(rlang::new_formula(NULL, bar[[3L]]))
  variables <- as.list(attr(parsed, "variables"))[-1L]
  labels <- attr(parsed, "term.labels")
  lapply(stats::setNames(nm = labels), function(label) {
    variables[attr(parsed, "factors")[, label] > 0L]
  })
}
