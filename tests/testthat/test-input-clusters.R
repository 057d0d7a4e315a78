d <- input_example()
frame <- data.frame(
  d$x[, 3:4],
  age = d$clinical$age, site = rep(c("b", "a"), each = 6), patient = 1:3
)

test_that("a bar gives a factor, and its column leaves the trees", {
  with_y <- cbind(frame, y = d$y)
  forms <- list(
    prepare_data(frame, d$y, covariates = ~ age + (1 | site) + (1 | patient)),
    prepare_formula(y ~ . + (1 | site) + (1 | patient), with_y, NULL, "age"),
    prepare_formula(
      y ~ (1 | site) + (1 | patient) + ., with_y, NULL, ~ (1 || site) + age
    )
  )
  for (data in forms) {
    expect_identical(data$clusters, lapply(frame[4:5], factor))
    expect_identical(data$x, d$x[, 3:4])
    expect_identical(data$covariates, cbind(age = frame$age))
    expect_identical(prepare_rows(data, frame), training_rows(data))
  }
  expect_null(prepare_data(frame, d$y, covariates = ~age)$clusters)
})

test_that("nested and crossed bars expand as in lme4", {
  clusters <- function(formula, x = frame) {
    prepare_data(x, d$y, covariates = formula)$clusters
  }
  pair <- factor(paste0(frame$site, ":", frame$patient))
  expect_identical(clusters(~ (1 | site:patient)), list(`site:patient` = pair))
  expect_identical(
    clusters(~ (1 | site / patient)),
    list(site = factor(frame$site), `site:patient` = pair)
  )
  colons <- data.frame(g = d$y, a = c("1:2", "1"), b = c("3", "2:3"))
  expect_identical(nlevels(clusters(~ (1 | a:b), colons)[[1]]), 2L)
})

test_that("a grouping variable may have any number of levels", {
  many <- data.frame(g = 1:400, cage = paste0("c", 1:200))
  data <- prepare_data(many, 1:400, covariates = ~ (1 | cage))
  expect_identical(nlevels(data$clusters$cage), 200L)
})

test_that("subsets keep all levels, and new rows have NA for new ones", {
  frame$patient <- frame$patient * 1e5
  data <- prepare_data(frame, d$y, covariates = ~ age + (1 | patient))
  expect_identical(
    subset_rows(data, c(3, 1))$clusters$patient,
    data$clusters$patient[c(3, 1)]
  )
  codes <- function(...) as.integer(prepare_rows(data, ...)$clusters$patient)
  new <- frame[1:3, 1:4]
  for (ids in list(c(300000L, 7L, NA), c("300000", "x", ""))) {
    expect_identical(codes(cbind(new, patient = ids)), c(3L, NA, NA))
    expect_identical(codes(new, list(patient = ids)), c(3L, NA, NA))
  }
  expect_message(absent <- codes(new, 1:3 * 1e5), "no `patient`")
  expect_identical(absent, rep(NA_integer_, 3))
})

test_that("bars that cannot be fitted are refused by name", {
  refuse <- function(formula, pattern) {
    expect_refusal(prepare_data(frame, d$y, covariates = formula), pattern)
  }
  refuse(~ (age | site), "Random slopes")
  refuse(~ (0 + age | site), "Random slopes")
  refuse(~ age + 1 | site, "in brackets")
  refuse(~ age * (1 | site), "in a product")
  refuse(~ (1 | BAX), "12 levels")
  refuse(~ (1 | I(age > 0)), "1 level")
  refuse(~ (1 | replace(site, 4, NA)), "missing in row 4")
  refuse(~ (1 | ward), "ward")
})
