# A term is an expression from a formula, kept so that it can be worked out
# again on new rows: `call`, its `label`, the `variables` that the rows must
# supply, and an `env` with only the constants and functions that it uses.

#' Work out `call` on the samples; give its `value` and the `term` to keep
#' @noRd
compile_term <- function(call, samples, env, label = term_label(call)) {
  force(label)
  if (".data" %in% all.vars(call)) call <- without_pronoun(call, env)
  used <- setdiff(all.vars(call), c(".data", ".env"))
  inside <- intersect(used, variable_names(samples))
  # A vector from the workspace describes the training rows, not new ones.
  outside <- Filter(
    function(name) NROW(get0(name, env)) == samples$n, setdiff(used, inside)
  )
  workspace <- plain_columns(mget(outside, env, inherits = TRUE))
  value <- run_term(
    call, label, pull_variables(samples, inside), list2env(workspace, NULL, env)
  )
  variables <- c(inside, outside)
  if (length(variables) == 0L) {
    return(list(value = value, term = column_term(label)))
  }
  if (is.call(call)) call <- stats::makepredictcall(value, call)
  needed <- setdiff(all.names(call), c(variables, ".data", ".env"))
  list(
    value = value,
    term = list(
      call = call, label = label, variables = variables,
      env = small_environment(needed, env)
    )
  )
}

#' `.data$age` and `.data[[name]]` as the plain name of the column
#' @noRd
without_pronoun <- function(call, env) {
  picks <- rlang::is_call(call, c("$", "[["))
  if (picks && identical(call[[2L]], quote(.data))) {
    name <- call[[3L]]
    if (rlang::is_call(call, "[[")) name <- run_term(name, ".data", NULL, env)
    return(as.name(name))
  }
  for (k in which(vapply(as.list(call), is.call, NA))) {
    call[[k]] <- without_pronoun(call[[k]], env)
  }
  call
}

column_term <- function(name) {
  list(call = as.name(name), label = name, variables = name, env = baseenv())
}

term_label <- function(call) {
  if (is.name(call)) as.character(call) else deparse1(call)
}

term_variables <- function(terms) {
  unique(as.character(unlist(lapply(terms, `[[`, "variables"))))
}

#' The values of kept terms on new samples, named by their labels
#' @noRd
evaluate_terms <- function(terms, samples, hint = NULL) {
  absent <- setdiff(term_variables(terms), variable_names(samples))
  if (length(absent) > 0L) {
    abort_ogbart(c("{.arg {samples$arg}} lacks {list_few(absent)}.", i = hint))
  }
  values <- lapply(terms, function(term) {
    variables <- pull_variables(samples, term$variables)
    value <- run_term(term$call, term$label, variables, term$env)
    check_aligned(value, samples, term$label)
    value
  })
  stats::setNames(values, vapply(terms, `[[`, "", "label"))
}

run_term <- function(call, label, variables, env) {
  explain_failure(
    rlang::eval_tidy(call, variables, env), "Cannot work out {.code {label}}."
  )
}

variable_names <- function(samples) {
  c(feature_names(samples$features), names(samples$annotation))
}

#' Columns of the features or of the annotation, by name
#' @noRd
pull_variables <- function(samples, names) {
  columns <- feature_names(samples$features)
  known <- c(columns, names(samples$annotation))
  known <- known[known %in% names]
  repeated <- unique(known[duplicated(known)])
  if (length(repeated) > 0L) {
    abort_ogbart(
      "Several columns of {.arg {samples$arg}} are named {list_few(repeated)}."
    )
  }
  c(
    feature_list(samples$features, which(columns %in% names)),
    samples$annotation[names(samples$annotation) %in% names]
  )
}

#' Copy `names` out of `env`, so that a saved fit does not hold a workspace
#' @noRd
small_environment <- function(names, env, seen = character()) {
  small <- new.env(parent = baseenv())
  for (name in setdiff(names, seen)) {
    value <- get0(name, env)
    if (identical(value, get0(name, baseenv()))) next
    if (rlang::is_closure(value) && !isNamespace(environment(value))) {
      home <- small_environment(
        codetools::findGlobals(value), environment(value), c(seen, name)
      )
      parent.env(home) <- small
      value <- utils::removeSource(value)
      environment(value) <- home
    }
    small[[name]] <- value
  }
  small
}

#' `compile_term()` for several calls that each give a value for every row
#' @noRd
compile_terms <- function(calls, samples, env) {
  compiled <- lapply(unname(calls), compile_term, samples, env)
  terms <- lapply(compiled, `[[`, "term")
  values <- lapply(compiled, `[[`, "value")
  names(values) <- vapply(terms, `[[`, "", "label")
  for (k in seq_along(values)) {
    if (is.function(values[[k]])) {
      abort_ogbart("{.arg {samples$arg}} lacks {list_few(names(values)[k])}.")
    }
    check_aligned(values[[k]], samples, names(values)[[k]])
  }
  list(values = values, terms = terms)
}
