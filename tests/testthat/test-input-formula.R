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
  skip_if_not_installed("survival")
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
