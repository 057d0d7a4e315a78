deal <- function(y, family, unit = seq_along(y), status = NULL, folds = 5) {
  response <- list(family = family, y = y, status = status)
  cv_folds(folds, 3, response, unit, seed = 1)
}

imbalance <- function(folds, rows = TRUE) {
  max(apply(folds[rows, ], 2, function(f) diff(range(tabulate(f, 5)))))
}

test_that("random folds are even, stratified and differ between repeats", {
  withr::local_seed(1)
  event <- sample(rep(0:1, c(96, 7)))
  value <- rexp(103)
  classes <- deal(event, "probit")
  times <- deal(value, "survival", status = event)
  values <- deal(value, "gaussian")
  for (folds in list(classes, times, values)) {
    expect_lte(imbalance(folds), 1)
    expect_gt(sum(table(folds[, 1], folds[, 2]) > 0), 15)
  }
  expect_lte(imbalance(classes, event == 1), 1)
  expect_lte(imbalance(times, event == 1), 1)
  expect_lte(imbalance(values, rank(value) <= 21), 1)
})

test_that("copies are found and stay together", {
  withr::local_seed(1)
  x <- matrix(rnorm(120), 40)
  x[1, ] <- c(NA, 0, 1)
  rows <- c(1:40, 1:10, 1:10)
  x <- x[rows, ]
  x[41, 2] <- -0
  expect_message(
    unit <- cv_units(list(x = x), NULL), "20 rows",
    class = "ogbart_message_replicates"
  )
  expect_equal(unit, rows)
  folds <- deal(as.numeric(rows <= 10), "probit", unit)
  expect_equal(folds, folds[rows, ])
  expect_equal(imbalance(folds), 0)
})

test_that("rows that coincide by chance are independent", {
  withr::local_seed(1)
  genotypes <- matrix(rbinom(400, 2, 0.3), 100)
  expect_equal(expect_silent(cv_units(list(x = genotypes), NULL)), 1:100)
  by_id <- cv_units(list(x = genotypes[1:3, ]), c("b", "a", "b"))
  expect_equal(c(by_id), c(1, 2, 1))
})

test_that("every form of the user's folds means the same", {
  given <- function(folds, unit = 1:4, has_id = FALSE, repeats = NULL) {
    attr(unit, "by") <- if (has_id) "id"
    cv_folds(folds, repeats, NULL, unit, seed = 1)
  }
  folds <- cbind(c(1L, 1L, 2L, 2L), c(2L, 1L, 2L, 1L))
  expect_identical(given(folds), folds)
  expect_identical(given(as.data.frame(folds)), folds)
  expect_identical(given(list(c(0, 0, 9, 9), c("b", "a", "b", "a"))), folds)
  expect_identical(given(factor(folds[, 1])), folds[, 1, drop = FALSE])

  expect_warning(
    moved <- given(1:4, unit = c(1, 2, 3, 1)), "row 4",
    class = "ogbart_warning_replicates"
  )
  expect_equal(moved[, 1], c(1, 2, 3, 1))
  expect_input_error(given(1:4, c(1, 2, 3, 1), has_id = TRUE), "row 4")
  expect_input_error(given(folds, repeats = 3), "repeats")
  expect_input_error(given(1:3), "all 4 rows")
  expect_input_error(given(c(1, 2, NA, 1)), "all 4 rows")
  expect_input_error(given(rep(1, 4)), "two folds")
  expect_input_error(given(1), "folds")
  expect_input_error(given(5), "only 4")
})

test_that("the finest random intercept with enough levels makes the units", {
  withr::local_seed(1)
  patient <- factor(rep(1:12, each = 3))
  batch <- factor(rep(1:3, 12))
  data <- list(x = matrix(rnorm(72), 36))
  units <- function(..., folds = 5) {
    c(cv_units(c(data, list(clusters = list(...))), NULL, folds))
  }
  expect_message(unit <- units(batch = batch, patient = patient), "patient")
  expect_equal(unit, as.integer(patient))
  expect_equal(units(batch = batch), 1:36)
  expect_equal(suppressMessages(units(batch = batch, folds = 3)), rep(1:3, 12))
  # Whole batches would part the copies.
  data$x <- data$x[patient, ]
  expect_message(unit <- units(batch = batch, folds = 3), "Copies")
  expect_equal(unit, as.integer(patient))
})
