#' Every family. By default `y` gets the first one that accepts it.
#' @noRd
families <- function() {
  made_once$families <- made_once$families %||% list(
    probit = probit_family(),
    gaussian = gaussian_family(),
    ordinal = ordinal_family(),
    multiclass = multiclass_family(),
    survival = survival_family()
  )
  made_once$families
}

made_once <- new.env(parent = emptyenv())

#' The family of prepared data, such as `fit$data`
#' @noRd
family_of <- function(data) families()[[data$response$family]]

#' The family called `name`, if it accepts `y`; else the one that `y` suggests
#' @noRd
choose_family <- function(y, name) {
  possible <- Filter(function(family) family$accepts(y), families())
  if (length(possible) > 0L) {
    return(possible[[name %||% 1L]] %||% abort_ogbart(
      "The {name} family needs {families()[[name]]$needs}."
    ))
  }
  if (is.factor(y) || is.character(y)) {
    classes <- sort(unique(y)) # nolint: object_usage_linter.
    abort_ogbart(c(
      "{.arg y} has too many classes, {length(classes)}: {list_few(classes)}.",
      i = "Merge the rare ones, or pass numbers if {.arg y} is a measurement."
    ))
  }
  abort_ogbart(paste(
    "{.arg y} must be numeric, logical, a factor, text or a {.cls Surv}",
    "object, not {.cls {class(y)}}."
  ))
}
