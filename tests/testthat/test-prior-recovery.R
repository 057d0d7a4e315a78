# With the likelihood off, the chain must return the prior.
skip_on_cran()

# P(a tree has 0, 1, ... branches). A subtree with k branches is a split whose
# two sides have k - 1 between them.
tree_size_chances <- function(gamma, beta, sizes, depth = 0) {
  split <- gamma * (1 + depth)^-beta
  if (sizes == 1) {
    return(1 - split)
  }
  side <- tree_size_chances(gamma, beta, sizes - 1, depth + 1)
  both <- vapply(seq_along(side), function(k) sum(side[1:k] * side[k:1]), 1)
  c(1 - split, split * both)
}

expect_chances <- function(events, chances) {
  names(chances) <- colnames(events) <- paste("event", seq_along(chances))
  expect_same_means(batch_means(events), list(mean = chances, se = 0))
}

expect_tree_sizes <- function(fit, gamma, beta, sizes) {
  branches <- branch_table(fit)
  trees <- fit$prior$trees
  tree <- (branches$draw - 1) * trees + branches$tree
  size <- tabulate(tree, n_draws(fit) * trees)
  expect_chances(
    1 * outer(size, seq_len(sizes) - 1, "=="),
    tree_size_chances(gamma, beta, sizes)
  )
}

problem <- oracle_problem(changes = list(gamma = 0.95, beta = 2))
exact <- oracle_prior_means(oracle_prior(problem, blocks = 20))
no_data <- list(likelihood = FALSE)

for (sampler in c("collapsed", "gibbs")) {
  test_that(paste("the", sampler, "sampler recovers the prior"), {
    fit <- problem_fit(problem, sampler, no_data)
    expect_same_means(batch_means(sampled_features(fit, problem)), exact)
    expect_tree_sizes(fit, gamma = 0.95, beta = 2, sizes = 6)

    levels <- c(0.02, 0.25, 0.5, 0.75, 0.98)
    for (name in c("alpha", "psi")) {
      quantiles <- qexp(levels, 1 / problem[[paste0(name, "_mean")]])
      expect_chances(1 * outer(fit$parameters[, name], quantiles, "<"), levels)
    }
  })

  test_that(paste("the", sampler, "sampler recovers a prior on deep trees"), {
    deep <- oracle_problem(changes = list(gamma = 0.8, beta = 0.7))
    # Redrawing from the prior would hide an error in growing or pruning.
    hooks <- c(no_data, list(moves = setdiff(MOVES, "redraw")))
    fit <- problem_fit(deep, sampler, hooks, draws = 5000)
    expect_tree_sizes(fit, gamma = 0.8, beta = 0.7, sizes = 12)
  })
}
