test_that("a request past a limit is refused by name", {
  data <- small_data()
  fit <- small_fit()
  expect_refusal(ogbart(data$x, data$y, chains = 1001), "`chains`.* 1000")
  expect_refusal(ogbart(data$x, data$y, draws = 2e6), "`draws`.* 1000000")
  expect_refusal(ogbart(data$x, data$y, threads = 2000), "`threads`.* 1024")
  expect_refusal(ogbart_prior(trees = 1001), "`trees`.* 1000")
  expect_refusal(
    ogbart(data$x, data$y > 10, weights = rep(1e6, 80)), "total at most"
  )
  expect_refusal(
    ogbart(
      seq_len(1100), sqrt(1:1100),
      covariates = data.frame(site = factor(pmin(1:1100, 1002)))
    ),
    "make 1,001 columns"
  )
  expect_refusal(
    partial_dependence(fit, 1:2, values = list(1:400, 1:400)), "160,000 points"
  )
  expect_refusal(selected(fit, permutations = 2e5), "`permutations`")
  expect_refusal(
    selected(fit, method = "permutation", rate = 1e-8), "`rate` as low as"
  )
  expect_refusal(cv_ogbart(data$x, data$y, repeats = 1001), "`repeats`")
  expect_refusal(simulate_grouped(1e5, 1e5), "too large")
})

test_that("magnitudes that would overflow are refused before sampling", {
  data <- small_data()
  fit <- function(y = data$y, ...) quick_fit(data$x, y, ...)
  expect_refusal(fit(data$y * 1e200), "range from 1e-100 to 1e100")
  expect_refusal(fit(data$y * 1e-200), "range from 1e-100 to 1e100")
  expect_refusal(fit(covariates = 1e200 * sqrt(1:80)), "`covariates` must lie")
  expect_refusal(fit(data$y > 10, offset = 1e30), "probit `offset`")
  expect_refusal(fit(weights = 2^(1:80)), "`weights` may differ")
  expect_refusal(fit(prior = ogbart_prior(sigma_scale = 1e-300)), "sigma_scale")
  expect_refusal(
    predict(awkward_fit(), awkward_fit()$data$x[1, ], covariates = 1e300),
    "covariate is too large"
  )
})

test_that("under a cap on memory, what cannot fit is an error and R lives", {
  skip_on_cran()
  skip_on_os(c("windows", "mac", "solaris"))
  skip_if_not_installed("loo")
  requests <- function() {
    options(mc.cores = 1L)
    noise <- function(n, p = 2) matrix(runif(n * p), n)
    fit <- function(n, draws = 1, chains = 1, threads = 1, trees = 1, p = 2) {
      ogbart::ogbart(
        noise(n, p), runif(n),
        prior = ogbart::ogbart_prior(trees = trees),
        warmup = 0, draws = draws, chains = chains, threads = threads
      )
    }
    long <- fit(20, draws = 5000)
    too_large <- alist(
      fit(20, draws = 1e6, chains = 100),
      ogbart::extend(fit(20, trees = 100), 1e6),
      predict(long, noise(1e5), type = "draws"),
      ogbart::partial_dependence(long, 1, values = 1:1e5, draws = Inf),
      ogbart::split_probabilities(fit(5, draws = 5000, p = 1e4), draws = 5000),
      ogbart::rogdirichlet(5000, list(1:1e4)),
      ogbart::simulate_grouped(1e4, 1e5),
      loo::loo(fit(10000, draws = 10000))
    )
    for (request in too_large) {
      writeLines(class(tryCatch(eval(request), error = identity))[1L])
    }
    # Cached gates would not fit, but many rows have none.
    writeLines(class(fit(2e5, trees = 1000)))
    # There is no room for this many threads, so fewer do the work.
    writeLines(class(fit(20, chains = 900, threads = 900)))
  }
  script <- withr::local_tempfile(lines = c(
    paste("invisible(", deparse1(body(package_loader()), "\n"), ")"),
    paste0("(", deparse1(requests, "\n"), ")()")
  ))
  command <- paste(
    "ulimit -v 1500000 &&", shQuote(file.path(R.home("bin"), "Rscript")),
    shQuote(script)
  )
  # A threaded BLAS claims address space for every core as it loads.
  withr::local_envvar(OPENBLAS_NUM_THREADS = 1L, R_TESTS = NA)
  expect_identical(
    system(command, intern = TRUE),
    c(rep("ogbart_error_memory", 8L), "ogbart", "ogbart")
  )
})

test_that("many tied rows do not make a chain diverge", {
  withr::local_seed(1)
  n <- 20000
  x <- matrix(log1p(rexp(n * 100, 0.2)) * rbinom(n * 100, 1, 0.05), n)
  fit <- ogbart(
    x, x[, 1] + x[, 30] + rnorm(n),
    chains = 12, warmup = 20, draws = 180, threads = 1, seed = 1
  )
  expect_lt(max(fit$parameters[, "sigma"]), 1.2)
})
