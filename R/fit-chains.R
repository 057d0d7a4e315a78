# Running chains in Rust, here or on the workers of a future plan.

#' Call `use(run, design)`, where `run(jobs, schedule)` gives each job's draws
#'
#' A job is a `sampler_job()` with a `seed` or a `state`. A schedule is
#' `warmup`, `draws` and `thin`. X is scaled once for all calls of `run`.
#' `design` is that copy, or `NULL` if it is made on a plan's workers.
#' @noRd
with_engine <- function(fit, control, use) {
  model <- c(
    design_inputs(fit),
    list(prior = sampler_prior(fit)),
    list(moves = control$moves, tiled = control$tiled)
  )
  if (!inherits(future::plan(), "sequential")) {
    return(use(function(...) run_on_plan(..., model, control$threads), NULL))
  }
  with_design(model, control$threads, function(design) {
    use(function(jobs, schedule) {
      run_jobs(jobs, schedule, design, model, control$threads, control$progress)
    }, design)
  })
}

design_inputs <- function(fit) {
  list(
    x = fit$data$x, levels = fit$data$variables$n_levels,
    linear_share = linear_share(fit$prior)
  )
}

with_design <- function(model, threads, use) {
  design <- call_rust(
    "design",
    x = model$x, levels = model$levels, linear_share = model$linear_share,
    threads = threads
  )
  on.exit(call_rust("release", design = design))
  use(design)
}

run_on_plan <- function(jobs, schedule, model, threads) {
  workers <- min(future::nbrOfWorkers(), length(jobs))
  batches <- split(jobs, ceiling(seq_along(jobs) * workers / length(jobs)))
  results <- map_tasks(
    batches, run_batch, threads,
    schedule = schedule, model = model
  )
  unlist(results, recursive = FALSE, use.names = FALSE)
}

run_batch <- function(jobs, threads, schedule, model) {
  with_design(model, threads, function(design) {
    run_jobs(jobs, schedule, design, model, threads, progress = FALSE)
  })
}

run_jobs <- function(jobs, schedule, design, model, threads, progress) {
  report <- NULL
  if (isTRUE(progress)) {
    sweeps <- schedule$warmup + as.double(schedule$draws) * schedule$thin
    bar <- cli::cli_progress_bar(
      schedule$label %||% "Sampling",
      total = length(jobs) * sweeps, auto_terminate = FALSE
    )
    report <- function(done) cli::cli_progress_update(id = bar, set = done)
  }
  call_rust(
    "run",
    design = design, prior = model$prior, jobs = jobs,
    moves = model$moves, tiled = model$tiled, warmup = schedule$warmup,
    draws = schedule$draws, thin = schedule$thin, threads = threads,
    progress = report
  )
}
