# Messages are cli templates. Pass users' text in through `{}` and never paste
# it into the template, so that braces and percent signs show as typed.

#' A condition's classes, such as `ogbart_error_input` and `ogbart_error`
#' @noRd
condition_classes <- function(kind, class) c(paste0(kind, "_", class), kind)

abort_ogbart <- function(message, class = "input", envir = parent.frame()) {
  class <- condition_classes("ogbart_error", class)
  cli::cli_abort(message, class = class, call = NULL, .envir = envir)
}

warn_ogbart <- function(message, class, envir = parent.frame()) {
  class <- condition_classes("ogbart_warning", class)
  cli::cli_warn(message, class = class, .envir = envir)
}

inform_ogbart <- function(message, class, envir = parent.frame()) {
  class <- condition_classes("ogbart_message", class)
  cli::cli_inform(message, class = class, .envir = envir)
}

#' Evaluate `code`; if it fails, raise `message` with the cause below it
#' @noRd
explain_failure <- function(code, message, class = "input",
                            envir = parent.frame()) {
  tryCatch(code, error = function(cause) {
    envir <- rlang::env(envir, cause_text = conditionMessage(cause))
    abort_ogbart(c(message[1L], x = "{cause_text}", message[-1L]), class, envir)
  })
}

#' Evaluate `code`, and pass on only the first of identical warnings
#' @noRd
warn_once <- function(code) {
  seen <- character()
  withCallingHandlers(code, warning = function(warning) {
    if (conditionMessage(warning) %in% seen) invokeRestart("muffleWarning")
    seen <<- c(seen, conditionMessage(warning))
  })
}
