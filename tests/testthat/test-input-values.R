d <- input_example()
counts <- c(3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8)

test_that("other packages' columns are numbers wherever they are given", {
  for (package in c("haven", "bit64", "hardhat")) skip_if_not_installed(package)
  view <- function(value) {
    frame <- data.frame(d$x)
    frame$a <- value
    direct <- prepare_data(frame, value, weights = value, offset = value)
    linear <- prepare_data(d$x, d$y, covariates = value)
    formula <- prepare_formula(log(a) ~ TP53 + sqrt(value), frame, offset = a)
    list(
      lapply(list(direct, linear, formula), sampler_view),
      prepare_rows(direct, frame, offset = value)
    )
  }
  expected <- view(counts)
  expect_identical(view(haven::labelled(counts, c(low = 1))), expected)
  expect_identical(view(bit64::as.integer64(counts)), expected)
  expect_identical(view(hardhat::frequency_weights(counts)), expected)
  expect_identical(view(hardhat::importance_weights(counts)), expected)
})

test_that("run-length encoded columns are decoded", {
  skip_if_not_installed("S4Vectors")
  frame <- S4Vectors::DataFrame(
    a = S4Vectors::Rle(counts), b = S4Vectors::Rle(d$clinical$stage)
  )
  expect_identical(
    prepare_data(frame, frame$a, weights = frame$a),
    prepare_data(
      data.frame(a = counts, b = d$clinical$stage), counts,
      weights = counts
    )
  )
})

test_that("declared missing values are missing", {
  skip_if_not_installed("haven")
  spss <- haven::labelled_spss(counts, na_values = 1, na_range = c(8, Inf))
  expect_identical(
    c(prepare_data(data.frame(spss), d$y)$x),
    replace(counts, c(2, 4, 6, 12), NA)
  )
  expect_refusal(prepare_data(d$x, spss), "missing in rows 2, 4, 6, 12")
  expect_refusal(prepare_data(d$x, d$y, covariates = spss), "missing in rows")
})

test_that("integer64 is read in a session that has not loaded bit64", {
  skip_if_not_installed("bit64")
  skip_if_not_installed("callr")
  read <- callr::r(
    function(plain, x) plain(x),
    list(`environment<-`(plain_values, baseenv()), bit64::as.integer64(-1:1))
  )
  expect_identical(read, c(-1, 0, 1))
})

test_that("text in a broken encoding is refused wherever it names something", {
  bad <- "caf\xe9"
  Encoding(bad) <- "UTF-8"
  text <- rep(c(bad, "tea"), 6)
  refuse <- function(...) expect_refusal(prepare_data(...), "encoding.*caf<e9>")
  refuse(`colnames<-`(d$x, c(bad, 1:5)), d$y)
  refuse(data.frame(text), d$y)
  refuse(d$x, text, event = "tea")
  refuse(d$x, d$y, covariates = text)
  refuse(d$x, d$y, list(a = c("TP53", bad)))
  refuse(d$x, d$y, stats::setNames(list("TP53"), bad))
})

test_that("an EList is read, and raw counts are refused with the remedy", {
  for (package in c("limma", "edgeR")) skip_if_not_installed(package)
  raw <- edgeR::DGEList(t(round(exp(d$x + 4))), samples = d$clinical)
  expect_refusal(prepare_data(raw, d$y), "DGEList.*voom")
  normalised <- limma::voom(raw)
  data <- prepare_data(normalised, d$y, covariates = ~age)
  expect_identical(data$x, t(normalised$E))
  expect_equal(c(data$covariates), d$clinical$age)
  skip_if_not_installed("DESeq2")
  raw <- suppressMessages(
    DESeq2::DESeqDataSetFromMatrix(raw$counts, raw$samples, ~1)
  )
  expect_refusal(prepare_data(raw, d$y), "DESeqDataSet.*vst")
})

test_that("a fit remembers its only assay", {
  skip_if_not_installed("SummarizedExperiment")
  se <- function(...) SummarizedExperiment::SummarizedExperiment(list(...))
  data <- prepare_data(se(log = t(d$x)), d$y)
  expect_refusal(prepare_rows(data, se(counts = t(d$x))), 'no assay "log"')
  expect_identical(prepare_rows(data, se(a = -t(d$x), log = t(d$x)))$x, d$x)
  expect_identical(prepare_rows(data, se(t(d$x)))$x, d$x)
  expect_identical(prepare_rows(data, se(a = t(d$x)), assay = "a")$x, d$x)
})
