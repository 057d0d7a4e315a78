d <- input_example()
frame <- data.frame(y = d$y, d$x, w = 1:12, check.names = FALSE)
columns_of <- function(...) prepare_formula(...)$variables$name

test_that("sums, differences and the dot choose the columns", {
  expect_identical(columns_of(y ~ . - w, frame), colnames(d$x))
  expect_identical(
    columns_of(y ~ -1 + . - (w + `HLA-DRA` + TP53), frame), colnames(d$x)[3:6]
  )
  expect_identical(columns_of(y ~ MYC + BAX + MYC, frame), c("MYC", "BAX"))
  expect_identical(columns_of(y ~ . - w, as.matrix(frame)), colnames(d$x))
  expect_refusal(columns_of(y ~ . - ww, frame), 'removes "ww"')
  expect_refusal(columns_of(y ~ MYC * BAX, frame), "find interactions")
  expect_refusal(columns_of(y ~ 1, frame), "no predictor")
  expect_refusal(columns_of(y ~ y + MYC, frame), "also on the right")
  expect_refusal(columns_of(~., frame), "needs a response")
  expect_refusal(columns_of(y ~ MYCC, frame), "MYCC")
})

test_that("the dot leaves out the response, weights and offsets", {
  frame$status <- rep(0:1, 6)
  data <- prepare_formula(
    survival::Surv(exp(y), status) ~ . + offset(2 * EGFR), frame,
    weights = w, offset = MYC
  )
  expect_identical(data$variables$name, colnames(d$x)[c(1:3, 5)])
  expect_identical(data$weights, as.double(1:12))
  expect_identical(data$offset, 2 * frame$EGFR + frame$MYC)
  expect_identical(prepare_rows(data, d$x[3:4, ])$offset, data$offset[3:4])
  expect_identical(prepare_rows(data, d$x[3:4, ], offset = 0)$offset, c(0, 0))
})

test_that("training vectors from the workspace never serve for new rows", {
  shift <- d$y
  others <- list(a = d$y, b = 1)
  fits <- list(
    prepare_formula(y ~ ., frame, offset = shift),
    prepare_formula(y ~ ., frame, offset = others$a),
    prepare_formula(y ~ ., frame, offset = !!shift),
    prepare_data(frame, d$y, offset = shift)
  )
  for (data in fits) expect_refusal(prepare_rows(data, frame), "has an offset")
  data <- prepare_formula(y ~ MYC + shift, frame)
  expect_refusal(prepare_rows(data, frame), 'lacks "shift"')
})

test_that("transformed terms are repeated on new rows, without a workspace", {
  data <- local({
    ballast <- runif(1e6)
    power <- 3
    raise <- function(ballast) ballast^power
    prepare_formula(
      y ~ raise(MYC) + scale(BAX) + poly(w, 2) + factor(w %% 3) + TP53, frame
    )
  })
  saved <- serialize(data, NULL)
  expect_lt(length(saved), 1e5)
  expect_equal(data$x[, "raise(MYC)"], frame$MYC^3)
  expect_identical(data$variables$n_levels, c(0L, 0L, 0L, 0L, 3L, 0L))
  rows <- prepare_rows(unserialize(saved), frame[4, ])
  expect_equal(rows$x, data$x[4, , drop = FALSE])
})

test_that("a matrix can be a term, with or without data", {
  genes <- d$x
  outcome <- d$y
  data <- prepare_formula(outcome ~ genes, NULL, d$groups)
  expect_identical(
    sampler_view(data), sampler_view(prepare_quietly(d$x, d$y, d$groups))
  )
  expect_identical(prepare_rows(data, list(genes = d$x[1:2, ]))$x, d$x[1:2, ])
})

test_that("formulas work at 20,000 columns", {
  x <- matrix(seq_len(6e4) + 0, 3, dimnames = list(NULL, paste0("g", 1:2e4)))
  wide <- data.frame(x, y = 1:3)
  expect_identical(prepare_formula(y ~ ., wide)$x, x)
  long <- reformulate(colnames(x)[1:2000], "y")
  expect_identical(prepare_formula(long, wide)$x, x[, 1:2000])
})

test_that("the response leaves the dot however it is picked", {
  name <- "y"
  copy <- frame$y
  formulas <- c(
    frame[["y"]] ~ ., frame[[name]] ~ ., exp(frame[, 1]) ~ .,
    get("copy") ~ ., 2 * copy ~ ., getElement(frame, name) ~ .,
    rowSums(frame[c(1, 1)]) ~ ., log(abs(.data[[name]])) ~ ., .data$y ~ .
  )
  for (formula in formulas) {
    expect_identical(columns_of(formula, frame), names(frame)[-1])
  }
  expect_refusal(columns_of(frame[["y"]] ~ y + w, frame), "also on the right")
  frame$dead <- rep(0:1, 6)
  outcome <- survival::Surv(frame$w, frame$dead)
  expect_identical(columns_of(outcome ~ ., frame), names(frame)[1:7])
})

test_that("other packages' special terms are refused by name", {
  for (term in c("cluster(w)", "survival::strata(w)", "frailty.gamma(w)")) {
    pattern <- gsub("([()])", "\\\\\\1", term)
    expect_refusal(columns_of(reformulate(c(".", term), "y"), frame), pattern)
    expect_refusal(
      columns_of(y ~ ., frame, covariates = reformulate(paste("BAX *", term))),
      pattern
    )
  }
  expect_refusal(columns_of(y ~ . + (MYC | w), frame), "Random slopes")
  expect_refusal(
    columns_of(y ~ ., frame, covariates = ~ (1 + MYC | w)), "Random slopes"
  )
  expect_length(columns_of(y ~ I(MYC > 0 | BAX > 0), frame), 1L)
})

test_that("named arguments come in any order", {
  run <- function(f, ...) {
    f(..., chains = 1, warmup = 5, draws = 5, threads = 1, seed = 1)
  }
  expected <- run(ogbart, y ~ ., frame)$forests
  expect_identical(run(ogbart, data = frame, formula = y ~ .)$forests, expected)
  expect_identical(run(ogbart, frame, formula = y ~ .)$forests, expected)
  expect_identical(run(ogbart, y = frame$y, X = frame[-1])$forests, expected)
  expect_identical(
    run(cv_ogbart, folds = 2, data = frame, formula = y ~ .)$predictions,
    run(cv_ogbart, y ~ ., frame, folds = 2)$predictions
  )
  expect_refusal(ogbart(x = d$x, y = d$y), "predictors `X`")
})

test_that("no term or covariate may be made of the whole response", {
  for (formula in c(y ~ frame$y, y ~ . + I(y > 0), y ~ as.matrix(frame))) {
    expect_refusal(columns_of(formula, frame), "response is also")
  }
  expect_refusal(columns_of(y ~ ., frame, covariates = ~y), "response is also")
  change <- prepare_formula(I(y - w) ~ log(w), frame, covariates = ~w)
  expect_identical(change$variables$name, "log(w)")
  expect_refusal(prepare_data(frame, y ~ .), "come first")
})

test_that("a fit names its response", {
  name <- function(...) {
    ogbart(..., chains = 1, warmup = 1, draws = 2)$data$response$name
  }
  expect_identical(name(log(w) ~ ., frame), "log(w)")
  expect_identical(name(d$x, frame$w), "w")
})
