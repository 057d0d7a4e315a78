# Geweke's successive-conditional test: drawing y given the parameters and then
# sweeping given y must leave the joint distribution as it is.
#
# Under half-Cauchy scales one long chain sticks for unboundedly long, which
# spoils its standard errors. So many short chains each start from the prior,
# and their means are independent.
skip_unless_slow()

geweke_chain <- function(problem, data, prior, sampler, steps) {
  design <- oracle_design(problem)
  step <- function(data, control) {
    control$seed <- sample.int(.Machine$integer.max, 1)
    fit <- fit_model(data, prior, control)
    draw <- sampled_features(fit, problem, design, probability = FALSE)
    list(states = fit$states, draw = draw)
  }
  start <- joint_control(problem, sampler, warmup = 0, draws = 1, thin = 500)
  start$likelihood <- FALSE
  current <- step(data, start)

  control <- joint_control(problem, sampler, warmup = 0, draws = 1, thin = 15)
  draws <- responses <- vector("list", steps)
  for (i in seq_len(steps)) {
    responses[[i]] <- joint_responses(problem, current$draw)
    control$states <- current$states
    current <- step(joint_data(data, problem, responses[[i]]), control)
    draws[[i]] <- current$draw
  }
  geweke_statistics(problem, do.call(rbind, draws), do.call(rbind, responses))
}

# Heavy-tailed quantities are tamed so that their means have standard errors.
geweke_statistics <- function(problem, draws, responses) {
  is_link <- startsWith(colnames(draws), "fitted")
  bounded <- atan(draws[, is_link] / problem$scale)
  cbind(
    draws[, !is_link & !colnames(draws) %in% c("sigma", "log_likelihood")],
    bounded,
    link_size = rowMeans(bounded^2),
    log_sigma = if (problem$family != "probit") log(draws[, "sigma"]),
    log_likelihood = joint_log_likelihood(problem, draws, responses)
  )
}

for (family in c("gaussian", "probit", "survival")) {
  for (sampler in c("collapsed", "gibbs")) {
    test_that(paste("Geweke's test passes:", family, sampler), {
      withr::local_seed(11)
      problem <- joint_problem(family)
      truths <- joint_truths(problem, 50000)
      responses <- joint_responses(problem, truths)
      direct <- batch_means(geweke_statistics(problem, truths, responses))

      data <- problem_data(problem)
      prior <- joint_prior(problem)
      chains <- replicate(
        120, geweke_chain(problem, data, prior, sampler, steps = 14),
        simplify = FALSE
      )
      successive <- batch_means(do.call(rbind, chains), length(chains))
      expect_same_means(successive, direct, max_inclusion_se = 0.025)
    })
  }
}
