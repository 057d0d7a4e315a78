#' Stop unless `x` is one finite number in `[min, max]`, or `(min, max)` if open
#' @noRd
check_number <- function(x, min = -Inf, max = Inf, open = FALSE,
                         name = rlang::caller_arg(x)) {
  valid <- is.numeric(x) && length(x) == 1L && is.finite(x) &&
    if (open) x > min && x < max else x >= min && x <= max
  if (!valid) {
    abort_ogbart(paste0(
      "{.arg {name}} must be one number ",
      if (open) "strictly ", "between {min} and {max}."
    ))
  }
  as.double(x)
}

#' Stop unless `x` is one whole number in `[min, max]`; return it as an integer
#' @noRd
check_count <- function(x, min = 1L, max = .Machine$integer.max,
                        name = rlang::caller_arg(x)) {
  valid <- rlang::is_scalar_integerish(x, finite = TRUE) && is.numeric(x)
  if (!valid || x < min || x > max) {
    abort_ogbart("{.arg {name}} must be a whole number from {min} to {max}.")
  }
  as.integer(x)
}

#' Stop unless `x` is `TRUE` or `FALSE`
#' @noRd
check_flag <- function(x, name = rlang::caller_arg(x)) {
  if (!rlang::is_bool(x)) {
    abort_ogbart("{.arg {name}} must be {.code TRUE} or {.code FALSE}.")
  }
  x
}

#' Stop unless `x` is exactly one of `choices`
#' @noRd
check_choice <- function(x, choices, name = rlang::caller_arg(x)) {
  if (!rlang::is_string(x, choices)) {
    abort_ogbart("{.arg {name}} must be one of {.or {.val {choices}}}.")
  }
  x
}

#' Stop if anything landed in `...`, which means a misspelt argument
#' @noRd
check_no_dots <- function(...) {
  if (...length() > 0L) {
    given <- ...names()
    if (is.null(given)) given <- character(...length())
    given[!nzchar(given)] <- "(unnamed)"
    abort_ogbart("Unknown argument{?s}: {.arg {given}}.")
  }
}
