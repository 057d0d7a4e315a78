test_that("the disjoint design is Friedman's function on one group", {
  d <- simulate_grouped(sigma = 3, group_size = 50, seed = 1)
  expect_identical(dim(d$X), c(250L, 1000L))
  for (groups in d[c("groups", "wrong_groups")]) {
    expect_identical(sort(unlist(groups, FALSE, FALSE)), sort(colnames(d$X)))
    expect_true(all(c(5, 46, 50) %in% lengths(groups)))
    expect_lt(median(lengths(groups)), 5)
  }
  holds_truth <- function(group) all(d$true_variables %in% group)
  expect_identical(names(Filter(holds_truth, d$groups)), d$true_group)
  expect_length(d$groups[[d$true_group]], 50)
  expect_length(Filter(holds_truth, d$wrong_groups), 0)

  x <- unname(d$X_test[1, d$true_variables])
  expect_equal(
    d$f_test[1],
    10 * sin(pi * x[1] * x[2]) + 20 * (x[3] - 0.5)^2 + 10 * x[4] + 5 * x[5]
  )
  expect_equal(sd(d$y - d$f), 3, tolerance = 0.15)
})

test_that("predictors are uniform, and correlated within groups only", {
  d <- simulate_grouped(n = 5000, p = 20, n_test = 0, seed = 1)
  together <- Reduce(`+`, lapply(d$groups, function(group) {
    tcrossprod(colnames(d$X) %in% group)
  }))
  expected <- 0.63 * together + diag(0.37, 20)
  expect_lt(max(abs(cor(qnorm(d$X)) - expected)), 0.06)

  d <- simulate_grouped(5000, 40, "overlapping", n_test = 0, seed = 1)
  expect_lt(max(abs(apply(qnorm(d$X), 2, sd) - 1)), 0.05)
})

test_that("the overlapping design has Poisson memberships and nine variables", {
  d <- simulate_grouped(n = 5, design = "overlapping", seed = 1)
  count <- table(factor(unlist(d$groups), colnames(d$X)))
  expect_lt(max(abs(tabulate(count + 1, 4) / 1000 - dpois(0:3, 1))), 0.05)
  expect_length(d$groups[[d$true_group]], 46)
  expect_length(intersect(d$true_variables, d$groups[[d$true_group]]), 9)
})

test_that("a drawn forest depends on its variables and on no others", {
  withr::local_seed(1)
  truth <- forest_mean(c(2L, 5L))
  x <- rbind(rep(0.2, 5), diag(0.6, 5) + 0.2)
  f <- truth$mean(x)
  expect_identical(which(f[-1] != f[1]), truth$variables)
})

test_that("the smallest sizes work, and test rows leave the rest alone", {
  for (p in 5:6) {
    d <- simulate_grouped(n = 1, p = p, n_test = 0, seed = 1)
    expect_identical(dim(d$X_test), c(0L, p))
    expect_identical(simulate_grouped(1, p, n_test = 3, seed = 1)$y, d$y)
  }
  expect_length(simulate_grouped(1, 9, "overlapping", n_test = 0)$y, 1)
  expect_error(simulate_grouped(p = 4), "`p`", class = "ogbart_error_input")
  expect_error(simulate_grouped(p = 20, group_size = 21), "group_size",
               class = "ogbart_error_input")
})

test_that("the forest's leaves have the documented scale", {
  withr::local_seed(1)
  values <- replicate(100, forest_mean(1:9)$mean(matrix(runif(9), 1)))
  # Soft splits average leaves, which takes the spread a little below 0.25.
  expect_gt(sd(values), 0.17)
  expect_lt(sd(values), 0.28)
})
