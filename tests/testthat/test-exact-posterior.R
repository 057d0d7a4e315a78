# The sampler against a posterior computed without MCMC (helper-oracle-*.R).
skip_on_cran()

families <- c("gaussian", "probit", "survival")
blocks <- 40
prior_draws <- oracle_prior(oracle_problem(), blocks)

for (family in families) {
  problem <- oracle_problem(family)
  exact <- oracle_posterior(problem, prior_draws)

  for (sampler in c("collapsed", "gibbs")) {
    test_that(paste("the", sampler, "sampler is exact:", family), {
      expect_posterior(problem, exact, sampler = sampler, thin = 12)
    })
  }

  # With all moves on, the right ones would dilute a wrong one. Handover is the
  # move that judges by each family's own likelihood.
  move_sets <- list(c("grow_prune", "handover"))
  if (family == "gaussian") {
    move_sets <- c(lapply(MOVES, union, x = "grow_prune"), "redraw")
  }
  for (moves in move_sets) {
    test_that(paste(toString(moves), "is exact:", family), {
      thin <- if ("redraw" %in% moves) 12 else 25
      expect_posterior(problem, exact, hooks = list(moves = moves), thin = thin)
    })
  }

  test_that(paste("covariates, weights and offset are exact:", family), {
    changed <- oracle_problem(family, oracle_row_terms(family))
    expect_posterior(changed, oracle_posterior(changed, prior_draws))
  })
}

test_that("tiles, and a screen on some of the rows, are exact", {
  problem <- oracle_problem()
  # Copies of no weight change no rank, and spread the rows over two tiles.
  copies <- 130
  row <- rep(seq_along(problem$y), each = copies)
  plain <- list(design = design_inputs, job = sampler_job)
  local_constant("design_inputs", function(fit) {
    utils::modifyList(plain$design(fit), list(x = fit$data$x[row, ]))
  })
  local_constant("sampler_job", function(fit, ...) {
    job <- plain$job(fit, ...)
    by_row <- c("value", "side", "weight")
    job$response[by_row] <- lapply(job$response[by_row], `[`, row)
    job$response$weight[duplicated(row)] <- 0
    job
  })
  exact <- oracle_posterior(problem, prior_draws)
  expect_posterior(problem, exact, hooks = list(tiled = TRUE))
})

test_that("the comparison rejects a slightly different model", {
  problem <- oracle_problem("probit")
  exact <- oracle_posterior(problem, prior_draws)
  worst_z <- function(prior) {
    fit <- problem_fit(problem, prior = prior, thin = 12)
    max(abs(mean_gaps(batch_means(sampled_features(fit, problem)), exact)$z))
  }
  shallower <- oracle_problem(changes = list(beta = problem$beta + 0.1))
  expect_gt(worst_z(problem_prior(shallower)), 4.5)
  expect_gt(worst_z(problem_prior(problem, k = 2.2)), 4.5)
})

test_that("inclusion() and fitted() report the draws that are compared", {
  for (family in c("gaussian", "probit")) {
    problem <- oracle_problem(family, oracle_row_terms(family))
    fit <- problem_fit(problem, draws = 500)
    means <- colMeans(sampled_features(fit, problem))
    mean_of <- function(label, n) unname(means[paste(label, seq_len(n))])
    reported <- function(level, names) {
      table <- inclusion(fit, level = level)
      table$probability[match(names, table$name)]
    }
    expect_equal(reported("variable", names(problem$x)), mean_of("variable", 6))
    expect_equal(reported("group", names(problem$groups)), mean_of("group", 4))
    expect_equal(unname(fitted(fit)), mean_of("fitted", 10), tolerance = 1e-4)
  }
})

variants <- oracle_variants()
for (variant in names(variants)) {
  changes <- variants[[variant]]
  prior_draws <- oracle_prior(oracle_problem(changes = changes), blocks)
  for (family in families) {
    test_that(paste0("the posterior is exact with ", variant, ": ", family), {
      problem <- oracle_problem(family, changes)
      exact <- oracle_posterior(problem, prior_draws)
      expect_posterior(problem, exact)
      if (family == "gaussian") {
        expect_posterior(problem, exact, sampler = "gibbs", thin = 12)
      }
      if (family == "probit" && variant %in% c("factors", "missing values")) {
        handover <- list(moves = c("grow_prune", "handover"))
        expect_posterior(problem, exact, hooks = handover, thin = 12)
      }
    })
  }
}
