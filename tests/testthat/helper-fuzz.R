# Seeded random cases. Set OGBART_FUZZ_CASES for a longer search.

# Calls `case()` under the seeds 1, 2, ..., and names the seed that fails.
for_each_seed <- function(cases, case) {
  cases <- as.integer(Sys.getenv("OGBART_FUZZ_CASES", cases))
  lapply(seq_len(cases), function(seed) {
    tryCatch(with_fixed_seed(seed, case()), error = function(error) {
      testthat::fail(paste0("Seed ", seed, ": ", conditionMessage(error)))
      NULL
    })
  })
}

pick <- function(choices) choices[[sample.int(length(choices), 1L)]]

# Whether `code` ends in an error meant for users. Any other error goes on.
is_refused <- function(code) {
  error <- rlang::catch_cnd(code, "ogbart_error")
  if (inherits(error, "ogbart_error_internal")) stop(error)
  !is.null(error)
}

# The saved fit of a family, with new `rows` and its `expected` results.
saved_fit <- function(family, format = 1L) {
  name <- sprintf("format-%d-%s.rds", format, family)
  readRDS(testthat::test_path("fixtures", name))
}
