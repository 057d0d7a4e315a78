#' Check how a fit is to be run, and settle its seed and threads
#'
#' Tests may then set `moves`, `tiled`, `likelihood`, `scaling` and `states`.
#' @noRd
run_control <- function(sampler = "collapsed", chains = 4, warmup = NULL,
                        draws = NULL, thin = NULL, threads = NULL, seed = NULL,
                        progress = NULL) {
  list(
    sampler = check_choice(sampler, c("collapsed", "gibbs")),
    chains = check_count(chains, max = 1000L),
    warmup = if (!is.null(warmup)) check_count(warmup, min = 0L),
    draws = if (!is.null(draws)) check_count(draws, max = 1000000L),
    thin = if (!is.null(thin)) check_count(thin, max = 1000000L),
    threads = settle_threads(threads),
    progress = if (is.null(progress)) interactive() else check_flag(progress),
    seed = settle_seed(seed)
  )
}

settle_seed <- function(seed, default = sample.int(.Machine$integer.max, 1L)) {
  if (is.null(seed)) default else check_count(seed, min = -.Machine$integer.max)
}

settle_threads <- function(threads = NULL) {
  if (is.null(threads)) {
    return(getOption("ogbart.threads", as.integer(future::availableCores())))
  }
  check_count(threads, max = 1024L)
}

#' Make `threads` the default until the calling function returns
#' @noRd
local_threads <- function(threads, envir = parent.frame()) {
  if (!is.null(threads)) {
    threads <- settle_threads(threads)
    withr::local_options(ogbart.threads = threads, .local_envir = envir)
  }
}

#' Evaluate `code` under `seed`, whatever generator the user has chosen, and
#' leave R's stream as it was
#' @noRd
with_fixed_seed <- function(seed, code) {
  withr::with_seed(
    seed, code,
    .rng_kind = "Mersenne-Twister", .rng_normal_kind = "Inversion",
    .rng_sample_kind = "Rejection"
  )
}

#' `n` distinct seeds that follow from `seed`
#' @noRd
derive_seeds <- function(seed, n) {
  with_fixed_seed(seed, sample.int(.Machine$integer.max, n))
}

#' `lapply()` over the user's future plan, calling `fun(task, threads, ...)`
#'
#' A worker gets no more threads than the cores that the plan left it. Even one
#' worker gets futures, since it may be remote or have a plan of its own.
#' @noRd
map_tasks <- function(tasks, fun, threads, ...) {
  # The limit guards against exporting data by mistake, and here it is meant.
  withr::local_options(future.globals.maxSize = Inf)
  future.apply::future_lapply(
    tasks, run_on_worker,
    work = fun, threads = threads, ...,
    future.seed = NULL, future.globals = FALSE
  )
}

run_on_worker <- function(task, work, threads, ...) {
  work(task, min(threads, as.integer(future::availableCores())), ...)
}
