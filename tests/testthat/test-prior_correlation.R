test_that("disjoint groups of m have the correlation psi / (psi + m)", {
  groups <- list(c("a", "b", "c"), c("d", "e"))
  correlation <- prior_correlation(groups, prior = ogbart_prior(psi = 4))
  expect_equal(correlation["a", ], c(a = 1, b = 4 / 7, c = 4 / 7, d = 0, e = 0))
  expect_equal(correlation["d", "e"], 4 / 6)
})

test_that("Proposition 3.1 matches simulation with many overlapping groups", {
  names <- paste0("x", 1:200)
  groups <- lapply(seq(1, 195, by = 2), function(j) names[j + 0:(2 + j %% 3)])
  prior <- ogbart_prior(alpha = 3, psi = 5)
  among <- names[c(8:3, 100)]
  s <- do.call(rbind, lapply(1:4, function(seed) {
    rogdirichlet(15000, groups, prior = prior, seed = seed)[, among]
  }))
  correlation <- prior_correlation(groups, prior = prior, among = among)
  expect_gt(max(correlation[upper.tri(correlation)]), 0.4)
  expect_lt(max(abs(correlation - cor(s))), 0.06)
})

test_that("the exact form matches simulation where the proposition fails", {
  groups <- list(1:4, 3:5, c(1, 6))
  for (prior in list(ogbart_prior(), ogbart_prior(alpha = Inf, psi = 2))) {
    simulated <- cor(rogdirichlet(40000, groups, prior = prior, seed = 1))
    exact <- prior_correlation(groups, prior = prior, exact = TRUE)
    expect_lt(max(abs(exact - simulated)), 0.025)
    expect_gt(max(abs(prior_correlation(groups, NULL, prior) - simulated)), 0.2)
  }
})

test_that("among must name variables, and not too many", {
  expect_error(prior_correlation(list(letters), among = "A"), '"A"',
               class = "ogbart_error_input")
  expect_error(prior_correlation(list(1:5001)), "among",
               class = "ogbart_error_input")
})
