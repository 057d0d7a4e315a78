#' The response as `list(family, y, status, labels)`
#' @noRd
read_response <- function(y, samples, family, event) {
  if (!is.null(family)) {
    check_choice(family, c("gaussian", "probit", "survival"))
  }
  if (rlang::is_string(y)) y <- annotated_response(y, samples)
  if (is.data.frame(y) && length(y) == 1L && inherits(y[[1L]], "Surv")) {
    check_aligned(y, samples, "y")
    y <- y[[1L]]
  }
  if (!inherits(y, "Surv")) y <- read_sample_vector(y, samples, "y")
  family <- response_family(y, family)
  if (!is.null(event) && family != "probit") {
    abort_ogbart("{.arg event} applies only to the probit family.")
  }
  response <- switch(family,
    gaussian = new_response("gaussian", y),
    probit = binary_response(y, event),
    survival = survival_response(y, samples)
  )
  check_response_varies(response, "`y`")
  response
}

new_response <- function(family, y, status = NULL, labels = NULL) {
  list(family = family, y = as.double(y), status = status, labels = labels)
}

annotated_response <- function(name, samples) {
  known <- names(samples$annotation)
  if (!name %in% known) {
    abort_ogbart(c(
      "{.arg y} is the single string {list_few(name)}.",
      i = if (length(known) > 0L) {
        "The table of samples has the columns {list_few(known, 10)}."
      } else {
        "Give one value for each row, or use a formula."
      }
    ))
  }
  samples$annotation[[name]]
}

#' The family that was asked for, if `y` allows it; else the one `y` suggests
#' @noRd
response_family <- function(y, family) {
  possible <- possible_families(y)
  if (is.null(family)) {
    return(possible[[1L]])
  }
  if (!family %in% possible) {
    needs <- c( # nolint: object_usage_linter.
      gaussian = "a numeric `y`",
      probit = "a `y` with two values",
      survival = "a `y` made by `survival::Surv(time, status)`"
    )
    abort_ogbart("The {family} family needs {needs[[family]]}.")
  }
  family
}

possible_families <- function(y) {
  if (inherits(y, "Surv")) {
    "survival"
  } else if (is.factor(y) || is.character(y)) {
    "probit"
  } else if (is.numeric(y) || is.logical(y)) {
    c(if (length(unique(y)) <= 2L) "probit", "gaussian")
  } else {
    abort_ogbart(paste(
      "{.arg y} must be numeric, logical, a factor, text or a {.cls Surv}",
      "object, not {.cls {class(y)}}."
    ))
  }
}

binary_response <- function(y, event) {
  if (is.factor(y)) {
    y <- factor(y)
    check_each_row(is.na(y), "y", "is missing")
  }
  classes <- sort(unique(y))
  if (length(classes) == 1L) {
    abort_ogbart(paste(
      "{.arg y} is constant: it has only one class or value,",
      "{list_few(classes)}."
    ))
  }
  if (length(classes) > 2L) {
    abort_ogbart(c(
      "{.arg y} has {length(classes)} classes: {list_few(classes)}.",
      i = "Compare two classes, or pass numbers if {.arg y} is a measurement."
    ))
  }
  if (event_position(event, classes) == 1L) classes <- rev(classes)
  new_response("probit", y == classes[2L], labels = classes)
}

event_position <- function(event, classes) {
  if (is.null(event) && !is.character(classes)) {
    return(2L)
  }
  position <- if (is.atomic(event)) match(event, classes)
  if (length(position) != 1L || is.na(position)) {
    abort_ogbart(paste(
      "{.arg event} must say which value of {.arg y} is the event:",
      "{list_few(classes[1])} or {list_few(classes[2])}."
    ))
  }
  position
}

survival_response <- function(y, samples) {
  if (!identical(attr(y, "type"), "right")) {
    abort_ogbart(c(
      "{.arg y} must be right-censored, not of type {.val {attr(y, 'type')}}.",
      i = "Use {.code Surv(time, status)} with a 0/1 or logical status."
    ))
  }
  y <- unclass(y)
  time <- read_sample_vector(y[, 1L], samples, "y")
  status <- read_sample_vector(y[, 2L], samples, "y")
  check_each_row(
    time <= 0, "y", "has a time of zero or less",
    "The model is for the logarithm of time, so times must be positive."
  )
  new_response("survival", time, status = as.double(status))
}

#' Stop if there is nothing to learn from `response`
#' @noRd
check_response_varies <- function(response, where) {
  if (response$family == "survival" && !any(response$status == 1)) {
    abort_ogbart("There are no events in {where}: every time is censored.")
  }
  if (all(response$y == response$y[1L])) {
    if (response$family == "probit") {
      abort_ogbart("There is only one class in {where}.")
    }
    abort_ogbart("The response is constant in {where}.")
  }
}

read_weights <- function(weights, samples, family) {
  if (is.null(weights)) {
    return(NULL)
  }
  weights <- read_sample_numbers(weights, samples, "weights")
  check_each_row(
    weights <= 0, "weights", "is zero or negative",
    "To leave a row out, remove it from the data."
  )
  if (family == "probit") {
    check_each_row(
      abs(weights - round(weights)) > 1e-8 * weights,
      "weights", "is not a whole number",
      "With a binary response, a weight counts identical rows."
    )
    weights <- round(weights)
    if (sum(weights) > MOST_COUNTED_ROWS) {
      abort_ogbart(c(
        "{.arg weights} may total at most {with_commas(MOST_COUNTED_ROWS)}.",
        i = "With a binary response, a weight counts identical rows."
      ), "size")
    }
  }
  weights
}

# Every sweep draws a latent value for each row that binary weights count.
MOST_COUNTED_ROWS <- 1e7

read_offset <- function(offset, samples) {
  if (is.null(offset)) {
    return(NULL)
  }
  if (is.numeric(offset) && length(offset) == 1L) {
    offset <- rep_len(as.vector(offset), samples$n)
  }
  read_sample_numbers(offset, samples, "offset")
}

read_sample_numbers <- function(value, samples, arg) {
  value <- read_sample_vector(value, samples, arg)
  if (!is.numeric(value)) {
    abort_ogbart("{.arg {arg}} must be numeric, not {.cls {class(value)}}.")
  }
  as.double(value)
}
