# Several classes beside multinomial glmnet, and random intercepts beside lme4.
#
#   Rscript bench/designs.R FOLDER [PARTS] [RUNS]
#
# FOLDER holds brca_subtypes.rds and mice.rds (with `pheno`). The leukaemias come
# from Bioconductor's ALL. PARTS is a pattern that picks among classes, patients
# and cost.
source("bench/common.R")
source("bench/real-data-sets.R")

wants <- function(part) grepl(argument(2, "."), part)

leukaemias <- function() {
  utils::data("ALL", package = "ALL", envir = environment())
  all <- get("ALL")
  kept <- all$mol.biol %in% c("ALL1/AF4", "BCR/ABL", "E2A/PBX1", "NEG")
  list(x = t(Biobase::exprs(all))[kept, ], y = droplevels(all$mol.biol[kept]))
}

multinomial <- function(alpha) {
  function(x, y, new, groups) {
    # Every inner fold must leave two rows of each class.
    inner <- real_folds(as.integer(y), 1)
    fit <- glmnet::cv.glmnet(
      x, y,
      family = "multinomial", alpha = alpha, foldid = inner
    )
    predict(fit, new, s = "lambda.min", type = "response")[, , 1]
  }
}

log_loss <- function(method, data, seeds = 1:2) {
  mean(vapply(seeds, function(seed) {
    folds <- real_folds(as.integer(data$y), seed)
    sum(vapply(1:5, function(fold) {
      out <- folds == fold
      chances <- suppressWarnings(suppressMessages(
        method(data$x[!out, ], data$y[!out], data$x[out, ], data$groups)
      ))
      -sum(log(chances[cbind(seq_len(sum(out)), as.integer(data$y[out]))]))
    }, 0)) / length(folds)
  }, 0))
}

if (wants("classes")) {
  methods <- list(ogbart = function(x, y, new, groups) {
    predict(ogbart(x, y, groups, chains = 2, draws = 250, thin = 12), new)
  })
  if (has_peer("glmnet")) {
    methods[c("lasso", "elastic net")] <- lapply(c(1, 0.5), multinomial)
  }
  sets <- list(brca_subtypes = read_data("brca_subtypes"))
  if (has_peer("ALL")) sets$ALL <- leukaemias()
  losses <- t(sapply(sets, function(data) vapply(methods, log_loss, 0, data)))
  show("Held-out log loss", data.frame(data = names(sets), losses))
}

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

if (wants("patients")) {
  seeds <- seq_len(as.integer(argument(3, 40)))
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
}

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

if (wants("cost")) {
  brca <- read_data("brca_subtypes")
  mice <- read_data("mice")
  bmi <- mice$pheno[[grep("bmi", names(mice$pheno), ignore.case = TRUE)[1]]]
  cages <- data.frame(mice$x, cage = mice$pheno$cage)
  show("A sweep's cost", data.frame(
    "three classes over two" = sweep_seconds(3e4, brca$x, brca$y, brca$groups) /
      sweep_seconds(6e4, brca$x, brca$y == "Her2", brca$groups),
    "mice with cages over without" =
      sweep_seconds(3e4, cages, bmi, covariates = ~ (1 | cage)) /
      sweep_seconds(3e4, mice$x, bmi),
    check.names = FALSE
  ))
}
