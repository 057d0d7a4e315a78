skip_if_not_installed("Matrix")
withr::local_seed(1)
n <- 37
cells <- function(values, ...) {
  labels <- list(paste0("s", 1:n), paste0("g", 1:70))
  matrix(sample(values, n * 70, TRUE, ...), n, dimnames = labels)
}
sparse <- cells(c(0, NA, rnorm(20)), prob = c(300, rep(1, 21)))
sparse[, 1] <- rnorm(n)
sparse[, 2] <- 0
forms <- list(
  genotypes = cells(c(0:2, NA)), signed = cells(-1:1) + 0,
  flags = cells(0:1) > 0, counts = cells(c(NA, 100:354)),
  sparse = methods::as(Matrix::Matrix(sparse, sparse = TRUE), "TsparseMatrix"),
  crowded = Matrix::Matrix(cells(0:2), sparse = TRUE)
)

# Evaluates `code` as if matrices of 100 cells were large.
packing <- function(code) {
  home <- asNamespace("ogbart")
  rlang::env_binding_unlock(home, "PACKED_CELLS")
  withr::defer(rlang::env_binding_lock(home, "PACKED_CELLS"))
  rlang::with_bindings(code, PACKED_CELLS = 100, .env = home)
}

test_that("a packed matrix is indexed as the matrix is", {
  for (form in forms) {
    plain <- as.matrix(form) + 0
    packed <- packing(prepare_data(form, 1:n)$x)
    expect_s3_class(packed, "ogbart_packed")
    picks <- c(
      function(x) x, function(x) x[, 3], function(x) x[5, 2:4],
      function(x) x[n:4, c(9, 2, 1, 30:60)], function(x) x[-1, ][-1, -1],
      function(x) x[rep(1:2, 9), ], function(x) x[, c(NA, 1:9)],
      function(x) x[0, , drop = FALSE], function(x) `[<-`(x, , 2, value = 7),
      function(x) `colnames<-`(x, 1:70)[, 11:70]
    )
    for (pick in picks) {
      expect_equal(as.matrix(packing(pick(packed))), as.matrix(pick(plain)))
    }
    expect_identical(constant_columns(packed), constant_columns(plain))
  }
})

test_that("packing changes no result", {
  results <- function(x) {
    y <- rowSums(as.matrix(x)[, c(1, 5)], na.rm = TRUE) + sin(1:n)
    run <- function(f, ...) {
      f(x, y, ..., chains = 2, warmup = 20, draws = 10, threads = 1, seed = 1)
    }
    fit <- unserialize(serialize(run(ogbart), NULL))
    suppressWarnings(list(
      fit$forests, extend(fit, 2)$forests, fitted(fit), inclusion(fit),
      predict(fit, x[n:9, 70:1], interval = "credible"),
      predict(fit, x, rescale = "ranks"), credible_sets(fit),
      partial_dependence(fit, "g5"), c(shapley(fit, x)), effect_sizes(fit),
      interactions(fit), run(cv_ogbart, folds = 2)$predictions
    ))
  }
  for (form in forms[c("genotypes", "counts", "sparse")]) {
    packed <- packing(results(form))
    plain <- results(form)
    expect_identical(packed[1:2], plain[1:2])
    expect_equal(packed, plain, tolerance = 1e-5)
  }
})

test_that("packing changes no draw when rows are taken by tiles", {
  rows <- rep(1:n, length.out = 9001)
  for (form in forms[c("genotypes", "counts", "sparse")]) {
    x <- form[rows, 1:6]
    y <- rowSums(as.matrix(x), na.rm = TRUE) + sin(seq_along(rows))
    forests <- function() {
      ogbart(x, y, chains = 1, warmup = 0, draws = 20, seed = 1)$forests
    }
    expect_identical(packing(forests()), forests())
  }
})

test_that("what bytes cannot hold stays as numbers", {
  for (x in list(cells(c(0L, 255L)), cells(c(0, 0.5)), cells(c(1e10, NA)))) {
    expect_identical(packing(prepare_data(x, 1:n)$x), x + 0)
  }
})

test_that("infinite and damaged cells are errors", {
  x <- forms$sparse
  x[7, 30] <- Inf
  expect_refusal(packing(prepare_data(x, 1:n)), '"g30".*Rows: 7')
  packed <- packing(prepare_data(forms$sparse, 1:n)$x)
  attr(packed, "starts")[3] <- 1000000L
  expect_error(packed[, 2], class = "ogbart_error_fit")
})

test_that("a large genotype matrix takes about a byte a cell", {
  x <- matrix(0:3, 2048, 2048)
  data <- prepare_data(x, 1:2048)
  expect_lt(length(serialize(data, NULL)) / length(x), 1.1)
})
