library(testthat)
library(ogbart)

test_check("ogbart")
