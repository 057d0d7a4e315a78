# Whether a gene network helps to find effects that are connected in it, and
# what a wrong network costs. Needs igraph.
#
#   Rscript bench/networks.R [RUNS] [R_SQUARED] [FIRST_SEED]
source("bench/common.R")

n <- 200
p <- 1000
n_active <- 8
r_squared <- as.numeric(argument(2, "0.4"))
seeds <- as.integer(argument(3, "1")) - 1 + seq_len(argument(1, "60"))

# Grown from a random gene, each time by a random gene next to the part.
connected_part <- function(graph, size) {
  part <- sample.int(p, 1)
  while (length(part) < size) {
    nearby <- setdiff(unlist(igraph::adjacent_vertices(graph, part)), part)
    part <- c(part, nearby[sample.int(length(nearby), 1)])
  }
  part
}

runs <- over_seeds(seeds, function(seed) {
  set.seed(seed)
  genes <- paste0("g", seq_len(p))
  graph <- igraph::sample_pa(p, m = 2, directed = FALSE)
  active <- genes[connected_part(graph, n_active)]
  rewired <- igraph::rewire(graph, igraph::keeping_degseq(niter = 100 * p))
  x <- matrix(rnorm(n * p), n, dimnames = list(NULL, genes))
  signal <- x[, active] %*% sample(c(-1, 1), n_active, replace = TRUE)
  y <- c(signal) + rnorm(n, sd = sqrt(n_active * (1 / r_squared - 1)))

  networks <- list(none = NULL, right = graph, rewired = rewired)
  do.call(rbind, lapply(names(networks), function(name) {
    groups <- if (name != "none") network_groups(networks[[name]])
    fit <- ogbart(x, y, groups, chains = 2, draws = 500, thin = 8, seed = seed)
    sets <- credible_sets(fit)
    true <- vapply(sets$members, function(set) any(set %in% active), NA)
    data.frame(
      network = name, power = sum(true / sets$size) / n_active,
      false_share = sum(!true) / max(length(true), 1)
    )
  }))
})

none <- runs$power[runs$network == "none"]
table <- lapply(split(runs, runs$network), function(run) {
  data.frame(
    network = run$network[1], power = mean(run$power),
    gain = mean(run$power - none),
    gain_se = sd(run$power - none) / sqrt(nrow(run)),
    ratio = mean(run$power) / mean(none), false_share = mean(run$false_share)
  )
})
show("Share of the planted genes in credible sets", do.call(rbind, table))
