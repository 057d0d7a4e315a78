# Invented values in the layout of the real files. The ids 7083 and 7296 are TK1
# and TXNRD1, and the others belong to no gene.
entrez <- c(7296L, 900000001L, 7083L, 900000002L + 0:8137)
metastatic <- rep(c(0L, 1L, 0L), c(100, 78, 117))

local_cancer_files <- function(envir = parent.frame()) {
  path <- withr::local_tempdir(.local_envir = envir)
  writeLines(c("3\t7083", "3\t900000001", "1\t7296", "1\t7083"),
             file.path(path, "pathways.txt"))
  writeLines(c("FIRST\tna\tA", "UNUSED\tna\tB", "THIRD\tna\tC"),
             file.path(path, "c2.cp.v2.5.symbols.gmt"))
  path
}

test_that("a folder of the three files is read, and its faults are named", {
  skip_if_not_installed("R.matlab")
  skip_if_not_installed("org.Hs.eg.db")
  path <- local_cancer_files()
  mat <- file.path(path, "vant.mat")
  expect_error(breast_cancer_data(path), "vant.mat", class = "ogbart_error")
  writeLines("not MATLAB", mat)
  expect_error(breast_cancer_data(path), class = "ogbart_error_data")
  R.matlab::writeMat(mat, X = diag(3))
  expect_error(breast_cancer_data(path), "8,141", class = "ogbart_error_data")

  x <- matrix(seq_len(295 * 8141) / 8, 295)
  R.matlab::writeMat(mat, X = x, Y = cbind(1:295, 2 * metastatic - 1),
                     entrez = matrix(as.double(entrez)))
  cancer <- breast_cancer_data(path)
  expect_named(cancer, c("x", "y", "groups"))
  expect_identical(unname(cancer$x), x[, 1:3])
  expect_identical(cancer$y, metastatic)
  expect_identical(cancer$groups$FIRST, c("TXNRD1", "TK1"))
})

test_that("the 78 tumours are the events under any coding", {
  for (codes in list(c(0, 1), c(-1, 1), c(1, -1), c(2, 1))) {
    y <- cbind(0, codes[metastatic + 1])
    expect_identical(metastasis_labels(y, "vant.mat"), metastatic)
  }
  y[1, 2] <- y[101, 2]
  for (bad in list(y, metastatic, NULL)) {
    expect_error(metastasis_labels(bad, "vant.mat"), "78 and 217",
                 class = "ogbart_error_data")
  }
})

test_that("pathways are named by line, and genes by symbol", {
  path <- local_cancer_files()
  files <- file.path(path, c("pathways.txt", "c2.cp.v2.5.symbols.gmt"))
  pathways <- read_pathways(files[1], files[2])
  expect_named(pathways, c("FIRST", "THIRD"))
  for (line in c("4\t7083", "1\tTK1")) {
    writeLines(line, files[1])
    expect_error(read_pathways(files[1], files[2]), class = "ogbart_error_data")
  }

  skip_if_not_installed("org.Hs.eg.db")
  tumours <- list(x = matrix(1:4, 1), y = 1L, entrez = entrez[4:1])
  cancer <- name_genes(tumours, pathways)
  expect_identical(cancer$x[1, ],
                   c(TK1 = 2L, ENTREZ_900000001 = 3L, TXNRD1 = 4L))
  expect_identical(cancer$groups$THIRD, c("TK1", "ENTREZ_900000001"))
  expect_error(name_genes(tumours, list(5L)), class = "ogbart_error_data")
})

test_that("path must be a folder", {
  expect_error(breast_cancer_data(tempfile()), class = "ogbart_error_input")
})
