# The joint distribution of parameters and data, for Geweke's test and for
# simulation-based calibration. Both need a prior that does not depend on y, so
# the centre and scale are fixed here where a real fit reads them from y.

# Probit weights count identical rows, which simulated rows are not.
joint_problem <- function(family) {
  problem <- oracle_problem(family, oracle_row_terms(family))
  if (family == "probit") {
    problem$weights <- NULL
  }
  # Log times must stay small enough for exp() under a Cauchy sigma.
  problem$scale <- if (family == "survival") 0.001 else 1
  problem$sigma_scale <- 0.3 * problem$scale
  problem$offset <- 0.3 * problem$scale * problem$offset
  problem$log_follow_up <- problem$scale * seq(-0.3, 1.2, length.out = 10)
  problem
}

joint_prior <- function(problem) {
  if (problem$family == "probit") {
    return(problem_prior(problem))
  }
  problem_prior(problem, sigma_scale = problem$sigma_scale)
}

joint_control <- function(problem, sampler, warmup, draws, thin) {
  control <- run_control(
    sampler = sampler, chains = 1, warmup = warmup, draws = draws, thin = thin,
    threads = 1, seed = 1, progress = FALSE
  )
  control$scaling <- list(center = 0, scale = problem$scale)
  control
}

# Draws from the prior, a row each, with columns as in sampled_features() but
# for `fitted`, which stays on the scale of the link.
joint_truths <- function(problem, n) {
  block <- oracle_prior(problem, blocks = 1, block_size = n)[[1]]
  is_probit <- problem$family == "probit"
  leaf <- (if (is_probit) 3 else 0.5) / (2 * sqrt(problem$trees))
  if (problem$family == "gaussian") {
    leaf <- abs(stats::rcauchy(n, scale = leaf))
  }
  root <- oracle_cholesky(lapply(block$kernels[[1]], function(entries) {
    # Repeated rows make the kernel singular.
    entries[[length(entries)]] <- entries[[length(entries)]] + 1e-8
    entries
  }))
  normals <- lapply(root, function(row) stats::rnorm(n))
  forest <- vapply(
    root, function(row) oracle_dot(row, normals, seq_along(row)), numeric(n)
  )
  covariates <- scale(problem$covariates, scale = FALSE) %*%
    oracle_whitening(problem)
  slopes <- stats::rnorm(n * ncol(covariates), sd = if (is_probit) 2.5 else 0.5)
  linear <- tcrossprod(matrix(slopes, n), covariates)
  link <- problem$scale * (leaf * forest + linear) +
    rep(problem$offset, each = n)
  colnames(link) <- paste("fitted", seq_len(ncol(link)))
  cbind(
    block$features,
    link,
    sigma = if (!is_probit) abs(stats::rcauchy(n, scale = problem$sigma_scale)),
    log_leaf_scale = if (problem$family == "gaussian") log(leaf)
  )
}

joint_link <- function(problem, draws) {
  draws[, paste("fitted", seq_along(problem$y)), drop = FALSE]
}

joint_noise <- function(problem, draws) {
  sigma <- if (problem$family == "probit") 1 else draws[, "sigma"]
  outer(rep_len(sigma, nrow(draws)), 1 / sqrt(oracle_weights(problem)))
}

# A response for each row of `draws`: y, 0 or 1, or censored log time.
joint_responses <- function(problem, draws) {
  link <- joint_link(problem, draws)
  z <- link + joint_noise(problem, draws) * stats::rnorm(length(link))
  switch(problem$family,
    gaussian = z,
    probit = 1 * (z > 0),
    survival = pmin(z, rep(problem$log_follow_up, each = nrow(z)))
  )
}

# The one statistic that involves both parameters and data. Without it, a
# sampler that ignored y would pass.
joint_log_likelihood <- function(problem, draws, responses) {
  link <- joint_link(problem, draws)
  if (problem$family == "probit") {
    return(rowSums(stats::pnorm((2 * responses - 1) * link, log.p = TRUE)))
  }
  noise <- joint_noise(problem, draws)
  terms <- stats::dnorm(responses, link, noise, log = TRUE)
  if (problem$family == "survival") {
    censored <- responses == rep(problem$log_follow_up, each = nrow(link))
    beyond <- stats::pnorm((link - responses) / noise, log.p = TRUE)
    terms[censored] <- beyond[censored]
  }
  rowSums(terms)
}

# Bypasses the input checks, which would refuse a draw with one class.
joint_data <- function(data, problem, response) {
  response <- as.vector(response)
  data$response$y <- response
  if (problem$family == "survival") {
    data$response$y <- exp(response)
    data$response$status <- 1L * (response < problem$log_follow_up)
  }
  data
}
