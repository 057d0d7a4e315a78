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
  name <- if (rlang::is_call_simple(call)) rlang::call_name(call) else ""
  hint <- SPECIAL_TERMS[vapply(names(SPECIAL_TERMS), grepl, NA, name)]
  if (length(hint) > 0L) {
    abort_ogbart(c(
      "A formula cannot hold {.code {term_label(call)}}.",
      i = "{hint}"
    ))
  }
}
