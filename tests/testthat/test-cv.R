quick_cv <- function(x, ..., folds = 3, draws = 50, threads = 1, seed = 1,
                     progress = FALSE) {
  suppressMessages(cv_ogbart(
    x, ...,
    folds = folds, chains = 2, warmup = if (!is.null(draws)) 100,
    draws = draws, threads = threads, seed = seed, progress = progress
  ))
}

score <- function(cv, metric) cv$metrics$estimate[cv$metrics$metric == metric]

for (family in all_families) {
  test_that(paste("a full study is predicted well:", family), {
    cv <- do.call(quick_cv, c(study_data(family), repeats = 2))
    held_out <- cv$predictions
    expect_equal(held_out$row, rep(1:80, 2))
    expect_equal(held_out$fold, as.vector(cv$folds))
    counts <- if (family == "probit") study_data(family)$weights else 1
    expect_equal(score(cv, "deviance"), -sum(counts * held_out$log_density))
    expect_true(all(cv$metrics$se > 0))
    switch(family,
      gaussian = expect_lt(score(cv, "rmse"), 0.6 * sd(held_out$y)),
      probit = expect_gt(score(cv, "auc"), 0.85),
      survival = expect_gt(score(cv, "concordance"), 0.75)
    )
    expect_output(print(cv), "80 rows, 3 folds, 2 repeats")
    expect_output(print(summary(cv)), "highest.*6 fits of")
    expect_equal(ggplot2::layer_data(plot(cv), 2)$x, cv$metrics$estimate)
  })

  test_that(paste("held-out rows are scored as training rows are:", family), {
    fit <- study_fit(family)
    rows <- c(8, 3, 50)
    scores <- predict_held_out(
      fit, training_rows(fit$data, rows), outcomes_of(fit$data, rows)
    )
    expect_equal(
      scores[, "prediction"], unname(fitted(fit)[rows]),
      tolerance = 1e-5
    )
    one <- t(pointwise_log_likelihood(fit)) / row_counts(fit$data)
    expect_equal(
      scores[, "log_density"], unname(log(rowMeans(exp(one))))[rows],
      tolerance = 1e-5
    )
  })
}

test_that("a fold's responses never reach its own predictions", {
  data <- small_data()
  folds <- rep(1:2, 40)
  predictions <- function(y) {
    quick_cv(data$x, y, folds = folds, draws = NULL)$predictions$prediction
  }
  before <- predictions(data$y)
  after <- predictions(data$y + 5 * (folds == 1))
  expect_identical(after[folds == 1], before[folds == 1])
  expect_gt(min((after - before)[folds == 2]), 4)
})

test_that("copies of noise cannot be predicted", {
  withr::local_seed(1)
  rows <- rep(1:40, 4)
  x <- matrix(rnorm(40 * 20), 40)[rows, ]
  y <- rep(0:1, 20)[rows]
  # This prior follows single rows closely, so it shows a leak most clearly.
  auc <- function(...) {
    score(quick_cv(x, y, prior = ogbart_prior(preset = "paper"), ...), "auc")
  }
  expect_lt(auc(), 0.7)
  expect_gt(auc(id = seq_along(y)), 0.8)
})

test_that("models are compared in pairs on the same folds", {
  data <- small_data("probit")
  flat <- ogbart_prior(k = 50, learn_leaf_scale = FALSE)
  priors <- list(usual = ogbart_prior(), "flat {k}" = flat)
  cv <- quick_cv(
    data$x, data$y,
    groupings = list(sets = data$groups, none = NULL), prior = priors,
    balance = 3
  )
  models <- c("sets, usual", "sets, flat {k}", "none, usual", "none, flat {k}")
  expect_equal(unique(cv$metrics$model), models)
  expect_equal(
    unique(cv$metrics$metric),
    c("balanced_deviance", "deviance", "auc", "brier")
  )
  losses <- matrix(-2 * cv$predictions$log_density, 80)
  paired <- t.test(losses[, 2], losses[, 1], paired = TRUE)
  row <- cv$differences[cv$differences$metric == "deviance", ][1, ]
  expect_equal(row$difference, 80 * paired$estimate[[1]])
  expect_equal(row$se, 80 * paired$stderr)
  expect_lt(row$p_value, 0.001)

  alone <- quick_cv(data$x, data$y)
  expect_identical(score(alone, "deviance"), score(cv, "deviance")[3])
  expect_output(print(cv), "none, flat {k}", fixed = TRUE)
  points <- ggplot2::layer_data(plot(cv, "differences"), 2)
  expect_equal(points$x, cv$differences$difference)
  expect_input_error(plot(alone, "differences"), "one model")
})

test_that("the formula method gives the same results", {
  data <- small_data()
  table <- data.frame(data$x, outcome = data$y)
  expect_identical(
    quick_cv(outcome ~ ., table, data$groups)$predictions,
    quick_cv(data$x, data$y, data$groups)$predictions
  )
  table$patient <- rep(1:40, 2)
  table$w <- rep(1:4, 20)
  table$age <- sqrt(1:80)
  expect_identical(
    quick_cv(
      outcome ~ ., table,
      id = patient, weights = w, covariates = ~age
    )$predictions,
    quick_cv(
      data$x, data$y,
      id = table$patient, weights = table$w, covariates = table["age"]
    )$predictions
  )
})

test_that("a predictor's level seen only in one fold does no harm", {
  data <- small_data()
  site <- factor(c("rare", rep_len(c("a", "b"), 79)))
  cv <- quick_cv(data.frame(data$x, site, marker = c(1, numeric(79))), data$y)
  expect_lt(score(cv, "rmse"), 0.6 * sd(data$y))
})

test_that("a covariate's level that the training rows lack is not scored", {
  data <- small_data()
  run <- function(site) {
    y <- data$y + 50 * (site == "b")
    quick_cv(data$x, y, covariates = data.frame(site), folds = rep(1:2, 40))
  }
  # The rare level is first the reference, and then not.
  for (rare in c("a", "z")) {
    site <- replace(rep(c("b", "c"), each = 40), c(3, 5), rare)
    expect_warning(cv <- run(site), "3 and 5", class = "ogbart_warning")
    expect_equal(cv$predictions$row, setdiff(1:80, c(3, 5)))
    expect_lt(score(cv, "rmse"), 3)
  }
  expect_input_error(run(rep(c("b", "c"), 40)), "lack a level")
})

test_that("id can be the name of a column, which is then no predictor", {
  data <- small_data()
  patient <- rep(paste0("p", 1:40), 2)
  table <- data.frame(data$x, patient)
  run <- function(...) quick_cv(..., draws = 10)$predictions
  expected <- run(data$x, data$y, id = patient)
  expect_identical(run(table, data$y, id = "patient")$fold, expected$fold)
  mixed <- function(id) {
    run(table, data$y, id = id, covariates = ~ g3 + (1 | patient))
  }
  expect_identical(mixed("patient"), mixed(NULL))
  table$y <- data$y
  expect_identical(run(y ~ ., table, id = "patient"), expected)
  expect_input_error(run(data$x, data$y, id = "patient"), "lacks")
})

test_that("fits stop when their predictions have settled", {
  data <- small_data("probit")
  run <- function(seed) {
    quick_cv(data$x, data$y, folds = rep(1:2, 40), draws = NULL, seed = seed)
  }
  first <- run(1)
  expect_true(all(first$runs$converged))
  gap <- first$predictions$prediction - run(2)$predictions$prediction
  expect_gt(sd(gap), 0)
  expect_lt(sd(gap), 0.025)
})

test_that("runs that did not settle are reported", {
  expect_warning(
    warn_unsettled(data.frame(converged = c(TRUE, FALSE))), "1 of 2",
    class = "ogbart_warning_convergence"
  )
  expect_silent(warn_unsettled(data.frame(converged = NA)))
})

test_that("the seed alone fixes the result", {
  data <- small_data()
  run <- function(...) quick_cv(data$x, data$y, data$groups, ...)
  withr::local_seed(1)
  before <- .Random.seed
  cv <- run()
  expect_identical(.Random.seed, before)
  expect_identical(run(threads = 2, progress = TRUE), cv)
  expect_identical(run(folds = cv$folds), cv)
  expect_false(identical(run(seed = 2)$folds, cv$folds))
  expect_identical(
    withr::with_seed(3, run(seed = NULL)), withr::with_seed(3, run(seed = NULL))
  )
})

test_that("two worker processes give the sequential result", {
  skip_on_cran()
  data <- small_data("probit")
  run <- function() quick_cv(data$x, data$y, data$groups, draws = NULL)
  sequential <- run()
  previous <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(previous))
  # Under load_all() there is no installed copy for the workers to find.
  path <- getNamespaceInfo("ogbart", "path")
  start <- function(worker) {
    if (!dir.exists(file.path(path, "Meta"))) {
      pkgload::load_all(path, compile = FALSE, helpers = FALSE, quiet = TRUE)
    }
    Sys.getpid()
  }
  environment(start) <- list2env(list(path = path), parent = baseenv())
  workers <- future.apply::future_sapply(1:2, start, future.seed = NULL)
  expect_length(setdiff(workers, Sys.getpid()), 2)
  # These data then stand for an X over the usual limit of 500 MB.
  withr::local_options(future.globals.maxSize = 100)
  expect_identical(run(), sequential)
})

test_that("bad input is an error that names the cause", {
  data <- small_data()
  run <- function(..., y = data$y) quick_cv(data$x, y, ...)
  expect_input_error(run(balance = 3), "binary")
  expect_input_error(run(y = data$y > 10, balance = 0), "balance")
  expect_input_error(run(id = 1:3), "80 rows")
  expect_input_error(run(nfolds = 3), "nfolds")
  expect_input_error(run(repeats = 0), "repeats")
  expect_input_error(run(prior = list(ogbart_prior())), "own name")
  expect_input_error(run(groupings = list(NULL)), "own name")
  expect_input_error(run(data$groups, groupings = list(a = NULL)), "not both")
  folds <- rep(1:2, 40)
  expect_input_error(run(y = folds, folds = folds), "fold 1 of repeat 1")
})

test_that("tasks see the second level of a nested plan", {
  skip_if_not(future::supportsMulticore())
  forked <- future::tweak(future::multicore, workers = 2)
  previous <- future::plan(list(future::sequential, forked))
  withr::defer(future::plan(previous))
  workers <- map_tasks(1L, function(...) future::nbrOfWorkers(), threads = 1L)
  expect_equal(workers, list(2))
})

test_that("the baseline tells whether X adds to the covariates", {
  data <- small_data()
  withr::local_seed(2)
  age <- rnorm(80)
  run <- function(x, y) {
    folds <- rep(1:4, 20)
    quick_cv(x, y, covariates = cbind(age), baseline = TRUE, folds = folds)
  }
  y <- data$y + 3 * age
  cv <- run(data$x, y)
  expect_equal(cv$differences$reference, rep("without X", 2))
  expect_true(all(cv$differences$difference < 0))
  expect_lt(max(cv$differences$p_value), 0.01)

  alone <- cv$predictions[cv$predictions$model == "without X", ]
  line <- lm(y ~ age, subset = alone$fold != 1)
  first <- alone$fold == 1
  expect_lt(
    max(abs(alone$prediction - predict(line, data.frame(age)))[first]), 0.3
  )
  shuffled <- run(data$x[80:1, ], y)$predictions
  expect_identical(shuffled$prediction[1:80], alone$prediction)
})

test_that("Brier scores are riskRegression's", {
  skip_if_not_installed("riskRegression")
  brier <- function(risk, formula, table, ...) {
    riskRegression::Score(
      list(risk), formula, table,
      metrics = "brier", null.model = FALSE, se.fit = FALSE, ...
    )$Brier$score$Brier
  }
  data <- small_data("probit")
  cv <- quick_cv(data$x, data$y)
  table <- data.frame(ill = 1 * (data$y == "ill"))
  expect_equal(
    score(cv, "brier"), brier(cv$predictions$prediction, ill ~ 1, table)
  )

  # Rounding ties some deaths with censored times.
  data <- small_data("survival")
  table <- data.frame(time = ceiling(5 * data$y[, 1]), status = data$y[, 2])
  y <- survival::Surv(table$time, table$status)
  cv <- quick_cv(data$x, y, times = c(8, 3))
  curves <- cv$predictions$survival
  expect_equal(colnames(curves), c("3", "8"))
  Surv <- survival::Surv # nolint: object_name_linter.
  expect_equal(
    score(cv, "brier"),
    mean(brier(1 - curves, Surv(time, status) ~ 1, table, times = c(3, 8)))
  )
  expect_input_error(quick_cv(data$x, y, times = 1e5), "follow-up")
  expect_input_error(quick_cv(data$x, table$time, times = 1), "survival")
})
