skip_on_cran()

# Gauss-Hermite nodes and weights for a standard normal, from the Jacobi matrix.
hermite <- local({
  jacobi <- diag(0, 12)
  jacobi[row(jacobi) == col(jacobi) + 1] <- sqrt(1:11)
  parts <- eigen(jacobi, symmetric = TRUE)
  list(nodes = parts$values, weights = parts$vectors[1, ]^2)
})

test_that("the multiclass posterior is exact, with and without counts", {
  class <- c(2, 3, 1, 3)
  problem <- oracle_problem("multiclass", list(
    x = oracle_problem()$x[1:4, ], y = factor(class), links = 3, trees = 2
  ))
  prior_draws <- oracle_prior(problem, blocks = 20)
  for (weights in list(rep(1, 4), c(1, 2, 1, 1))) {
    problem$weights <- weights
    exact <- direct_posterior(prior_draws, repeats = 3, function(n, forest) {
      links <- do.call(cbind, lapply(1:3, forest)) * 1.5 / sqrt(2)
      of_class <- function(shift) links[, (class - 1 + shift) %% 3 * 4 + 1:4]
      gaps <- lapply(1:2, function(shift) of_class(0) - of_class(shift))
      chance <- Reduce(`+`, Map(function(z, weight) {
        weight * pnorm(z + gaps[[1]]) * pnorm(z + gaps[[2]])
      }, hermite$nodes, hermite$weights))
      log_likelihood <- drop(log(chance) %*% weights)
      list(
        log_likelihood = log_likelihood,
        features = cbind(
          numbered(links, "fitted"),
          log_likelihood = pmax(log_likelihood, -1e3)
        )
      )
    })
    expect_posterior(problem, exact)
    handover <- list(moves = c("grow_prune", "handover"))
    expect_posterior(problem, exact, hooks = handover, thin = 15)
  }
})
