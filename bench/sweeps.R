# The time of one sweep of the paper's model on one thread, called from R,
# beside the peers; and what each optional feature adds to it.
#
#   Rscript bench/sweeps.R
source("bench/common.R")

rounds <- 5
tree_moves <- c("grow_prune", "change", "redraw", "shift")

# The difference of two lengths leaves out the set-up and the first sweeps,
# whose trees are small.
microseconds <- function(run, sweeps) {
  long <- timed(run(3 * sweeps))$cpu
  1e6 * (long - timed(run(sweeps))$cpu) / (2 * sweeps)
}

ogbart_sweeps <- function(x, y, ..., moves = NULL) {
  data <- suppressMessages(ogbart:::prepare_data(x, y, ...))
  function(sweeps) {
    control <- ogbart:::run_control(
      chains = 1, warmup = sweeps, draws = 1, threads = 1, seed = 1
    )
    control$moves <- moves
    ogbart:::fit_model(data, ogbart_prior(preset = "paper"), control)
  }
}

softbart_sweeps <- function(x, y) {
  x <- unit_ranks(x)
  y <- (y - mean(range(y))) / diff(range(y))
  hypers <- SoftBart::Hypers(x, y, sigma_hat = sd(y))
  function(sweeps) {
    options <- SoftBart::Opts(
      num_burn = 0, num_print = 1e9, cache_trees = FALSE
    )
    forest <- SoftBart::MakeForest(hypers, options, warn = FALSE)
    forest$do_gibbs(x, y, x[1, , drop = FALSE], sweeps)
  }
}

dbarts_sweeps <- function(x, y) {
  function(sweeps) {
    dbarts::bart(
      x, y,
      ntree = 20, sigest = sd(y), nskip = sweeps, ndpost = 1, verbose = FALSE
    )
  }
}

# Contenders take turns, so that a noisy spell falls on all of them.
median_times <- function(contenders, sweeps) {
  times <- replicate(rounds, mapply(microseconds, contenders, sweeps))
  apply(times, 1, median)
}

against_peers <- function(n, p) {
  d <- friedman(n, p)
  contenders <- list(
    "ogbart" = ogbart_sweeps(d$x, d$y),
    "ogbart, tree moves only" = ogbart_sweeps(d$x, d$y, moves = tree_moves),
    "dbarts (hard trees)" = if (has_peer("dbarts")) dbarts_sweeps(d$x, d$y),
    "SoftBart" = if (has_peer("SoftBart")) softbart_sweeps(d$x, d$y)
  )
  present <- lengths(contenders) > 0
  sweeps <- round(c(1e4, 1e4, 5e3, 400) * (250 / n)^0.7)
  times <- median_times(contenders[present], sweeps[present])
  data.frame(
    n, p,
    sampler = names(times), microseconds = times,
    times_softbart = times["SoftBart"] / times
  )
}

feature_costs <- function(n, p) {
  d <- friedman(n, p)
  time <- exp(d$y / 5)
  follow_up <- exp(runif(n, 1.5, 5))
  censored <- survival::Surv(pmin(time, follow_up), time <= follow_up)
  holed <- replace(d$x, sample(n * p, n * p / 10), NA)
  times <- median_times(list(
    plain = ogbart_sweeps(d$x, d$y),
    probit = ogbart_sweeps(d$x, d$y > median(d$y)),
    survival = ogbart_sweeps(d$x, censored),
    "5 covariates" = ogbart_sweeps(
      d$x, d$y,
      covariates = data.frame(matrix(rnorm(5 * n), n))
    ),
    weights = ogbart_sweeps(d$x, d$y, weights = runif(n, 0.5, 2)),
    offset = ogbart_sweeps(d$x, d$y, offset = rnorm(n, sd = 0.1)),
    "10% missing" = ogbart_sweeps(holed, d$y)
  ), round(5e3 * (250 / n)^0.7))
  data.frame(
    n, p,
    feature = names(times), microseconds = times,
    times_plain = times / times["plain"]
  )
}

show("One sweep", rbind(against_peers(250, 1000), against_peers(5000, 100)))
show("Features", rbind(feature_costs(250, 1000), feature_costs(5000, 100)))
