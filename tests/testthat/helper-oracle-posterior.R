# The posterior without MCMC: prior forests weighted by their likelihood.
#
# In every family a latent Gaussian vector is seen exactly, or only as lying
# above or below a bound. Leaves and coefficients are integrated out into its
# covariance. Rows are then taken in turn: an exact row multiplies the weight by
# its conditional density, a bounded row by its conditional probability and is
# then drawn (the GHK simulator, which is unbiased for the likelihood).

oracle_posterior <- function(problem, prior_draws, seed = 2) {
  latent <- switch(problem$family,
    gaussian = oracle_gaussian(problem),
    probit = oracle_probit(problem),
    survival = oracle_survival(problem)
  )
  oracle_means(withr::with_seed(
    seed,
    lapply(prior_draws, oracle_weigh, problem = problem, latent = latent)
  ))
}

oracle_prior_means <- function(prior_draws) {
  oracle_means(lapply(prior_draws, function(block) {
    oracle_sums(block$features, rep(1, nrow(block$features)))
  }))
}

oracle_sums <- function(features, weight) {
  features <- features[, is.finite(colSums(features)), drop = FALSE]
  list(
    w = sum(weight),
    w2 = sum(weight^2),
    wf = colSums(weight * features),
    w2f = colSums(weight^2 * features),
    w2f2 = colSums((weight * features)^2)
  )
}

# Self-normalised means, with their delta-method standard errors.
oracle_means <- function(sums) {
  total <- Reduce(function(a, b) Map(`+`, a, b), sums)
  mean <- total$wf / total$w
  spread <- total$w2f2 - 2 * mean * total$w2f + mean^2 * total$w2
  list(mean = mean, se = sqrt(spread) / total$w)
}

# Each family gives, per latent row: its training `row`, its scaled `value`,
# the `side` of that value it lies on (0 if exact) and its `precision`.
oracle_gaussian <- function(problem) {
  y <- problem$y - oracle_offset(problem)
  center <- mean(range(y))
  scale <- diff(range(y))
  list(
    row = seq_along(y), value = (y - center) / scale, side = 0 * y,
    precision = oracle_weights(problem), center = center, scale = scale,
    sigma_scale = stats::sd(y) / scale, leaf = 0.5, coefficient_sd = 0.5
  )
}

oracle_probit <- function(problem) {
  row <- rep(seq_along(problem$y), oracle_weights(problem))
  side <- 2 * problem$y[row] - 1
  offset <- oracle_offset(problem)[row]
  center <- stats::optimize(
    function(m) sum(stats::pnorm(side * (m + offset), log.p = TRUE)),
    c(-10, 10),
    maximum = TRUE, tol = 1e-9
  )$maximum
  list(
    row = row, value = -center - offset, side = side, precision = abs(side),
    center = center, scale = 1, leaf = 3, coefficient_sd = 2.5
  )
}

oracle_survival <- function(problem) {
  y <- log(problem$y) - oracle_offset(problem)
  weights <- oracle_weights(problem)
  loss <- function(theta) {
    sd <- exp(theta[2]) / sqrt(weights)
    -sum(ifelse(
      problem$status == 1,
      stats::dnorm(y, theta[1], sd, log = TRUE),
      stats::pnorm(y, theta[1], sd, lower.tail = FALSE, log.p = TRUE)
    ))
  }
  best <- stats::optim(c(mean(y), 0), loss, control = list(reltol = 1e-14))$par
  # Four standard deviations of a row of average weight.
  scale <- 4 * exp(best[2]) / sqrt(mean(weights))
  list(
    row = seq_along(y), value = (y - best[1]) / scale,
    side = 1 - problem$status, precision = weights, center = best[1],
    scale = scale, sigma_scale = exp(best[2]) / scale, leaf = 0.5,
    coefficient_sd = 0.5
  )
}

# The offset, and the covariates at their prior means.
oracle_offset <- function(problem) {
  offset <- if (is.null(problem$offset)) 0 * problem$y else problem$offset
  if (is.null(problem$covariates)) {
    return(offset)
  }
  centred <- scale(problem$covariates, scale = FALSE)
  offset + drop(centred %*% oracle_slopes(problem))
}

oracle_slopes <- function(problem) {
  if (!problem$family %in% c("gaussian", "survival")) {
    return(numeric(ncol(problem$covariates)))
  }
  y <- if (problem$family == "survival") log(problem$y) else problem$y
  stats::lm.wfit(
    cbind(1, problem$covariates), y, oracle_weights(problem),
    offset = problem$offset
  )$coefficients[-1]
}

# Takes independent standard normals to the coefficients' prior, less its sd.
oracle_whitening <- function(problem) {
  centred <- scale(problem$covariates, scale = FALSE)
  solve(chol(crossprod(centred) / nrow(centred)))
}

oracle_weights <- function(problem) {
  if (is.null(problem$weights)) 0 * problem$y + 1 else problem$weights
}

oracle_weigh <- function(block, problem, latent) {
  scales <- oracle_scales(problem, latent, nrow(block$features))
  linear <- oracle_linear(problem, latent)
  noise <- lapply(latent$precision, function(w) scales$sigma^2 / w)
  root <- oracle_cholesky(oracle_covariance(
    block$kernels[[1]], latent$row, scales$leaf^2, tcrossprod(linear), noise
  ))
  path <- oracle_ghk(root, latent$value, latent$side)
  solved <- oracle_backsolve(root, path$innovation)

  features <- cbind(
    block$features,
    oracle_fitted(problem, latent, root, path$z, solved, noise),
    oracle_coefficients(problem, latent, linear, solved),
    sigma = if (problem$family != "probit") scales$sigma * latent$scale,
    # The leaf scale itself has too heavy a tail for a standard error.
    log_leaf_scale = if (problem$family == "gaussian") {
      log(scales$leaf * latent$scale)
    }
  )
  oracle_sums(features, exp(path$log_weight + scales$log_weight))
}

oracle_scales <- function(problem, latent, n) {
  sigma <- list(value = 1, log_weight = 0)
  leaf <- list(value = latent$leaf / (2 * sqrt(problem$trees)), log_weight = 0)
  if (problem$family != "probit") {
    sigma <- oracle_half_cauchy(n, latent$sigma_scale, near = 0.7, spread = 0.2)
  }
  if (problem$family == "gaussian") {
    leaf <- oracle_half_cauchy(n, leaf$value, near = 1.2, spread = 0.55)
  }
  list(
    sigma = sigma$value, leaf = leaf$value,
    log_weight = sigma$log_weight + leaf$log_weight
  )
}

# Most half-Cauchy draws fall where the likelihood is nil, so these come from
# around `near` times the scale, weighted by prior over proposal.
oracle_half_cauchy <- function(n, scale, near, spread) {
  log_ratio <- stats::rlogis(n, log(near), spread)
  log_prior <- stats::dcauchy(exp(log_ratio), log = TRUE) + log_ratio
  log_proposal <- stats::dlogis(log_ratio, log(near), spread, log = TRUE)
  list(value = scale * exp(log_ratio), log_weight = log_prior - log_proposal)
}

# Combinations of the covariates, scaled so that their coefficients are N(0, 1).
oracle_linear <- function(problem, latent) {
  if (is.null(problem$covariates)) {
    return(matrix(0, length(latent$row), 0))
  }
  centred <- scale(problem$covariates, scale = FALSE)
  latent$coefficient_sd * centred[latent$row, ] %*% oracle_whitening(problem)
}

oracle_covariance <- function(kernel, row, leaf_variance, fixed, noise) {
  lapply(seq_along(row), function(i) {
    entries <- lapply(seq_len(i), function(j) {
      leaf_variance * kernel[[row[i]]][[row[j]]] + fixed[i, j]
    })
    entries[[i]] <- entries[[i]] + noise[[i]]
    entries
  })
}

# Lower Cholesky factors of many matrices, stored as the kernels are. The floor
# only meets draws whose noise is lost to rounding, or that have no tree.
oracle_cholesky <- function(a) {
  for (i in seq_along(a)) {
    floor <- 1e-12 * a[[i]][[i]] + 1e-200
    for (j in seq_len(i)) {
      rest <- a[[i]][[j]] - oracle_dot(a[[i]], a[[j]], seq_len(j - 1))
      a[[i]][[j]] <- if (j < i) rest / a[[j]][[j]] else sqrt(pmax(rest, floor))
    }
  }
  a
}

oracle_dot <- function(a, b, over) {
  total <- 0
  for (k in over) {
    total <- total + a[[k]] * b[[k]]
  }
  total
}

oracle_ghk <- function(root, value, side) {
  innovation <- list()
  z <- list()
  log_weight <- 0
  for (i in seq_along(root)) {
    mean <- oracle_dot(root[[i]], innovation, seq_len(i - 1))
    sd <- root[[i]][[i]]
    standard <- (value[i] - mean) / sd
    if (side[i] == 0) {
      log_weight <- log_weight - standard^2 / 2 - log(sd)
    } else {
      log_mass <- stats::pnorm(-side[i] * standard, log.p = TRUE)
      log_weight <- log_weight + log_mass
      log_tail <- log_mass - stats::rexp(length(sd))
      standard <- -side[i] * stats::qnorm(log_tail, log.p = TRUE)
    }
    innovation[[i]] <- standard
    z[[i]] <- mean + sd * standard
  }
  list(innovation = innovation, z = z, log_weight = log_weight)
}

# Solves t(root) x = b. For b the innovations, x is solve(covariance, z).
oracle_backsolve <- function(root, b) {
  for (i in rev(seq_along(b))) {
    b[[i]] <- b[[i]] / root[[i]][[i]]
    for (j in seq_len(i - 1)) {
      b[[j]] <- b[[j]] - root[[i]][[j]] * b[[i]]
    }
  }
  b
}

# Element (i, i) of the inverse covariance.
oracle_inverse_diagonal <- function(root, i) {
  column <- list()
  column[[i]] <- 1 / root[[i]][[i]]
  for (k in seq_along(root)[-seq_len(i)]) {
    column[[k]] <- -oracle_dot(root[[k]], column, i:(k - 1)) / root[[k]][[k]]
  }
  oracle_dot(column, column, i:length(root))
}

# The expected fit given the latent vector: y, a probability or log time.
oracle_fitted <- function(problem, latent, root, z, solved, noise) {
  offset <- oracle_offset(problem)
  fitted <- vapply(seq_along(offset), function(row) {
    i <- match(row, latent$row)
    signal <- z[[i]] - noise[[i]] * solved[[i]]
    link <- latent$center + offset[row] + latent$scale * signal
    if (problem$family != "probit") {
      return(link)
    }
    signal_variance <- 1 - oracle_inverse_diagonal(root, i)
    stats::pnorm(link / sqrt(1 + signal_variance))
  }, z[[1]])
  colnames(fitted) <- paste("fitted", seq_along(offset))
  fitted
}

oracle_coefficients <- function(problem, latent, linear, solved) {
  if (is.null(problem$covariates)) {
    return(NULL)
  }
  per_unit <- latent$scale * latent$coefficient_sd * oracle_whitening(problem)
  standard <- crossprod(linear, do.call(rbind, solved))
  coefficients <- t(per_unit %*% standard + oracle_slopes(problem))
  colnames(coefficients) <- paste("coefficient", seq_len(ncol(per_unit)))
  coefficients
}
