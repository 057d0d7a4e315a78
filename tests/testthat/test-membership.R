overlapping <- list(a = 1:3, b = 3:4, x5 = 5L)

test_that("the default weights give every variable the same expected share", {
  m <- weights_for(overlapping)
  expect_equal(m$lambda, c(2.5, 1.5, 1) / 5)
  expect_equal(m$q, c(0.4, 0.4, 0.2, 1 / 3, 2 / 3, 1))
  expect_equal(c(rowsum(m$lambda[m$group] * m$q, m$variable)), rep(0.2, 5))
})

test_that("constant columns leave before the weights are computed", {
  prior <- ogbart_prior(lambda = "equal", q = "equal")
  m <- weights_for(overlapping, prior, constant = c(1, 5))
  expect_identical(m$group, c(1L, 1L, 2L, 2L))
  expect_identical(m$variable, c(2L, 3L, 3L, 4L))
  expect_equal(m$lambda, c(0.5, 0.5, 0))
  expect_equal(m$q, rep(0.5, 4))
  expect_error(weights_for(overlapping, constant = 1:5), class = "ogbart_error")
})

test_that("lambda is matched by name, and singletons keep their share", {
  lambda_for <- function(...) {
    weights_for(overlapping, ogbart_prior(lambda = c(...)))$lambda
  }
  expect_equal(lambda_for(b = 3, absent = 9, a = 1), c(0.2, 0.6, 0.2))
  expect_equal(lambda_for(x5 = 4, b = 3, a = 1), c(1, 3, 4) / 8)
  expect_error(lambda_for(a = 1), '"b"', class = "ogbart_error_input")
  expect_error(weights_for(list(x1 = 1L), ogbart_prior(lambda = c(z = 1))),
               '"x1"', class = "ogbart_error_input")
})

test_that("q is matched by variable, or by group and variable", {
  q_for <- function(q) weights_for(overlapping, ogbart_prior(q = q))$q
  expect_equal(q_for(c(x4 = 2, x3 = 2, x2 = 1, x1 = 5)),
               c(5 / 8, 1 / 8, 2 / 8, 0.5, 0.5, 1))
  by_group <- list(b = c(x4 = 1, x3 = 3), a = c(x3 = 1, x1 = 2, x2 = 1))
  expect_equal(q_for(by_group), c(0.5, 0.25, 0.25, 0.75, 0.25, 1))
  expect_error(q_for(by_group["a"]), '"b"', class = "ogbart_error_input")
  by_group$b <- c(x4 = 1)
  expect_error(q_for(by_group), '"x3"', class = "ogbart_error_input")
})
