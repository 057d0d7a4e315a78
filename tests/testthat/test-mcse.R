# The estimate for one item, from a draws by chains matrix of 0 and 1.
estimate_of <- function(included) {
  fit <- list(run = list(draws = nrow(included), chains = ncol(included)))
  draw <- which(included == 1)
  inclusion_estimates(fit, draw, rep(1L, length(draw)), 1L)
}

test_that("chains in different modes give the error of as many coin flips", {
  estimate <- estimate_of(matrix(rep(c(1, 1, 1, 0), each = 1000), 1000))
  expect_identical(estimate$probability, 0.75)
  expect_equal(estimate$mcse, sd(c(1, 1, 1, 0)) / 2)
})

test_that("the error matches the real one, however slowly chains switch", {
  withr::local_seed(1)
  for (switching in c(0.5, 0.02, 0.0005)) {
    chain <- function() cumsum(runif(500) < c(0.5, rep(switching, 499))) %% 2
    runs <- replicate(300, unlist(estimate_of(replicate(4, chain()))))
    real <- sqrt(mean((runs["probability", ] - 0.5)^2))
    ratio <- sqrt(mean(runs["mcse", ]^2)) / real
    expect_gt(ratio, 0.85)
    expect_lt(ratio, 1.35)
  }
})

test_that("a fit whose chains hold different variables is not converged", {
  data <- small_data()
  # Each half sees its signal in another column, as if stuck in its own mode.
  halves <- lapply(list(1:12, 12:1), function(order) {
    quick_fit(unname(data$x[, order]), data$y, chains = 1)
  })
  fit <- halves[[1L]]
  fit$run$chains <- 2L
  fit$forests <- Map(c, fit$forests, halves[[2L]]$forests)
  fit$parameters <- rbind(fit$parameters, halves[[2L]]$parameters)
  fit$states <- c(fit$states, halves[[2L]]$states)

  table <- inclusion(fit)
  expect_gt(min(table$mcse[table$name %in% c("V1", "V12")]), 0.25)
  expect_gt(inclusion_error(fit), 10)
})
