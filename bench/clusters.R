# Random intercepts: findings and variances beside lme4, and a sweep's cost.
#
#   Rscript bench/clusters.R FOLDER [RUNS]
#
# FOLDER holds mice.rds, with `pheno`.
source("bench/common.R")

# 40 patients with three samples each, whose 500 genes differ a little.
patients <- function(seed, effect) {
  set.seed(seed)
  patient <- rep(1:40, each = 3)
  x <- matrix(rnorm(40 * 500), 40)[patient, ] + rnorm(120 * 500, sd = 0.3)
  y <- effect * x[, 1] + rnorm(40)[patient] + rnorm(120, sd = 0.5)
  data <- data.frame(x, patient)
  fit <- function(y) {
    ogbart(
      data, y,
      covariates = ~ (1 | patient), prior = ogbart_prior(background = FALSE),
      chains = 2, draws = 400, thin = 8, seed = seed
    )
  }
  list(data = data, y = y, fit = fit)
}

seeds <- seq_len(as.integer(argument(2, 40)))
null <- over_seeds(seeds, function(seed) {
  study <- patients(seed, 0)
  labels <- rbinom(40, 1, 0.5)[study$data$patient]
  data.frame(
    continuous = nrow(credible_sets(study$fit(study$y))) > 0,
    binary = nrow(credible_sets(study$fit(labels))) > 0
  )
})
show("No gene effect: share of runs with a finding", summarise_runs(null))
signal <- over_seeds(seeds, function(seed) {
  study <- patients(seed, 1)
  fit <- study$fit(study$y)
  truth <- lme4::lmer(study$y ~ X1 + (1 | patient), study$data)
  ours <- colMeans(fit$parameters[, c("sd[patient]", "sigma")])
  ratio <- ours / as.data.frame(lme4::VarCorr(truth))$sdcor
  data.frame(
    found = "X1" %in% selected(fit), patient_sd = ratio[[1]],
    sigma = ratio[[2]]
  )
})
show("One gene: found, and sds over lme4's", summarise_runs(signal))

# From the difference between a long run and a short one.
sweep_seconds <- function(sweeps, ...) {
  seconds <- function(thin) {
    timed(ogbart(
      ...,
      prior = ogbart_prior(background = FALSE), chains = 1, warmup = 200,
      draws = 10, thin = thin, threads = 1, seed = 1
    ))$cpu
  }
  (seconds(sweeps / 10 + 1) - seconds(1)) / sweeps
}

mice <- read_data("mice")
bmi <- mice$pheno[[grep("bmi", names(mice$pheno), ignore.case = TRUE)[1]]]
cages <- data.frame(mice$x, cage = mice$pheno$cage)
ratio <- sweep_seconds(4e4, cages, bmi, covariates = ~ (1 | cage)) /
  sweep_seconds(4e4, mice$x, bmi)
cat("\nA sweep on mice with cages, over one without:", ratio, "\n")
