# The default model, term by term and move by move, against prior draws weighted
# by their likelihood (helper-oracle-direct.R).
skip_on_cran()

# More and sharper splits than by default, so that every move has work to do.
laws <- utils::modifyList(LEARNED, list(
  gamma = beta_law(3, 3), delta = beta_law(3, 1.5),
  bandwidth = log_normal(0.12, 0.5), components = 2,
  # Prior draws would too seldom be large enough to fit a far, censored row.
  leaf_scale = list(measured = log_normal(0.3, 0.2))
))
base <- oracle_problem(changes = list(
  x = oracle_problem()$x[1:5, ], learned = laws
))
prior_draws <- oracle_prior(base, blocks = 30)
fixed <- list(center = 0, scale = 1, sigma = 0.3, smallest_sigma = 0.1)

normals <- function(n, k) matrix(rnorm(n * k), n)

# The forest and the intercept, in a family whose unit is `sds` wide.
draw_link <- function(n, forest, kind, sds, intercept_sd) {
  leaf_scale <- oracle_log_normal(n, laws$leaf_scale[[kind]]) / sds
  list(
    values = leaf_scale * forest() + intercept_sd * rnorm(n),
    features = cbind(log_leaf_scale = log(leaf_scale))
  )
}

with_likelihood <- function(link, fitted, by_row, ...) {
  log_likelihood <- rowSums(log(pmax(by_row, 1e-100)))
  list(log_likelihood = log_likelihood, features = cbind(
    link$features, numbered(fitted, "fitted"), log_likelihood, ...
  ))
}

probit_model <- function(y, add_terms = function(link, n) link) {
  function(n, forest) {
    link <- add_terms(draw_link(n, forest, "class", 1, 2.5), n)
    chance <- pnorm(link$values)
    with_likelihood(link, chance, abs(by_row(1 - y, n) - chance))
  }
}

# Log times or plain values, of which those not `seen` are lower bounds.
heavy_tailed_model <- function(value, seen, weights, log_jacobian = 0) {
  function(n, forest) {
    link <- draw_link(n, forest, "measured", 4, 0.5)
    sigma <- qcauchy(runif(n, pcauchy(0.1, 0, 0.3), 1), 0, 0.3)
    rate <- qbeta(runif(n, 0, pbeta(0.1, 0.5, 30)), 0.5, 30)
    gap <- link$values - by_row(value, n)
    chance <- Reduce(`+`, lapply(0:4, function(k) {
      sd <- 4^k * outer(sigma, 1 / sqrt(weights))
      level <- dnorm(gap, 0, sd)
      level[, !seen] <- pnorm(gap[, !seen] / sd[, !seen])
      (1 - rate) * rate^k * level
    }))
    with_likelihood(
      link, link$values, chance * by_row(exp(log_jacobian), n),
      sigma = pmin(sigma, 1e3), outlier_rate = rate
    )
  }
}

expect_default <- function(problem, exact, moves = NULL, tiled = NULL, ...) {
  local_constant("LEARNED", laws)
  hooks <- list(scaling = fixed, moves = moves, tiled = tiled)
  expect_posterior(problem, exact, hooks = hooks, ...)
}

as_family <- function(family, ...) {
  utils::modifyList(base, list(family = family, ...))
}

y <- c(0, 1, 0, 1, 1)
exact <- direct_posterior(prior_draws, probit_model(y), repeats = 4)
# With all moves on, the right ones would dilute a wrong one.
move_sets <- list(
  NULL, "redraw", c("grow_prune", "stump"), c("grow_prune", "pair"),
  c("grow_prune", "informed_growth"), c("grow_prune", "handover"),
  c("redraw", "stretch", "joint_leaves")
)
for (moves in move_sets) {
  test_that(paste("the default prior is exact:", toString(moves %||% "all")), {
    expect_default(as_family("probit", y = y), exact, moves, thin = 20)
  })
}

test_that("the default prior is exact on the path of many rows", {
  for (moves in list(NULL, "redraw")) {
    expect_default(as_family("probit", y = y), exact, moves, TRUE, thin = 20)
  }
})

test_that("the paper's sampler is exact under the default prior", {
  problem <- as_family("probit", y = y)
  expect_default(problem, exact, sampler = "gibbs", thin = 20)
})

test_that("heavy tails are exact, with weights and with censoring", {
  value <- c(0.1, 0.35, -0.3, 2.2, 0)
  weights <- c(1, 0.5, 2, 1, 0.5)
  seen <- rep(TRUE, 5)
  expect_default(
    as_family("gaussian", y = value, weights = weights),
    direct_posterior(prior_draws, heavy_tailed_model(value, seen, weights), 3),
    thin = 20
  )
  seen <- c(TRUE, FALSE, TRUE, FALSE, TRUE)
  model <- heavy_tailed_model(value, seen, rep(1, 5), -value * seen)
  expect_default(
    as_family("survival", y = exp(value), status = 1 * seen),
    direct_posterior(prior_draws, model, 3),
    thin = 20
  )
})

test_that("random intercepts, curves and a background are exact", {
  local_constant("LEARNED", laws)
  local_constant("may_have_background", function(fit) TRUE)
  local_constant("favours_background", function(fit) TRUE)
  patient <- c(1, 2, 1, 3, 2)
  age <- c(61, 48, 55, 70, 39)
  problem <- as_family("probit", y = y)
  problem$covariates <- ~ age + (1 | patient)
  problem$x <- cbind(base$x, age, patient)
  data <- problem_data(problem)
  problem$x <- base$x
  problem$data <- data

  fit <- problem_fit(problem, hooks = list(scaling = fixed), draws = 1)
  bases <- lapply(terms_of(fit)[c("curves", "background")], function(term) {
    term$basis(training_rows(data))
  })
  add_terms <- function(link, n) {
    spread <- cbind(
      `sd[curves]` = rbinom(n, 1, 0.5) *
        oracle_log_normal(n, laws$curves$class),
      `sd[background]` = rbinom(n, 1, 1 - laws$background_absent) *
        oracle_log_normal(n, laws$background$class),
      `sd[patient]` = rlnorm(n, log(0.8), 1)
    )
    slope <- 2.5 * rnorm(n) / sqrt(mean((age - mean(age))^2))
    link$values <- link$values + outer(slope, age - mean(age)) +
      spread[, 1] * tcrossprod(normals(n, ncol(bases[[1]])), bases[[1]]) +
      spread[, 2] * tcrossprod(normals(n, ncol(bases[[2]])), bases[[2]]) +
      spread[, 3] * normals(n, 3)[, patient]
    link$features <- cbind(link$features, spread, `coefficient 1` = slope)
    link
  }
  exact <- direct_posterior(prior_draws, probit_model(y, add_terms), 4)
  expect_default(problem, exact, thin = 12)
  expect_default(problem, exact, c("grow_prune", "stump"), thin = 12)
  expect_default(problem, exact, c("grow_prune", "stump"), TRUE, thin = 12)
})
