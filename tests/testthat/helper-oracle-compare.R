# Runs the sampler on an oracle problem and compares the two.

skip_unless_slow <- function() {
  testthat::skip_if_not(
    identical(Sys.getenv("OGBART_SLOW_TESTS"), "true"),
    "OGBART_SLOW_TESTS is not true"
  )
}

problem_data <- function(problem) {
  y <- problem$y
  if (problem$family == "survival") {
    y <- survival::Surv(y, problem$status)
  }
  suppressMessages(prepare_data(
    problem$x, y, problem$groups,
    covariates = problem$covariates, weights = problem$weights,
    offset = problem$offset
  ))
}

problem_prior <- function(problem, ...) {
  learned <- function(mean) if (mean %in% c(0, Inf)) mean else exp_prior(mean)
  if (!is.null(problem$learned)) {
    return(ogbart_prior(
      trees = problem$trees, beta = problem$beta,
      alpha = learned(problem$alpha_mean), psi = learned(problem$psi_mean)
    ))
  }
  ogbart_prior(
    trees = problem$trees, gamma = problem$gamma, beta = problem$beta,
    alpha = learned(problem$alpha_mean),
    psi = learned(problem$psi_mean),
    bandwidth = learned(problem$bandwidth_mean), preset = "paper",
    ...
  )
}

problem_fit <- function(problem, sampler = "collapsed", hooks = list(),
                        prior = problem_prior(problem), draws = 10000,
                        thin = 7, seed = 1) {
  control <- run_control(
    sampler = sampler, chains = 2, warmup = 1000, draws = draws, thin = thin,
    threads = 2, seed = seed, progress = FALSE
  )
  control[names(hooks)] <- hooks
  # With an `error`, a fit that has a background makes no second set of draws.
  data <- problem$data %||% problem_data(problem)
  fit_model(data, prior, control, error = identity)
}

# A row per draw, with columns named as the oracle names them.
sampled_features <- function(fit, problem, design = oracle_design(problem),
                             probability = problem$family == "probit") {
  branches <- branch_table(fit)
  key <- function(table) table$group * ncol(design$x) + table$variable
  membership <- match(key(branches), key(design))
  link <- matrix(link_draws(fit, training_rows(fit$data)), n_draws(fit))
  fitted <- if (probability) stats::pnorm(link) else link
  parameters <- fit$parameters
  leaf_scales <- startsWith(colnames(parameters), "leaf_scale")
  cbind(
    oracle_split_features(branches$draw, membership, design, nrow(link)),
    numbered(fitted, "fitted"),
    numbered(fit$coefficients, "coefficient"),
    parameters[, colnames(parameters) != "branches", drop = FALSE],
    log_leaf_scale = log(parameters[, leaf_scales])
  )
}

# Means of correlated draws, with standard errors from batch means.
batch_means <- function(draws, batches = 100) {
  batch <- ceiling(seq_len(nrow(draws)) * batches / nrow(draws))
  means <- rowsum(draws, batch) / tabulate(batch)
  list(mean = colMeans(draws), se = apply(means, 2, stats::sd) / sqrt(batches))
}

mean_gaps <- function(sampled, exact) {
  name <- names(exact$mean)
  se <- sqrt(sampled$se[name]^2 + exact$se^2)
  data.frame(
    exact = exact$mean, sampled = sampled$mean[name], se = se,
    z = (sampled$mean[name] - exact$mean) / se
  )
}

# The cap on the errors stops a chain that barely moves from passing on wide
# tolerances.
stray_means <- function(sampled, exact, max_inclusion_se = 0.008) {
  gaps <- mean_gaps(sampled, exact)
  is_inclusion <- grepl("^(variable|group|membership) ", rownames(gaps))
  gaps$vague <- is_inclusion & gaps$se > max_inclusion_se
  gaps[!is.finite(gaps$z) | abs(gaps$z) > 4.5 | gaps$vague, ]
}

expect_same_means <- function(sampled, exact, ...) {
  wrong <- stray_means(sampled, exact, ...)
  testthat::expect(nrow(wrong) == 0, paste(
    c(
      "Means differ, or their errors are too large to tell:",
      utils::capture.output(print(wrong, digits = 3))
    ),
    collapse = "\n"
  ))
}

# Over 1,500 means are compared in all, and draws differ between processors, so
# a right sampler will sometimes stray. A run five times as long then decides:
# a real bias only grows clearer in it. A chain that mixes badly gets no second
# run.
expect_posterior <- function(problem, exact, ..., thin = 7) {
  means <- function(thin) {
    fit <- problem_fit(problem, ..., thin = thin)
    batch_means(sampled_features(fit, problem))
  }
  sampled <- means(thin)
  stray <- stray_means(sampled, exact)
  if (nrow(stray) > 0 && !any(stray$vague, na.rm = TRUE)) {
    sampled <- means(5 * thin)
  }
  expect_same_means(sampled, exact)
}
