# Messages are cli templates. Pass users' text in through `{}` and never paste
# it into the template, so that braces and percent signs show as typed.

#' Raise an error of class `ogbart_error_<class>` and `ogbart_error`
#' @noRd
abort_ogbart <- function(message, class = "input", envir = parent.frame()) {
  cli::cli_abort(
    message,
    class = c(paste0("ogbart_error_", class), "ogbart_error"),
    call = NULL,
    .envir = envir
  )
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

#' Raise a warning of class `ogbart_warning_<class>` and `ogbart_warning`
#' @noRd
warn_ogbart <- function(message, class, envir = parent.frame()) {
  cli::cli_warn(
    message,
    class = c(paste0("ogbart_warning_", class), "ogbart_warning"),
    .envir = envir
  )
}

#' Show a message of class `ogbart_message_<class>` and `ogbart_message`
#' @noRd
inform_ogbart <- function(message, class, envir = parent.frame()) {
  cli::cli_inform(
    message,
    class = c(paste0("ogbart_message_", class), "ogbart_message"),
    .envir = envir
  )
}
