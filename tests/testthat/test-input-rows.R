d <- input_example()
data <- prepare_data(d$x, d$y)

test_that("new columns are matched by name, and extras ignored", {
  frame <- data.frame(d$x[, 6:1], when = Sys.Date(), check.names = FALSE)
  expect_identical(prepare_rows(data, frame)$x, d$x)
  expect_identical(prepare_rows(data, d$x[2, 6:1])$x, d$x[2, , drop = FALSE])
  expect_identical(dim(prepare_rows(data, frame[0, ])$x), c(0L, 6L))
  expect_identical(dim(prepare_rows(data, d$x[0, ])$x), c(0L, 6L))
  expect_identical(prepare_rows(data, frame[3:2, ])$names, c("3", "2"))
})

test_that("repeated names are matched by occurrence", {
  x <- d$x[, 1:3]
  colnames(x) <- c("A", "B", "A")
  probes <- prepare_quietly(x, d$y, list(2:3), ungrouped = "drop")
  expect_identical(prepare_rows(probes, x[, c(1, 3, 2)])$x, x[, 2:3])
  expect_refusal(prepare_rows(probes, x[, 1:2]), '"A \\[2\\]"')
})

test_that("without names, columns go by position and must all be there", {
  expect_identical(prepare_rows(data, unname(d$x))$x, d$x)
  expect_refusal(prepare_rows(data, unname(d$x)[, -1]), "5 columns")
  single <- prepare_data(d$x[, 1], d$y)
  expect_identical(c(prepare_rows(single, c(3, 4))$x), c(3, 4))
})

test_that("factors keep their training codes", {
  mixed <- prepare_data(d$clinical, d$y)
  rows <- prepare_rows(mixed, data.frame(stage = c("mid", NA), age = NA))
  expect_identical(unname(rows$x), cbind(NA, c(mixed$x[[2, 2]], NA)))
  expect_refusal(
    prepare_rows(mixed, list(age = 1, stage = "{IV}")), '"stage".*"\\{IV\\}"'
  )
  expect_refusal(
    prepare_rows(mixed, list(age = "old", stage = "mid")), 'numeric: "age"'
  )
})

test_that("what is wrong with newdata is named", {
  expect_refusal(prepare_rows(data, d$x[, -3]), 'lacks 1 column: "BAX"')
  expect_refusal(prepare_rows(data, data.frame(d$x)), "check.names")
  expect_refusal(prepare_rows(data, replace(d$x, 14, Inf)), '"HLA-DRA"')
  expect_refusal(prepare_rows(data, d$x, offset = 1), "not used")
})
