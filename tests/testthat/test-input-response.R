d <- input_example()
is_event <- rep(c(FALSE, TRUE, TRUE), 4)

test_that("every two-valued y is probit, with labels of its own type", {
  forms <- list(
    c(0, 1), 1:2, c(-1, 1), c(FALSE, TRUE), factor(c("z", "a"), c("z", "a"))
  )
  for (labels in forms) {
    y <- labels[is_event + 1]
    for (form in list(y, data.frame(y))) {
      response <- prepare_data(d$x, form)$response
      expect_identical(response$family, "probit")
      expect_identical(response$y, as.double(is_event))
      expect_identical(response$labels, labels)
    }
    flipped <- prepare_data(d$x, y, event = labels[1])$response
    expect_identical(flipped$y, as.double(!is_event))
    expect_identical(flipped$labels, rev(labels))
  }
})

test_that("text needs `event`, and `family` must suit y", {
  y <- ifelse(is_event, "case", "control")
  expect_refusal(prepare_data(d$x, y), '"case" or "control"')
  expect_refusal(prepare_data(d$x, y, event = "Case"), "which value")
  response <- prepare_data(d$x, y, event = "case")$response
  expect_identical(response$labels, c("control", "case"))
  expect_identical(
    prepare_data(d$x, is_event, family = "gaussian")$response$family, "gaussian"
  )
  expect_refusal(prepare_data(d$x, d$y, family = "probit"), "two values")
  expect_refusal(prepare_data(d$x, d$y, family = "survival"), "Surv")
  expect_refusal(prepare_data(d$x, d$y, event = 1), "only to the probit")
  expect_refusal(prepare_data(d$x, letters[1:12]), "too many classes")
})

test_that("a y that cannot be fitted is refused by row", {
  expect_refusal(prepare_data(d$x, replace(d$y, c(2, 9), NA)), "rows 2, 9")
  expect_refusal(prepare_data(d$x, replace(d$y, 3, Inf)), "infinite in row 3")
  expect_refusal(prepare_data(d$x, d$y[-1]), "11 values.*12 rows")
  expect_refusal(prepare_data(t(d$x), d$y), "transposed")
  expect_refusal(prepare_data(d$x, rep(2.5, 12)), "constant")
  expect_refusal(prepare_data(d$x, cbind(d$y, d$y)), "one column")
})

test_that("the same names in another order are an error", {
  x <- d$x
  rownames(x) <- letters[1:12]
  shuffled <- stats::setNames(abs(d$y), letters[12:1])
  expect_refusal(prepare_data(x, shuffled), "another order")
  expect_refusal(prepare_data(x, cbind(shuffled)), "another order")
  expect_refusal(prepare_data(x, d$y, weights = shuffled), "another order")
  expect_refusal(prepare_data(x, d$y, covariates = shuffled), "another order")
  expect_identical(prepare_data(x, rev(shuffled))$row_names, letters[1:12])
})

test_that("only right-censored positive times are taken", {
  surv <- survival::Surv
  response <- prepare_data(d$x, surv(1:12, is_event + 1))$response
  expect_identical(response$y, as.double(1:12))
  expect_identical(response$status, as.double(is_event))
  expect_refusal(prepare_data(d$x, surv(0:11, is_event)), "zero.*row 1")
  expect_refusal(prepare_data(d$x, surv(1:12, rep(0, 12))), "no events")
  expect_refusal(prepare_data(d$x, surv(0:11, 1:12, is_event)), "counting")
  data <- prepare_data(d$x, surv(1:12, is_event))
  expect_refusal(subset_rows(data, which(!is_event)), "no events")
})

test_that("weights are positive, and counts for a binary y", {
  expect_equal(prepare_data(d$x, is_event, weights = 1:12)$weights, 1:12)
  expect_refusal(prepare_data(d$x, d$y, weights = 0:11), "negative in row 1")
  expect_refusal(prepare_data(d$x, is_event, weights = 1:12 / 2), "whole")
  expect_identical(prepare_data(d$x, d$y, offset = 2)$offset, rep(2, 12))
  expect_refusal(prepare_data(d$x, d$y, offset = letters[1:12]), "numeric")
})

test_that("subset_rows() keeps rows together and refuses one class", {
  data <- prepare_quietly(d$x, is_event, d$groups, weights = 1:12, offset = d$y)
  part <- subset_rows(data, c(5, 1))
  expect_identical(names(part), names(data))
  expect_identical(part$x, d$x[c(5, 1), ])
  expect_identical(part$response$y, c(1, 0))
  expect_identical(part$weights, c(5, 1))
  expect_identical(part$offset, d$y[c(5, 1)])
  expect_identical(part$groups, data$groups)
  expect_refusal(subset_rows(data, which(is_event)), "one class")
})

test_that("another order shows despite stray ids and changed punctuation", {
  ids <- paste0(1:12, "-A")
  named <- function(rows, names) {
    prepare_data(`rownames<-`(d$x, rows), stats::setNames(d$y, names))
  }
  expect_refusal(named(ids, c("new", rev(ids)[-1])), "another order")
  expect_refusal(named(ids, c(ids[-1], "new")), "another order")
  expect_refusal(named(make.names(ids), rev(ids)), "another order")
  expect_refusal(named(101:112, c(999, 111:101)), "another order")
  expect_refusal(named(1:12, 12:1), "another order")
  agreeing <- list(
    named(make.names(ids), ids), named(ids, c("new", ids[-1])),
    named(make.unique(rep(ids[1:6], 2)), rep(ids[1:6], 2)),
    named(c(1:5, 7:13), 1:12)
  )
  for (data in agreeing) expect_identical(data$response$y, d$y)
})

test_that("two columns point to Surv()", {
  expect_refusal(prepare_data(d$x, cbind(1:12, is_event)), "Surv")
})
