# Compares both samplers, and the oracle that the tests use, with a posterior
# computed elsewhere. From the package's root, with the package installed:
#
#   Rscript bench/reference.R FILE
#
# dget(FILE) is a list of `X`, `groups`, `gaussian` and `probit`. The last two
# hold `y` and the posterior means `variable`, `group`, `fitted`, `alpha`,
# `psi`, `branches` and (Gaussian) `sigma`, under `settings`. The exit status is
# 1 if any inclusion probability or fitted value is off by more than `limit`.

limit <- 0.015
settings <- list(
  trees = 3, alpha_mean = 2, psi_mean = 3, bandwidth_mean = 0.1, gamma = 0.95,
  beta = 2
)
scalars <- c("sigma", "alpha", "psi", "branches")

sampler_means <- function(reference, family, sampler) {
  fit <- suppressMessages(ogbart::ogbart(
    reference$X, reference[[family]]$y, reference$groups,
    prior = ogbart::ogbart_prior(
      trees = settings$trees,
      alpha = ogbart::exp_prior(settings$alpha_mean),
      psi = ogbart::exp_prior(settings$psi_mean), preset = "paper"
    ),
    sampler = sampler, chains = 4, warmup = 2000, draws = 20000, thin = 20,
    seed = 1, progress = FALSE
  ))
  included <- function(level, names) {
    table <- ogbart::inclusion(fit, level = level)
    table$probability[match(names, table$name)]
  }
  c(
    list(
      variable = included("variable", colnames(reference$X)),
      group = included("group", names(reference$groups)),
      fitted = stats::fitted(fit)
    ),
    as.list(colMeans(fit$parameters))
  )
}

oracle_means <- function(reference, family, oracle) {
  problem <- c(settings, list(
    x = as.data.frame(reference$X), groups = reference$groups,
    family = family, y = reference[[family]]$y
  ))
  prior_draws <- oracle$oracle_prior(problem, blocks = 120)
  means <- oracle$oracle_posterior(problem, prior_draws)$mean
  split(unname(means), sub(" [0-9]+$", "", names(means)))
}

worst_gaps <- function(means, expected) {
  vapply(c("variable", "group", "fitted", scalars), function(name) {
    if (is.null(expected[[name]])) {
      return(NA_real_)
    }
    stopifnot(length(means[[name]]) == length(expected[[name]]))
    max(abs(means[[name]] - expected[[name]]))
  }, numeric(1))
}

path <- commandArgs(trailingOnly = TRUE)
if (length(path) != 1) {
  stop("Usage: Rscript bench/reference.R FILE", call. = FALSE)
}
reference <- dget(path)
oracle <- new.env()
sys.source("tests/testthat/helper-oracle-prior.R", oracle)
sys.source("tests/testthat/helper-oracle-posterior.R", oracle)

runs <- expand.grid(
  method = c("collapsed", "gibbs", "oracle"),
  family = c("gaussian", "probit"),
  stringsAsFactors = FALSE
)
gaps <- t(mapply(function(method, family) {
  means <- if (method == "oracle") {
    oracle_means(reference, family, oracle)
  } else {
    sampler_means(reference, family, method)
  }
  worst_gaps(means, reference[[family]])
}, runs$method, runs$family, USE.NAMES = FALSE))

cat("Worst absolute gap to the reference\n")
print(cbind(runs, round(gaps, 4)), row.names = FALSE)
if (!isTRUE(all(gaps[, c("variable", "group", "fitted")] <= limit))) {
  quit(status = 1)
}
