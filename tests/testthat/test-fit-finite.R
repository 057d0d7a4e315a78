awkward_responses <- list(
  "a column of X" = function(x) x[, 1],
  "an exact score" = function(x) x[, 1] + 2 * x[, 2],
  "an exact product" = function(x) x[, 1] * x[, 2] + x[, 3],
  "grades cut from a gene" = function(x) as.numeric(cut(x[, 1], 4)),
  "mostly zeros" = function(x) pmax(x[, 1] - 0.8, 0) * seq_len(nrow(x)),
  "one value coded 99999" = function(x) replace(x[, 1], 1, 99999),
  "Cauchy noise" = function(x) x[, 1] + rcauchy(nrow(x)),
  "a huge range" = function(x) 10^(30 * runif(nrow(x))),
  "tiny values" = function(x) 1e-80 * x[, 1],
  "a huge mean" = function(x) 1e12 + x[, 1]
)

for (kind in names(awkward_responses)) {
  test_that(paste("a fit stays finite with", kind), {
    for_each_seed(6L, function() {
      n <- sample(c(16, 32, 200), 1)
      values <- if (runif(1) < 0.5) rnorm(n * 6) else rbinom(n * 6, 2, 0.4)
      x <- matrix(values, n)
      y <- awkward_responses[[kind]](x)
      fit <- ogbart(
        x, y,
        family = "gaussian", chains = 1, draws = 50, thin = 30, threads = 1
      )
      expect_true(all(is.finite(fit$parameters)))
      reach <- abs(predict(fit, type = "draws") - median(y)) / diff(range(y))
      expect_lt(max(reach), 5)
    })
  })
}

test_that("genotypes coded as factors are found among thousands", {
  withr::local_seed(1)
  for (levels in 3:4) {
    codes <- matrix(rbinom(200 * 2000, levels - 1, 0.5), 200)
    x <- list2DF(lapply(as.data.frame(codes), factor))
    y <- rowSums(codes[, 1:3]) + rnorm(200)
    fit <- ogbart(x, y, chains = 2, draws = 200, thin = 4, threads = 1)
    found <- inclusion(fit)
    expect_setequal(found$name[found$probability > 0.9], paste0("V", 1:3))
  }
})

test_that("a time limit ends a run with R's own error", {
  run <- function() {
    setTimeLimit(elapsed = 0.3, transient = TRUE)
    on.exit(setTimeLimit())
    ogbart(mtcars[-1], mtcars$mpg, warmup = 1e8, draws = 1, threads = 1)
  }
  expect_error(run(), "time limit")
})
