groups <- list(first = c("a", "b", "c"), second = c("c", "d"))

test_that("draws are probabilities with the prior's means and spread", {
  s <- rogdirichlet(20000, groups, seed = 1)
  expect_identical(colnames(s), c("a", "b", "c", "d"))
  expect_equal(rowSums(s), rep(1, 20000))
  expect_lt(max(abs(colMeans(s) - 0.25)), 0.01)

  prior <- ogbart_prior(alpha = 2)
  share <- rogdirichlet(5000, groups, prior = prior, level = "group", seed = 1)
  expect_gt(ks.test(share[, "first"], pbeta, 1.25, 0.75)$p.value, 0.001)
})

test_that("extreme concentrations give the limits", {
  fixed <- rogdirichlet(1, groups, prior = ogbart_prior(alpha = Inf, psi = Inf))
  expect_equal(c(fixed), rep(0.25, 4))
  prior <- ogbart_prior(alpha = 1e-8, psi = 1e-8)
  sparse <- rogdirichlet(50, groups, prior = prior, seed = 1)
  expect_equal(apply(sparse, 1, max), rep(1, 50))
})

test_that("seed and set.seed() each fix the draws", {
  withr::local_seed(1)
  stream <- .Random.seed
  expect_identical(rogdirichlet(3, groups, seed = 2),
                   rogdirichlet(3, groups, seed = 2))
  expect_identical(.Random.seed, stream)
  first <- rogdirichlet(3, groups)
  expect_false(identical(rogdirichlet(3, groups), first))
  expect_identical(withr::with_seed(1, rogdirichlet(3, groups)), first)
})

test_that("too many draws are refused", {
  expect_error(rogdirichlet(1e9, groups), "memory", class = "ogbart_error")
})
