# Lints all R code in the project, against the installed package.

# Functions in the tests and the benchmarks call their helpers.
library(testthat)
invisible(source_test_helpers("tests/testthat", env = globalenv()))
source("bench/common.R")
source("bench/planted.R")

lints <- lintr::lint_dir(".")
print(lints)
quit(status = as.integer(length(lints) > 0L))
