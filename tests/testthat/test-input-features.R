d <- input_example()

test_that("a double matrix is kept as it is, without a copy", {
  skip_if_not(capabilities("profmem"))
  x <- d$x + 0
  address <- tracemem(x)
  untracemem(x)
  data <- prepare_quietly(x, d$y, d$groups)
  expect_identical(tracemem(data$x), address)
  untracemem(data$x)
  expect_identical(data$variables$name, colnames(x))
})

test_that("integer and logical matrices and vectors become double", {
  x <- matrix(c(0:2, NA), 12, 2)
  expect_identical(prepare_data(x, d$y)$x, x + 0)
  expect_identical(prepare_data(x > 0, d$y)$x, (x > 0) + 0)
  expect_identical(prepare_data(1:12, d$y)$x, cbind(1:12 + 0))
  expect_identical(prepare_data(x, d$y)$variables$name, c("V1", "V2"))
})

test_that("a factor is one variable, whatever the order of its levels", {
  stage <- d$clinical$stage
  frame <- data.frame(
    f = factor(stage, c("unused", levels(stage))), s = as.character(stage),
    o = ordered(stage), two = rep(c("b", "a", NA), 4)
  )
  data <- prepare_data(frame, d$y)
  expect_identical(data$variables$n_levels, c(3L, 3L, 0L, 0L))
  expect_identical(data$levels[[1]], c("high", "low", "mid"))
  expect_equal(unname(data$x[1:3, ]), cbind(c(2, 3, 1), c(2, 3, 1), 1:3, c(
    2, 1, NA
  )))
})

test_that("columns that cannot be variables are named", {
  y <- seq_len(60)
  refuse <- function(column, pattern) {
    expect_refusal(prepare_data(data.frame(a = y, b = column), y), pattern)
  }
  refuse(factor(y), '"b" has 60 levels')
  refuse(paste0("s", y), "different text in every row")
  refuse(c("n/a", y[-1] %% 20 / 2), 'numbers as text.*"n/a"')
  refuse(as.Date("2020-01-01") + y, '"b".*Date')
  refuse(replace(y, 7, -Inf), 'Columns: "b".*Rows: 7')
  expect_refusal(prepare_data(matrix("a", 60, 2), y), "character matrix")
  expect_refusal(prepare_data(NULL, y), "must be a matrix")
  expect_refusal(prepare_data(d$x[, 0], d$y), "one column")
})

test_that("huge finite values are not mistaken for infinite ones", {
  x <- matrix(.Machine$double.xmax, 12, 2)
  expect_identical(prepare_data(x, d$y)$x, x)
})

test_that("size limits hold before a sparse matrix is made dense", {
  skip_if_not_installed("Matrix")
  for (dims in list(c(1e6 + 1, 2), c(2, 1e6 + 1), c(5e4, 5e4))) {
    x <- Matrix::sparseMatrix(1, 1, x = 1, dims = dims)
    expect_error(prepare_data(x, d$y), class = "ogbart_error_size")
  }
})

test_that("an assay must be chosen, and the choice carries to new rows", {
  skip_if_not_installed("SummarizedExperiment")
  se <- SummarizedExperiment::SummarizedExperiment(
    list(counts = t(exp(d$x)), log = t(d$x)),
    colData = cbind(d$clinical, outcome = d$y)
  )
  expect_refusal(prepare_data(se, d$y), '"counts" and "log"')
  expect_refusal(prepare_data(se, d$y, assay = "tpm"), 'no assay "tpm"')
  expect_refusal(prepare_data(d$x, d$y, assay = "log"), "applies only")
  data <- prepare_data(se, "outcome", assay = "log", covariates = "age")
  expect_identical(data$response$y, d$y)
  formula <- prepare_formula(outcome ~ ., se, assay = 2, covariates = ~age)
  expect_identical(sampler_view(formula), sampler_view(data))
  for (fitted in list(data, formula)) {
    rows <- prepare_rows(fitted, se[6:1, 2:3])
    expect_equal(rows$x, d$x[2:3, ], ignore_attr = TRUE)
    expect_equal(rows$covariates[, "age"], d$clinical$age[2:3])
  }
})

test_that("constant_columns() counts missingness as information", {
  x <- cbind(1, NA, c(NA, rep(1, 29)), c(rep(1, 29), 2), c(rep(1, 29), NA))
  expect_identical(constant_columns(x), c(TRUE, TRUE, FALSE, FALSE, FALSE))
})
