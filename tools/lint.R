# Lints all R code in the project, against the installed package.

# The tests' own functions call testthat and the helpers.
library(testthat)
invisible(source_test_helpers("tests/testthat", env = globalenv()))

lints <- lintr::lint_dir(".")
print(lints)
quit(status = as.integer(length(lints) > 0L))
