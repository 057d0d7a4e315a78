withr::local_seed(1)
x <- matrix(rnorm(12 * 30), 12)
y <- rnorm(12)
rows <- c(1:12, 3, 3, 7)
settled <- function(..., prior = ogbart_prior()) {
  settle_repeats(prepare_data(...), prior)
}

test_that("exact copies give the fit that the distinct rows give", {
  run <- function(...) {
    ogbart(..., chains = 1, warmup = 5, draws = 5, threads = 1, seed = 1)
  }
  genotypes <- matrix(rbinom(12 * 200, 2, 0.4), 12)
  for (x in list(replace(x, 3, NA), genotypes)) {
    expect_message(
      fit <- run(x[rows, ], y[rows] > 0, covariates = rows),
      "Left out 3 rows",
      class = "ogbart_message_copies"
    )
    expected <- fitted(run(x, y > 0, covariates = 1:12))
    expect_identical(fitted(fit), stats::setNames(expected, 1:12))
  }
})

test_that("other repeats need a random intercept", {
  expect_refusal(settled(x[rows, ], 1:15), "Rows 3 and 13 are identical")
  expect_refusal(settled(x[rows, ], y[rows], covariates = 1:15), "1 \\| id")
  for (response in list(1:15, y[rows])) {
    data <- settled(x[rows, ], response, covariates = ~ (1 | rows))
    expect_identical(data$x, x[rows, ])
  }
  batch <- rows %% 2
  data <- suppressMessages(
    settled(x[rows, ], y[rows], covariates = ~ (1 | batch))
  )
  expect_identical(data$x, x)
})

test_that("natural ties, and any rows under the paper's prior, stay", {
  mutations <- matrix(rbinom(300 * 100, 1, rep(c(0, 0.05), c(1, 2))), 300)
  blank <- rbind(x, NA, NA)
  for (tied in list(x[rows, 1:5], mutations, blank)) {
    expect_gt(anyDuplicated(tied), 0)
    expect_silent(data <- settled(tied, seq_len(nrow(tied)) %% 2))
    expect_identical(nrow(data$x), nrow(tied))
  }
  paper <- settled(x[rows, ], y[rows], prior = list(preset = "paper"))
  expect_identical(paper$x, x[rows, ])
})

test_that("identical rows are found as duplicated() finds them", {
  tied <- matrix(sample(c(0, 1, NA), 600, TRUE), 150)
  text <- apply(tied, 1, toString)
  expect_identical(first_identical_row(tied), match(text, text))
})
