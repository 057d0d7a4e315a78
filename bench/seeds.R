# How far default runs differ between seeds, how long they take on two threads,
# and whether their Monte Carlo errors are honest. FOLDER is as for mixing.R.
#
#   Rscript bench/seeds.R FOLDER
source("bench/common.R")

default_runs <- function(d, prior, seeds) {
  lapply(seeds, function(seed) {
    timed(ogbart(d$x, d$y, d$groups, prior = prior, threads = 2, seed = seed))
  })
}

by_run <- function(runs, column) {
  sapply(runs, function(run) probabilities(run$value, column = column))
}

# The spread between runs over the error that they report, pooled over the
# variables that matter: 1 is honest, and less is cautious.
agreement <- function(name, runs) {
  p <- by_run(runs, "probability")
  matters <- rowMeans(p) > 0.02
  spread <- mean(apply(p[matters, , drop = FALSE], 1, var))
  widest <- function(p) max(apply(p, 1, function(row) diff(range(row))))
  seconds <- vapply(runs, `[[`, 0, "wall")
  data.frame(
    problem = name, median_seconds = median(seconds), most = max(seconds),
    converged = mean(vapply(runs, function(run) run$value$run$converged, NA)),
    range_of_4 = widest(p[, 1:4]), range_of_all = widest(p),
    spread_over_error = sqrt(spread / mean(by_run(runs, "mcse")[matters, ]^2))
  )
}

nki <- read_data("nki295")
problems <- list(
  "nki295, paper's prior" = list(nki, paper_prior),
  "p53, paper's prior" = list(read_data("p53"), paper_prior)
)
show("Twelve seeds", do.call(rbind, Map(function(name, problem) {
  agreement(name, default_runs(problem[[1]], problem[[2]], 1:12))
}, names(problems), problems)))

# Short Gibbs chains stick in different modes.
stuck <- lapply(1:12, function(seed) {
  timed(ogbart(
    nki$x, nki$y, nki$groups,
    prior = paper_prior, sampler = "gibbs", draws = 1000, seed = seed
  ))
})
show("Stuck chains", agreement("nki295, short Gibbs runs", stuck))

if (has_peer("SoftBart")) {
  cat("\nOne SoftBart chain:", timed(softbart_probit(nki$x, nki$y))$wall, "s\n")
}
