# The default model on real data: held-out loss beside glmnet and ranger on the
# same folds, and the time of a default call beside one SoftBart chain.
#
#   Rscript bench/real-data.R FOLDER [PARTS] [REPEATS]
#
# FOLDER holds an .rds of list(x, y, groups) for each of REAL_SETS, with
# brca_subtypes.rds for her2. PARTS is a pattern that picks among loss and time.
source("bench/common.R")
source("bench/real-data-sets.R")

wants <- function(part) grepl(argument(2, "."), part)

if (wants("loss")) {
  # Seeds 1 and 2 were used to choose the prior.
  seeds <- 2 + seq_len(as.integer(argument(3, 3)))
  methods <- c(
    list(ogbart = ogbart_method(draws = 250, thin = 12)),
    PEERS[vapply(PEER_PACKAGES, has_peer, NA)]
  )
  rows <- lapply(setNames(nm = REAL_SETS), function(name) {
    data <- read_real(name)
    predicted <- lapply(methods, held_out, data = data, seeds = seeds)
    slope <- if (data$is_binary) calibration_slope(data, predicted$ogbart)
    c(
      vapply(predicted, relative_loss, 0, data = data, seeds = seeds),
      slope = c(slope, NA)[1]
    )
  })
  table <- do.call(rbind, rows)
  table <- rbind(table, mean = colMeans(table))
  show(
    "Held-out loss over a constant's, and ogbart's calibration slope",
    data.frame(data = rownames(table), table, check.names = FALSE)
  )
}

# A default chain has 5,000 sweeps, of which a fifth are timed.
softbart_seconds <- function(data) {
  x <- as.matrix(data$x)
  if (data$is_binary) {
    return(5 * timed(softbart_probit(x, data$y, 1000))$cpu)
  }
  hypers <- SoftBart::Hypers(x, data$y, sigma_hat = 0.2)
  options <- SoftBart::Opts(num_burn = 500, num_save = 500, num_print = 1e9)
  5 * timed(SoftBart::softbart(x, data$y, x[1:2, ], hypers, options))$cpu
}

if (wants("time")) {
  rows <- lapply(c(REAL_SETS, "Boston"), function(name) {
    data <- read_real(name)
    run <- timed(suppressWarnings(
      ogbart(data$x, data$y, data$groups, threads = 1, seed = 1)
    ))
    fit <- summary(run$value)
    data.frame(
      data = name, converged = fit$run$converged, mcse = fit$worst_mcse,
      background = fit$background, cpu_seconds = run$cpu,
      softbart = if (has_peer("SoftBart")) softbart_seconds(data) else NA
    )
  })
  table <- do.call(rbind, rows)
  table$ratio <- table$cpu_seconds / table$softbart
  show("Default calls on one thread", table)
  cat("Median ratio:", median(table$ratio), "\n")
}
