# Censoring, covariates and missing values on simulated data.
#
#   Rscript bench/studies.R
source("bench/common.R")

# Genes 1 to 3 and age matter. Gene 4 only follows age. A tenth of X is missing.
study <- function(n, p = 200) {
  x <- matrix(rnorm(n * p), n, dimnames = list(NULL, paste0("g", seq_len(p))))
  age <- rnorm(n)
  x[, 4] <- 0.9 * age + sqrt(1 - 0.9^2) * x[, 4]
  log_time <- 0.8 * age + 0.6 * x[, 1] + tanh(2 * x[, 2]) + abs(x[, 3]) +
    rnorm(n, sd = 0.5)
  follow_up <- rnorm(n, 1.8, 1)
  list(
    x = replace(x, sample(n * p, n * p / 10), NA),
    clinical = data.frame(age), gaussian = log_time, time = exp(log_time),
    survival = survival::Surv(
      exp(pmin(log_time, follow_up)), log_time <= follow_up
    )
  )
}
groups <- lapply(seq(0, 190, by = 5), function(start) start + 1:10)

coverage <- function(fit, test, truth) {
  band <- predict(
    fit, test$x,
    covariates = test$clinical, interval = "prediction", level = 0.9
  )
  mean(band[, "lwr"] <= truth & truth <= band[, "upr"])
}

studies <- over_seeds(1:10, function(seed) {
  set.seed(seed)
  train <- study(300)
  test <- study(1000)
  fit <- function(y, ...) ogbart(train$x, y, groups, seed = seed, ...)
  adjusted <- fit(train$survival, covariates = train$clinical)
  chosen <- selected(adjusted)
  short <- function(y, ...) fit(y, draws = 500, thin = 10, ...)
  gaussian <- short(train$gaussian, covariates = train$clinical)
  data.frame(
    censored = 1 - mean(train$survival[, "status"]),
    true_selected = sum(paste0("g", 1:3) %in% chosen),
    proxy_selected = "g4" %in% chosen,
    others_selected = sum(!chosen %in% paste0("g", 1:4)),
    proxy_probability = probabilities(adjusted)[["g4"]],
    without_age = probabilities(short(train$survival))[["g4"]],
    survival_coverage = coverage(adjusted, test, test$time),
    gaussian_coverage = coverage(gaussian, test, test$gaussian)
  )
})
show("A censored study with a proxy gene", summarise_runs(studies))
