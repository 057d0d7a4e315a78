drawn <- c("forests", "parameters", "coefficients", "states")

test_that("extend() keeps each chain's draws and adds to them", {
  fit <- awkward_fit()
  longer <- extend(fit, 30, threads = 1)
  expect_identical(longer$run, replace(fit$run, "draws", 180L))
  old <- take_draws(longer, c(1:150, 181:330))
  expect_identical(old[drawn[1:3]], fit[drawn[1:3]])
  expect_false(any(duplicated(longer$parameters[, "sigma"])))
})

test_that("a chain goes on from its own state, not from the start", {
  for (family in all_families) {
    fit <- small_fit(family)
    fit$run$thin <- 1L
    longer <- extend(fit, 1, threads = 1)
    # A sweep leaves the bandwidths whose proposals it rejects.
    bandwidths <- matrix(longer$forests$bandwidth, fit$prior$trees)
    shared <- function(a, b) sum(bandwidths[, a] %in% bandwidths[, b])
    expect_gt(min(shared(150, 151), shared(301, 302)), 0L)
    expect_identical(shared(150, 302), 0L)
  }
})

test_that("extend() is fixed by the fit, also after saveRDS()", {
  withr::local_seed(1)
  fit <- awkward_fit()
  path <- withr::local_tempfile(fileext = ".rds")
  saveRDS(fit, path)
  stream <- .Random.seed
  longer <- extend(fit, 20, threads = 1)
  expect_identical(.Random.seed, stream)
  expect_identical(extend(readRDS(path), 20, threads = 2)[drawn], longer[drawn])
  # The generator goes on too, or each extension would reuse its numbers.
  expect_false(identical(longer$states[[1L]]$rng, fit$states[[1L]]$rng))
})

test_that("extend() runs to a target, and no further once it is met", {
  fit <- small_fit()
  expect_gt(max(inclusion(fit)$mcse), 0.025)
  longer <- extend(fit, target = 0.025, threads = 1)
  expect_lte(max(inclusion(longer)$mcse), 0.025)
  expect_true(longer$run$converged)
  expect_identical(longer$run$target, 0.025)
  expect_identical(extend(longer, threads = 1), longer)
})

test_that("extend() refuses bad arguments", {
  fit <- small_fit()
  expect_refusal(extend(fit, 0), "`draws` must be a whole number")
  expect_refusal(extend(fit, target = 0), "`target` must be one number")
  expect_refusal(extend(fit, 10, seed = 1), "Unknown argument: `seed`")
})
