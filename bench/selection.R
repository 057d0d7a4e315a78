# Finding the right variables, and selecting nothing from noise. FOLDER is as
# for mixing.R.
#
#   Rscript bench/selection.R FOLDER [SHUFFLES]
source("bench/common.R")

needles <- over_seeds(1:20, function(seed) {
  d <- friedman(250, 20000, seed = seed)
  groups <- split(sample(colnames(d$x)), rep(1:500, each = 40))
  run <- timed(ogbart(d$x, d$y, groups, seed = seed))
  data.frame(
    f1 = f1_score(selected(run$value, method = "median"), paste0("x", 1:5)),
    cpu_seconds = run$cpu, converged = run$value$run$converged
  )
})
show("Friedman's function among 20,000 predictors", summarise_runs(needles))

signal <- over_seeds(1:20, function(seed) {
  d <- simulate_grouped(sigma = 2, group_size = 50, seed = seed)
  fit <- timed(ogbart(d$X, d$y, d$groups, seed = seed))
  chosen <- timed(selected(fit$value))
  data.frame(
    true = sum(chosen$value %in% d$true_variables),
    false = sum(!chosen$value %in% d$true_variables),
    fit_seconds = fit$cpu, selection_seconds = chosen$cpu
  )
})
show("selected(), group of 50, sigma = 2", summarise_runs(signal))

shuffled <- function(name, prior, label, runs) {
  d <- read_data(name)
  hits <- over_seeds(seq_len(runs), function(seed) {
    set.seed(seed)
    fit <- ogbart(d$x, sample(d$y), d$groups, prior = prior, seed = seed)
    lengths(list(selected(fit), selected(fit, method = "median"))) > 0
  })
  data.frame(
    data = name, prior = label, runs,
    permutation = sum(hits[, 1]), above_half = sum(hits[, 2])
  )
}
runs <- as.integer(argument(2, 40))
show("Shuffled responses: runs that select anything", rbind(
  shuffled("nki295", ogbart_prior(), "default", runs),
  shuffled("nki295", paper_prior, "paper", runs)
))
