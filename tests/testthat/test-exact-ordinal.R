skip_on_cran()

test_that("the ordinal posterior is exact, with counts and an offset", {
  class <- c(2, 3, 1, 4, 1, 4)
  problem <- oracle_problem("ordinal", list(
    x = oracle_problem()$x[1:6, ], y = ordered(class),
    weights = c(1, 2, 1, 1, 1, 1), offset = c(0.3, -0.2, 0, 0.4, -0.5, 0.2)
  ))
  center <- problem_fit(problem, draws = 1)$scaling$center
  prior_draws <- oracle_prior(problem, blocks = 30)
  exact <- direct_posterior(prior_draws, function(n, forest) {
    link <- center + 1.5 / sqrt(3) * forest() + by_row(problem$offset, n)
    gaps <- matrix(rlnorm(2 * n), n)
    edges <- cbind(-Inf, 0, gaps[, 1], rowSums(gaps), Inf)
    chance <- pnorm(edges[, class + 1] - link) - pnorm(edges[, class] - link)
    list(
      log_likelihood = drop(log(chance) %*% problem$weights),
      features = cbind(
        numbered(link, "fitted"),
        `cutpoint[2]` = edges[, 3], `cutpoint[3]` = edges[, 4],
        log_likelihood = pmax(drop(log(chance) %*% problem$weights), -1e3)
      )
    )
  })
  expect_posterior(problem, exact)
  handover <- list(moves = c("grow_prune", "handover"))
  expect_posterior(problem, exact, hooks = handover, thin = 15)
})
