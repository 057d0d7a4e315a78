#' The response as `list(family, y, status, labels)`
#' @noRd
read_response <- function(y, samples, family, event) {
  if (!is.null(family)) check_choice(family, sort(names(families())))
  if (inherits(y, "formula")) {
    abort_ogbart("A formula must come first, or be named: {.code formula = }.")
  }
  if (rlang::is_string(y)) y <- annotated_response(y, samples)
  if (is.data.frame(y) && length(y) == 1L && inherits(y[[1L]], "Surv")) {
    check_aligned(y, samples, "y")
    y <- y[[1L]]
  }
  if (!inherits(y, "Surv")) y <- read_sample_vector(y, samples, "y")
  family <- choose_family(y, family)
  if (!is.null(event) && !"event" %in% names(formals(family$read))) {
    abort_ogbart("{.arg event} applies only to the probit family.")
  }
  response <- family$read(y, samples = samples, event = event)
  family$check(response, "`y`")
  response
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

read_weights <- function(weights, samples, counts) {
  if (is.null(weights)) {
    return(NULL)
  }
  weights <- read_sample_numbers(weights, samples, "weights")
  check_each_row(
    weights <= 0, "weights", "is zero or negative",
    "To leave a row out, remove it from the data."
  )
  if (counts) {
    check_each_row(
      abs(weights - round(weights)) > 1e-8 * weights,
      "weights", "is not a whole number",
      "When `y` is a class, a weight counts identical rows."
    )
    weights <- round(weights)
    if (sum(weights) > MOST_COUNTED_ROWS) {
      abort_ogbart(c(
        "{.arg weights} may total at most {with_commas(MOST_COUNTED_ROWS)}.",
        i = "When `y` is a class, a weight counts identical rows."
      ), "size")
    }
  }
  weights
}

# Every sweep draws a latent value for each row that such weights count.
MOST_COUNTED_ROWS <- 1e7

read_offset <- function(offset, samples) {
  if (is.null(offset)) {
    return(NULL)
  }
  offset <- plain_values(offset)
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
