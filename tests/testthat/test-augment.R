test_that("training rows come with the response and residuals", {
  for (family in all_families) {
    fit <- study_fit(family)
    table <- augment(fit, interval = "credible", level = 0.5)
    expect_equal(
      as.matrix(table[c(".fitted", ".lower", ".upper")]),
      predict(fit, interval = "credible", level = 0.5),
      ignore_attr = TRUE
    )
    expect_equal(table$.resid, unname(residuals(fit)))
  }
  expect_equal(augment(small_fit("probit"))$y, small_data("probit")$y)
})

test_that("the user's columns are kept as they are", {
  fit <- small_fit()
  new <- data.frame(small_data()$x[1:3, ], "a b%" = "x", check.names = FALSE)
  table <- augment(fit, newdata = new)
  expect_named(table, c(names(new), ".fitted"))
  expect_equal(table$.fitted, unname(fitted(fit)[1:3]))
  expect_equal(nrow(augment(fit, newdata = new[0, ])), 0)
  expect_named(augment(fit, newdata = small_data()$x[1, ]), ".fitted")
  ids <- data.frame(id = 1:80)
  expect_named(augment(fit, ids), c("id", ".fitted", ".resid"))
})

test_that("tables that do not fit are errors", {
  fit <- small_fit()
  x <- small_data()$x
  expect_input_error(augment(fit, x[1:3, ]), "80 training rows")
  expect_input_error(augment(fit, x, x), "not both")
  expect_input_error(augment(fit, type = "link"), "predict")
  expect_input_error(augment(fit, se_fit = TRUE), "se_fit")
})

test_that("new rows that hold the response get residuals", {
  for (family in all_families) {
    data <- small_data(family)
    table <- data.frame(data$x[, 1:3], outcome = data$y)
    fit <- quick_fit(outcome ~ ., table, draws = 20)
    expect_equal(
      augment(fit, newdata = table[9:5, ])$.resid, unname(residuals(fit)[9:5])
    )
    expect_false(".resid" %in% names(augment(fit, newdata = table[1:3])))
  }
})
