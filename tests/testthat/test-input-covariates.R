d <- input_example()
frame <- data.frame(d$x, d$clinical, check.names = FALSE)

test_that("values, names and formulas give the same covariates", {
  expected <- model.matrix(~ age + stage, d$clinical)[, -1]
  rownames(expected) <- NULL
  forms <- list(
    prepare_data(d$x, d$y, covariates = d$clinical),
    prepare_data(d$x, d$y, covariates = expected),
    prepare_data(frame, d$y, covariates = d$clinical),
    prepare_data(frame, d$y, covariates = c("age", "stage")),
    prepare_data(frame, d$y, covariates = ~ age + stage),
    prepare_formula(y ~ ., cbind(frame, y = d$y), covariates = ~ age + stage)
  )
  for (data in forms) {
    expect_identical(data$covariates, expected)
    expect_identical(data$x, d$x)
  }
})

test_that("formulas expand as in lm(), also for one new row", {
  formulas <- c(~ stage * log(age), ~ stage:age, ~ poly(age, 2) + scale(MYC))
  for (formula in formulas) {
    data <- prepare_data(frame, d$y, covariates = formula)
    expected <- model.matrix(formula, frame)[, -1]
    expect_identical(colnames(data$covariates), colnames(expected))
    expect_equal(data$covariates, expected, ignore_attr = TRUE)
    rows <- prepare_rows(data, droplevels(frame[5, ]))
    expect_equal(rows$covariates[1, ], expected[5, ])
  }
})

test_that("constant and collinear covariates are dropped by name", {
  age <- d$clinical$age
  given <- data.frame(
    age,
    site = "A", months = 12 * age + 3, flat = 0.1, when = 1e10 + 1:12
  )
  expect_message(
    data <- prepare_data(d$x, d$y, covariates = given),
    '"site",\\s+"months",\\s+"flat"'
  )
  expect_identical(colnames(data$covariates), c("age", "when"))
  expect_identical(prepare_rows(data, d$x, given), training_rows(data))
  expect_null(prepare_quietly(d$x, d$y, covariates = rep(1, 12))$covariates)
})

test_that("unusable covariates are errors that name them", {
  refuse <- function(covariates, pattern) {
    expect_refusal(prepare_data(frame, d$y, covariates = covariates), pattern)
  }
  refuse(data.frame(bmi = c(1:11, NA)), "`bmi` is missing in row 12")
  refuse(data.frame(bmi = c(1:11, Inf)), '"bmi"')
  refuse("sex", 'lacks "sex"')
  refuse(~ log(no_such_column), "no_such_column")
  refuse(~time, 'lacks "time"')
  refuse(y ~ age, "one-sided")
  refuse(1:5, "5 values")
  refuse(diag(12), "12 columns for 12 rows")
  refuse(names(frame)[1:8], "No column")
})

test_that("new rows take covariates from the argument or from newdata", {
  data <- prepare_data(d$x, d$y, covariates = d$clinical)
  expected <- training_rows(data)
  expect_identical(prepare_rows(data, frame), expected)
  expect_identical(prepare_rows(data, d$x, d$clinical[2:1]), expected)
  expect_identical(
    prepare_rows(data, frame[0, ])$covariates, expected$covariates[0, ]
  )
  expect_refusal(prepare_rows(data, d$x), 'lacks "age", "stage"')
  expect_refusal(
    prepare_rows(data, d$x[1, ], list(age = 1, stage = "IV")), '"stage".*"IV"'
  )
  single <- prepare_data(d$x, d$y, covariates = d$clinical$age)
  expect_identical(
    prepare_rows(single, d$x[1:2, ], c(5, 6))$covariates,
    cbind(covariate1 = c(5, 6))
  )
  expect_refusal(prepare_rows(prepare_data(d$x, d$y), d$x, 1:12), "not used")
})

test_that("columns keep plain names and treatment contrasts under any option", {
  withr::local_options(contrasts = c("contr.sum", "contr.poly"))
  frame$old <- frame$age > 50
  frame$grade <- ordered(frame$stage)
  frame$genes <- d$x[, 3:4]
  data <- prepare_data(
    frame[-(3:4)], d$y,
    covariates = ~ `HLA-DRA`:old + old + grade + genes
  )
  expect_identical(
    colnames(data$covariates),
    c("old", "grademid", "gradehigh", "BAX", "MYC", "HLA-DRA:old")
  )
  expect_identical(data$covariates[, "gradehigh"], rep(c(0, 0, 1), 4))
})
