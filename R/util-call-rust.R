#' @useDynLib ogbart, .registration = TRUE
NULL

#' Call a Rust routine with named arguments, and raise its failure in R
#'
#' Every routine takes one list and returns a `value` or a `failure`.
#' @noRd
call_rust <- function(routine, ...) {
  result <- switch(routine,
    has_memory = .Call(wrap__rust_has_memory, list(...)),
    bytes = .Call(wrap__rust_bytes, list(...)),
    cells = .Call(wrap__rust_cells, list(...)),
    constant = .Call(wrap__rust_constant, list(...)),
    design = .Call(wrap__rust_design, list(...)),
    release = .Call(wrap__rust_release, list(...)),
    run = .Call(wrap__rust_run, list(...)),
    sweep_work = .Call(wrap__rust_sweep_work, list(...)),
    components = .Call(wrap__rust_components, list(...)),
    predict = .Call(wrap__rust_predict, list(...)),
    class_chances = .Call(wrap__rust_class_chances, list(...)),
    noise = .Call(wrap__rust_noise, list(...)),
    prior_forests = .Call(wrap__rust_prior_forests, list(...)),
    branches = .Call(wrap__rust_branches, list(...)),
    credible_sets = .Call(wrap__rust_credible_sets, list(...)),
    scale = .Call(wrap__rust_scale, list(...)),
    explain = .Call(wrap__rust_explain, list(...)),
    split_probabilities = .Call(wrap__rust_split_probabilities, list(...))
  )
  switch(if (is.null(result$failure)) "none" else result$failure,
    none = result$value,
    interrupt = .Call(wrap__rust_resume),
    memory = abort_ogbart(c(
      "There is not enough memory: {result$message}.",
      i = "Use fewer draws, trees, threads, rows or columns."
    ), "memory"),
    invalid = abort_ogbart(
      "The fit or its settings cannot be used: {result$message}.", "fit"
    ),
    abort_ogbart("Internal error in ogbart: {result$message}.", "internal")
  )
}

#' Stop at once unless there is room for `numbers` doubles
#' @param what,hint What needs them, and how to ask for less.
#' @noRd
check_memory <- function(numbers, what, hint) {
  bytes <- 8 * numbers
  has_room <- function() call_rust("has_memory", bytes = bytes)
  if (!has_room()) gc()
  if (!has_room()) {
    abort_ogbart(c(
      paste(
        "There is not enough memory for {what}: it would take about",
        "{with_commas(signif(bytes / 1e6, 2L))} MB."
      ),
      i = "{hint}"
    ), "memory")
  }
}
