# How a fit's time and memory grow with rows, columns and threads. The memory
# figures need Linux.
#
#   Rscript bench/scaling.R
source("bench/common.R")

# A process of its own gives each fit a clean peak.
measure <- function(n, p, threads = 1) {
  parallel::mccollect(parallel::mcparallel({
    before <- memory_mb("VmRSS")
    d <- friedman(n, p)
    groups <- replicate(p / 5, sample(p, 15), simplify = FALSE)
    gc()
    # Writing 5 resets the peak, which making X has raised.
    cat(5, file = "/proc/self/clear_refs")
    run <- timed(
      ogbart(d$x, d$y, groups, draws = 1000, threads = threads, seed = 1)
    )
    held <- as.numeric(object.size(d$x) + object.size(run$value$forests)) / 2^20
    data.frame(
      n, p, threads,
      seconds = run$wall, x_and_draws_mb = held,
      peak_over_those = (memory_mb("VmHWM") - before) / held
    )
  }))[[1]]
}

# The first call loads the package's dependencies.
invisible(with(friedman(20, 5), timed(ogbart(x, y, list(1:5), draws = 1))))
sizes <- data.frame(
  n = c(400, 4000, 40000, 100000, 400, 400, 4000, 4000, 4000),
  p = c(500, 500, 500, 50, 5000, 50000, 5000, 500, 5000),
  threads = c(rep(1, 7), 2, 2)
)
results <- do.call(Map, c(measure, sizes))
show("Four chains of 1,000 draws", do.call(rbind, results))
