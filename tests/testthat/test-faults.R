# Faults that users of other BART packages have met, through the public calls.

fault_data <- function(n = 40, p = 6) {
  withr::local_seed(1)
  x <- matrix(runif(n * p), n, dimnames = list(NULL, paste0("g", seq_len(p))))
  y <- 4 * x[, 1] + rnorm(n, sd = 0.3)
  list(x = x, y = y, class = as.integer(y > median(y)))
}

fault_groups <- list(a = 1:3, b = 3:6)

fault_fit <- function(..., draws = 100, seed = 1) {
  suppressMessages(ogbart(..., chains = 2, draws = draws, seed = seed))
}

expect_same_draws <- function(fit, expected) {
  expect_identical(fit$parameters, expected$parameters)
  expect_identical(fit$forests, expected$forests)
}

expect_finite_fit <- function(fit) {
  expect_true(all(is.finite(fit$parameters)))
  expect_true(all(is.finite(fitted(fit))))
  expect_true(all(is.finite(inclusion(fit)$probability)))
}

local_child <- function(envir = parent.frame()) {
  skip_on_cran()
  skip_if_not_installed("callr")
  child <- callr::r_session$new(wait_timeout = 60000)
  withr::defer(child$kill(), envir)
  child$run(package_loader())
  child
}

local_plan <- function(..., envir = parent.frame()) {
  previous <- future::plan(...)
  withr::defer(future::plan(previous), envir)
}

test_that("a saved fit predicts and extends the same in a new process", {
  d <- fault_data()
  child <- local_child()
  for (y in list(d$y, d$class)) {
    fit <- fault_fit(d$x, y, fault_groups)
    path <- withr::local_tempfile(fileext = ".rds")
    saveRDS(fit, path)
    there <- child$run(function(path, x) {
      fit <- readRDS(path)
      list(predicted = predict(fit, x), longer = ogbart::extend(fit, 50))
    }, list(path, d$x))
    expect_identical(there$predicted, predict(fit, d$x))
    expect_same_draws(there$longer, extend(fit, 50))
  }
})

test_that("`seed` works in a process with no .Random.seed, and makes none", {
  d <- fault_data()
  there <- local_child()$run(function(x, y) {
    rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
    fit <- ogbart::ogbart(x, y, chains = 2, draws = 100, seed = 1)
    list(fit = fit, seeded = exists(".Random.seed", globalenv()))
  }, list(d$x, d$class))
  here <- fault_fit(d$x, d$class)
  expect_false(there$seeded)
  expect_same_draws(there$fit, here)
  expect_identical(predict(there$fit, d$x), predict(here, d$x))
})

test_that("the seed fixes the result whatever the threads", {
  d <- fault_data()
  for (y in list(d$y, d$class)) {
    one <- fault_fit(d$x, y, fault_groups, threads = 1)
    expect_same_draws(fault_fit(d$x, y, fault_groups, threads = 2), one)
    other <- fault_fit(d$x, y, fault_groups, seed = 2)
    expect_false(identical(other$parameters, one$parameters))
  }
})

test_that("set.seed() fixes the result, and `seed` leaves R's stream alone", {
  d <- fault_data()
  unseeded <- function() fault_fit(d$x, d$y, seed = NULL)
  withr::local_seed(5)
  first <- unseeded()
  expect_false(identical(unseeded()$parameters, first$parameters))
  expect_same_draws(withr::with_seed(5, unseeded()), first)

  before <- get(".Random.seed", globalenv())
  fault_fit(d$x, d$y)
  expect_identical(get(".Random.seed", globalenv()), before)
})

test_that("a cluster of processes gives the same fit", {
  skip_on_cran()
  d <- fault_data()
  here <- fault_fit(d$x, d$class, fault_groups)
  longer <- extend(here, 50)

  cluster <- parallel::makeCluster(2)
  withr::defer(parallel::stopCluster(cluster))
  parallel::clusterCall(cluster, package_loader())
  local_plan(future::cluster, workers = cluster)
  expect_same_draws(fault_fit(d$x, d$class, fault_groups), here)
  expect_same_draws(extend(here, 50), longer)
})

test_that("forked children give the same fit after the parent used threads", {
  skip_on_cran()
  skip_if_not(future::supportsMulticore())
  d <- fault_data()
  fit <- function(...) fault_fit(d$x, d$class, fault_groups, threads = 2)
  here <- fit()
  for (there in parallel::mclapply(1:2, fit, mc.cores = 2)) {
    expect_same_draws(there, here)
    expect_identical(predict(there, d$x), predict(here, d$x))
  }
  local_plan(future::multicore, workers = 2)
  expect_same_draws(fit(), here)
})

test_that("an interrupt stops a run, and the process then fits again", {
  skip_on_os("windows")
  d <- fault_data()
  child <- local_child()
  short_fit <- function(x, y) {
    ogbart::ogbart(x, y, chains = 2, draws = 100, seed = 1)
  }
  # With everything loaded by a first fit, the signal lands in the sampler.
  child$run(short_fit, list(d$x, d$y))
  child$call(function(x, y) {
    tryCatch(
      ogbart::ogbart(x, y, chains = 2, threads = 2, draws = 1000, thin = 1e5),
      interrupt = function(condition) "interrupted"
    )
  }, list(d$x, d$y))
  expect_identical(child$poll_process(1500), "timeout")
  child$interrupt()
  expect_identical(child$poll_process(30000), "ready")
  expect_identical(child$read()$result, "interrupted")
  expect_same_draws(child$run(short_fit, list(d$x, d$y)), fault_fit(d$x, d$y))
})

test_that("one predictor fits", {
  d <- fault_data()
  for (y in list(d$y, d$class)) {
    fit <- fault_fit(d$x[, 1, drop = FALSE], y)
    expect_finite_fit(fit)
    expect_gt(cor(fitted(fit), y), 0.8)
  }
})

test_that("20 rows and 200 columns fit", {
  d <- fault_data(20, 200)
  expect_finite_fit(fault_fit(d$x, d$y))
  expect_finite_fit(fault_fit(d$x, d$class))
})

test_that("duplicated columns and a noise-free y fit", {
  x <- unname(fault_data()$x[, c(1, 1, 1, 2)])
  steps <- findInterval(x[, 1], c(0.3, 0.7))
  for (y in list(x[, 1], steps)) {
    for (bandwidth in list(exp_prior(0.1), 0)) {
      prior <- ogbart_prior(bandwidth = bandwidth)
      fit <- fault_fit(x, y, prior = prior, warmup = 3000)
      expect_finite_fit(fit)
      expect_lt(max(abs(fitted(fit) - y)), 0.1)
    }
  }
})

test_that("a constant column keeps its place and is never split on", {
  d <- fault_data()
  x <- cbind(flat = 7, d$x)
  fit <- fault_fit(x, d$y, list(a = 1:3, b = 3:7, only_flat = 1))
  variables <- inclusion(fit)
  expect_setequal(variables$name, colnames(x))
  expect_identical(variables$name[1], "g1")
  expect_identical(variables$probability[variables$name == "flat"], 0)
  groups <- inclusion(fit, level = "group")
  expect_identical(groups$probability[groups$name == "only_flat"], 0)

  moved <- x
  moved[, "flat"] <- seq_len(nrow(x))
  expect_identical(predict(fit, moved), predict(fit, x))
})

test_that("one class or a constant y is a clear error", {
  d <- fault_data()
  one_class <- factor(rep("ill", 40), levels = c("well", "ill"))
  expect_error(fault_fit(d$x, one_class), "`y`", class = "ogbart_error")
  expect_error(fault_fit(d$x, rep(2.5, 40)), "`y`", class = "ogbart_error")
})

test_that("swapping the levels of y flips probabilities and keeps labels", {
  d <- fault_data()
  y <- factor(c("well", "ill")[d$class + 1], levels = c("well", "ill"))
  fit <- fault_fit(d$x, y, draws = 1000)
  swapped <- fault_fit(d$x, factor(y, rev(levels(y))), draws = 1000)
  expect_gt(cor(predict(fit, d$x), d$class), 0.8)
  expect_lt(max(abs(predict(fit, d$x) + predict(swapped, d$x) - 1)), 0.06)

  clear <- d$x[abs(predict(fit, d$x) - 0.5) > 0.1, ]
  labels <- function(fit) as.character(predict(fit, clear, type = "class"))
  expect_identical(labels(swapped), labels(fit))
  expect_setequal(labels(fit), levels(y))
})

test_that("reordered, single and one-level rows agree with the batch", {
  d <- fault_data()
  x <- data.frame(d$x, site = factor(rep_len(c("a", "b", "c"), 40)))
  fit <- fault_fit(x, d$y + 2 * (x$site == "b"))
  batch <- unname(predict(fit, x))
  expect_agreement <- function(rows, columns = names(x)) {
    newdata <- droplevels(x[rows, columns])
    expect_equal(unname(predict(fit, newdata)), batch[rows], tolerance = 1e-6)
  }
  expect_agreement(40:1, rev(names(x)))
  expect_agreement(17)
  expect_agreement(which(x$site == "c"))
})

test_that("a binary row of weight 3 counts as three identical rows", {
  d <- fault_data(20, 2)
  # Two-valued columns have the same scaled ranks however rows are repeated.
  x <- 1 * (d$x > 0.5)
  weights <- 1 + 2 * d$class
  rows <- rep(seq_len(20), weights)
  weighted <- fault_fit(x, d$class, weights = weights, draws = 2000)
  repeated <- fault_fit(x[rows, ], d$class[rows], draws = 2000)
  expect_lt(max(abs(predict(weighted, x) - predict(repeated, x))), 0.02)
  expect_error(
    fault_fit(x, d$class, weights = weights / 2), "weights",
    class = "ogbart_error"
  )
})

test_that("split counts equal a recount of the stored trees", {
  d <- fault_data()
  fit <- fault_fit(d$x, d$y, fault_groups)
  # In preorder, a tree ends once its leaves outnumber its branches.
  node <- fit$forests$node
  ended <- cummax(c(0, cumsum(ifelse(node == 0L, 1, -1))))[seq_along(node)]
  draw <- ended[node != 0L] %/% fit$prior$trees + 1
  expect_equal(tabulate(draw, 200), fit$parameters[, "branches"])
  branches <- lapply(fit$membership[c("variable", "group")], function(item) {
    item[abs(node[node != 0L])]
  })
  labels <- list(variable = colnames(d$x), group = names(fault_groups))
  for (level in names(labels)) {
    table <- inclusion(fit, level = level)
    recount <- tabulate(branches[[level]], nrow(table)) / 200
    expect_equal(table$splits, recount[match(table$name, labels[[level]])])
  }
})

test_that("nothing of size draws x P is stored", {
  skip_on_cran()
  d <- fault_data(20, 20000)
  bytes <- function(draws) {
    prior <- ogbart_prior(trees = 5)
    fit <- fault_fit(d$x, d$y, prior = prior, draws = draws / 2, thin = 1)
    length(serialize(fit, NULL))
  }
  bytes_per_draw <- (bytes(10000) - bytes(200)) / 9800
  expect_lt(8 * bytes_per_draw, 20000)
})

test_that("odd names come through a fit as typed", {
  d <- fault_data()
  odd <- c("100% s", "{stop()}", "`tick`", "caf\u00e9", "%d%n", "a}b")
  colnames(d$x) <- odd
  fit <- fault_fit(d$x, d$y, list("50% {up}" = odd[1:3], "%s" = odd[3:6]))
  expect_setequal(inclusion(fit)$name, odd)
  expect_setequal(inclusion(fit, level = "group")$name, c("50% {up}", "%s"))
  expect_output(print(summary(fit)), "50% {up}", fixed = TRUE)
  error <- expect_error(predict(fit, d$x[, -2]), class = "ogbart_error")
  expect_match(conditionMessage(error), odd[2], fixed = TRUE)
})

test_that("a column constant within a fold does no harm, but y is an error", {
  d <- fault_data()
  folds <- rep(1:2, each = 20)
  validate <- function(x, y) {
    cv_ogbart(x, y, folds = folds, draws = 100, chains = 2, seed = 1)
  }
  rare <- c(1, numeric(39))
  # The fit for fold 1 never sees it vary, and so must ignore it altogether.
  first_fold <- function(x) validate(x, d$y)$predictions$prediction[1:20]
  expect_equal(
    first_fold(cbind(d$x, rare)), first_fold(cbind(d$x, rare = 5 * rare))
  )
  rmse <- function(x) validate(x, d$y)$metrics$estimate[1]
  expect_equal(rmse(cbind(d$x, rare)), rmse(d$x), tolerance = 0.1)
  for (y in list(c(1, 1, numeric(38)), c(d$y[1:20], numeric(20)))) {
    expect_error(validate(d$x, y), "fold", class = "ogbart_error")
  }
})

# Nothing in these data keeps sigma from zero.
test_that("a y that can be fitted exactly stays finite", {
  x <- oracle_problem()$x
  covariates <- oracle_row_terms("gaussian")$covariates
  for (seed in 1:3) {
    fit <- function(...) fault_fit(x, ..., draws = 500, thin = 10, seed = seed)
    expect_finite_fit(fit(x$x1))
    expect_finite_fit(fit(covariates[, "age"], covariates = covariates))
  }
})
