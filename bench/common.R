# Shared by the benchmarks. Run them from the package's root, with ogbart
# installed. A peer is timed only if it is installed.
library(ogbart)

has_peer <- function(name) requireNamespace(name, quietly = TRUE)

argument <- function(position, default = NULL) {
  value <- commandArgs(trailingOnly = TRUE)[position]
  if (!is.na(value)) {
    return(value)
  }
  if (is.null(default)) stop("Give argument ", position, "; see the script.")
  default
}

# Reads `list(x, y, groups)` from the folder given as the first argument.
read_data <- function(name) {
  readRDS(file.path(argument(1), paste0(name, ".rds")))
}

timed <- function(code) {
  time <- system.time(value <- suppressMessages(code))
  list(
    value = value, wall = time[["elapsed"]],
    cpu = time[["user.self"]] + time[["sys.self"]]
  )
}

show <- function(title, table) {
  cat("\n", title, "\n", sep = "")
  print(table, digits = 3, row.names = FALSE)
}

friedman <- function(n, p, sigma = 1, seed = 1) {
  set.seed(seed)
  x <- matrix(runif(n * p), n, dimnames = list(NULL, paste0("x", seq_len(p))))
  f <- 10 * sin(pi * x[, 1] * x[, 2]) + 20 * (x[, 3] - 0.5)^2 +
    10 * x[, 4] + 5 * x[, 5]
  list(x = x, y = f + rnorm(n, sd = sigma))
}

f1_score <- function(chosen, truth) {
  2 * sum(chosen %in% truth) / (length(chosen) + length(truth))
}

unit_ranks <- function(x) {
  apply(x, 2, function(column) {
    ranks <- rank(column)
    (ranks - min(ranks)) / diff(range(ranks))
  })
}

# Effective inclusion draws of one chain, from a chains by variables matrix of
# independent chains' inclusion probabilities.
effective_draws <- function(probabilities) {
  p <- colMeans(probabilities)
  v <- apply(probabilities, 2, var)
  sum(p * (1 - p) + v / nrow(probabilities)) / sum(v)
}

# One SoftBart chain on ogbart's probit posterior with no groups and alpha = 2.
softbart_probit <- function(x, y, sweeps = 5000) {
  x <- unit_ranks(x)
  hypers <- SoftBart::Hypers(x, y, alpha = 2, sigma_hat = 1)
  hypers$sigma_mu <- 1.5 / sqrt(20)
  options <- SoftBart::Opts(
    num_burn = sweeps / 2, num_print = 1e9, cache_trees = FALSE,
    update_sigma = FALSE, update_sigma_mu = FALSE, update_alpha = FALSE
  )
  forest <- SoftBart::MakeForest(hypers, options, warn = FALSE)
  centre <- qnorm(mean(y))
  side <- 2 * y - 1
  f <- numeric(length(y))
  included <- numeric(ncol(x))
  for (sweep in seq_len(sweeps)) {
    noise <- -side * qnorm(runif(length(y)) * pnorm(side * (centre + f)))
    f <- as.numeric(forest$do_gibbs(x, f + noise, x, 1))
    if (sweep > sweeps / 2) included <- included + (forest$get_counts() > 0)
  }
  as.numeric(included) / (sweeps / 2)
}

paper_prior <- ogbart_prior(
  alpha = exp_prior(mean = 1), psi = 1, preset = "paper"
)

# Inclusion probabilities in the order of their names.
probabilities <- function(fit, level = "variable", column = "probability") {
  table <- inclusion(fit, level)
  setNames(table[[column]], table$name)[order(table$name)]
}

# Replicates share out the cores, each on one thread.
over_seeds <- function(seeds, replicate) {
  rows <- parallel::mclapply(seeds, function(seed) {
    options(mc.cores = 1)
    suppressWarnings(suppressMessages(replicate(seed)))
  }, mc.cores = future::availableCores(), mc.preschedule = FALSE)
  do.call(rbind, rows)
}

summarise_runs <- function(table) {
  data.frame(
    measure = names(table), mean = colMeans(table),
    median = apply(table, 2, median), most = apply(table, 2, max)
  )
}

memory_mb <- function(field) {
  line <- grep(field, readLines("/proc/self/status"), value = TRUE)
  as.numeric(gsub("\\D", "", line)) / 1024
}
