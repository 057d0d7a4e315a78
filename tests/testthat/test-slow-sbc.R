# Simulation-based calibration: when the truth comes from the prior, its rank
# among the posterior draws is uniform.
skip_unless_slow()

n_kept <- 19

calibration_quantities <- function(problem, draws, response) {
  responses <- response[rep(1, nrow(draws)), , drop = FALSE]
  wanted <- c(
    "alpha", "psi", "branches", "n_variables", "n_groups", "variable 2",
    "group 1", "fitted 1", "fitted 4", "fitted 7",
    if (problem$family != "probit") "sigma",
    if (problem$family == "gaussian") "log_leaf_scale"
  )
  cbind(
    draws[, wanted, drop = FALSE],
    log_likelihood = joint_log_likelihood(problem, draws, responses)
  )
}

calibration_ranks <- function(problem, sampler, replicates) {
  truths <- joint_truths(problem, replicates)
  data <- problem_data(problem)
  prior <- joint_prior(problem)
  control <- joint_control(problem, sampler, 500, draws = n_kept, thin = 100)
  sapply(seq_len(replicates), function(i) {
    truth <- truths[i, , drop = FALSE]
    response <- joint_responses(problem, truth)
    seeded <- replace(control, "seed", i)
    fit <- fit_model(joint_data(data, problem, response), prior, seeded)
    draws <- sampled_features(fit, problem, probability = FALSE)
    values <- rbind(
      calibration_quantities(problem, truth, response),
      calibration_quantities(problem, draws, response)
    )
    apply(values, 2, rank, ties.method = "random")[1, ]
  })
}

for (family in c("gaussian", "probit", "survival")) {
  for (sampler in c("collapsed", "gibbs")) {
    test_that(paste("ranks are uniform:", family, sampler), {
      withr::local_seed(12)
      ranks <- calibration_ranks(joint_problem(family), sampler, 500)
      for (quantity in rownames(ranks)) {
        counts <- tabulate(ranks[quantity, ], n_kept + 1)
        # About 70 such tests: a right sampler fails one in under 1% of seeds.
        expect_gt(chisq.test(counts)$p.value, 1e-4, label = quantity)
      }
    })
  }
}
