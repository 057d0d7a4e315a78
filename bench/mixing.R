# Effective inclusion draws per CPU second, warm-up included, on the breast
# cancer data. FOLDER holds nki295.rds and p53.rds, each `list(x, y, groups)`.
#
#   Rscript bench/mixing.R FOLDER
source("bench/common.R")

chains <- 16

# `chain(seed)` gives a named list of inclusion probabilities and its seconds.
mixing <- function(sampler, chain) {
  runs <- lapply(seq_len(chains), chain)
  seconds <- mean(vapply(runs, `[[`, 0, "seconds"))
  levels <- setdiff(names(runs[[1]]), "seconds")
  draws <- vapply(levels, function(level) {
    effective_draws(do.call(rbind, lapply(runs, `[[`, level)))
  }, 0)
  data.frame(
    sampler,
    level = levels, seconds, draws, per_second = draws / seconds
  )
}

ogbart_chain <- function(d, groups, prior, sampler = "collapsed", thin = 10) {
  function(seed) {
    run <- timed(ogbart(
      d$x, d$y, groups,
      prior = prior, sampler = sampler, chains = 1, draws = 4000, thin = thin,
      threads = 1, seed = seed
    ))
    c(
      list(seconds = run$cpu, gene = probabilities(run$value)),
      if (!is.null(groups)) list(pathway = probabilities(run$value, "group"))
    )
  }
}

against_softbart <- function(d) {
  prior <- ogbart_prior(alpha = 2, preset = "paper")
  table <- mixing("ogbart", ogbart_chain(d, NULL, prior))
  if (!has_peer("SoftBart")) {
    return(table)
  }
  peer <- mixing("SoftBart", function(seed) {
    set.seed(seed)
    run <- timed(softbart_probit(d$x, d$y))
    list(seconds = run$cpu, gene = run$value)
  })
  table <- rbind(table, peer)
  cbind(table, ratio = table$per_second / peer$per_second)
}

against_gibbs <- function(name) {
  d <- read_data(name)
  collapsed <- mixing("collapsed", ogbart_chain(d, d$groups, paper_prior))
  gibbs <- mixing("gibbs", ogbart_chain(d, d$groups, paper_prior, "gibbs", 3))
  table <- rbind(collapsed, gibbs)
  cbind(data = name, table, ratio = table$per_second / gibbs$per_second)
}

show("No groups, alpha = 2", against_softbart(read_data("nki295")))
show(
  "Pathways, the paper's prior",
  rbind(against_gibbs("nki295"), against_gibbs("p53"))
)
