# What a row costs for each tree and sweep on one core, beside dbarts and bartz.
#
#   Rscript bench/rows.R [RSCRIPT] [PYTHON]
#
# RSCRIPT is an Rscript that has dbarts, and PYTHON a Python that has bartz.
source("bench/common.R")

rscript <- argument(1, file.path(R.home("bin"), "Rscript"))
python <- argument(2, "python3")
trees <- 20
columns <- 50
warmup <- 300

# Every sampler warms up, and then returns the CPU seconds of `sweeps` more.
ogbart_seconds <- function(d, sweeps, prior) {
  control <- ogbart:::run_control(chains = 1, draws = 1, threads = 1, seed = 1)
  data <- suppressMessages(ogbart:::prepare_data(d$x, d$y))
  fit <- ogbart:::new_fit(data, prior, control)
  ogbart:::with_engine(fit, control, function(run, design) {
    jobs <- ogbart:::chain_jobs(fit, control)
    warm <- run(jobs, list(warmup = warmup, draws = 1, thin = 1))
    jobs <- ogbart:::chain_jobs(ogbart:::add_draws(fit, warm), control)
    timed(run(jobs, list(warmup = 0, draws = 1, thin = sweeps)))$cpu
  })
}

# A peer reads y and then X from a file of doubles.
dbarts_code <- "
library(dbarts)
a <- commandArgs(trailingOnly = TRUE)
size <- as.list(as.integer(a[-1]))
names(size) <- c('n', 'trees', 'warmup', 'sweeps')
cells <- matrix(readBin(a[1], 'double', file.size(a[1]) / 8), size$n)
sampler <- dbarts(cells[, -1], cells[, 1], control = dbartsControl(
  n.trees = size$trees, n.chains = 1L, n.threads = 1L, updateState = FALSE,
  keepTrainingFits = FALSE
))
invisible(sampler$run(size$warmup, 1L))
cat(sum(system.time(sampler$run(size$sweeps - 1L, 1L))[1:2]), '\n')
"

bartz_code <- "
import os, sys, time
if hasattr(os, 'sched_setaffinity'):
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
import bartz, jax, numpy
n, trees, warmup, sweeps = map(int, sys.argv[2:])
cells = numpy.fromfile(sys.argv[1]).astype('float32').reshape(-1, n)
state = bartz.Bart(cells[1:], cells[0], num_trees=trees, n_burn=0, n_save=0,
                   num_chains=None, printevery=None, pbar=False)._mcmc_state
# The first run compiles the loop, and the last is timed.
for seed in range(max(warmup // sweeps, 1) + 1):
    start = time.process_time()
    state = jax.block_until_ready(bartz.mcmcloop.run_mcmc(
        jax.random.key(seed), state, 1, n_burn=sweeps - 1))[0]
print(time.process_time() - start)
"

# NA if the peer is not installed.
peer_seconds <- function(program, code, d, sweeps) {
  files <- c(withr::local_tempfile(lines = code), withr::local_tempfile())
  writeBin(c(d$y, d$x), files[2])
  sizes <- as.integer(c(length(d$y), trees, warmup, sweeps))
  output <- tryCatch(
    system2(program, c(shQuote(files), sizes), stdout = TRUE, env = "R_LIBS="),
    warning = function(...) NA, error = function(...) NA
  )
  as.numeric(utils::tail(output, 1))
}

nanoseconds <- function(n, sweeps) {
  d <- friedman(n, columns)
  seconds <- c(
    "ogbart" = ogbart_seconds(d, sweeps, ogbart_prior()),
    "ogbart, the paper's preset" =
      ogbart_seconds(d, sweeps, ogbart_prior(preset = "paper")),
    "dbarts" = peer_seconds(rscript, dbarts_code, d, sweeps),
    "bartz" = peer_seconds(python, bartz_code, d, sweeps)
  )
  1e9 * seconds / (n * trees * sweeps)
}

rows <- c("5,000" = 5e3, "100,000" = 1e5, "1,000,000" = 1e6)
costs <- mapply(nanoseconds, rows, sweeps = c(5000, 600, 100))
show(
  "Nanoseconds for each row, tree and sweep",
  data.frame(sampler = rownames(costs), costs, check.names = FALSE)
)
