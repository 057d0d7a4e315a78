# The prior's generative story, a branch at a time. It shares no code with the
# package, so that it can judge the package's formulas.

urn_value <- function(x) if (is.list(x)) rexp(1, 1 / x$mean) else x

urn_branches <- function(prior) {
  nodes <- prior$trees
  total <- 0
  depth <- 0
  learned <- function(law) prior$gamma %||% rbeta(1, law$a, law$b)
  chances <- c(learned(LEARNED$gamma), learned(LEARNED$delta))
  while (nodes > 0) {
    chance <- chances[min(depth + 1, 2)] / (1 + depth)^prior$beta
    splits <- rbinom(1, nodes, chance)
    total <- total + splits
    nodes <- 2 * splits
    depth <- depth + 1
  }
  total
}

urn_draws <- function(n, concentration, weights) {
  drawn <- sample.int(length(weights), n, replace = TRUE, prob = weights)
  earlier <- seq_len(n) - 1
  for (i in which(runif(n) < earlier / (concentration + earlier))) {
    drawn[i] <- drawn[sample.int(i - 1, 1)]
  }
  drawn
}

# Which groups and variables each of `n` forests uses: logical, a column each.
urn_forests <- function(n, membership, prior, links = 1) {
  groups <- matrix(FALSE, length(membership$lambda), n)
  variables <- matrix(FALSE, max(membership$variable), n)
  for (i in seq_len(n)) {
    psi <- urn_value(prior$psi)
    branches <- sum(replicate(links, urn_branches(prior)))
    z <- urn_draws(branches, urn_value(prior$alpha), membership$lambda)
    groups[z, i] <- TRUE
    for (g in unique(z)) {
      members <- which(membership$group == g)
      drawn <- members[urn_draws(sum(z == g), psi, membership$q[members])]
      variables[membership$variable[drawn], i] <- TRUE
    }
  }
  list(groups = groups, variables = variables)
}

weights_for <- function(groups, prior = ogbart_prior(), constant = NULL) {
  p <- max(unlist(groups))
  usable <- !seq_len(p) %in% constant
  membership_weights(groups, prior, paste0("x", seq_len(p)), usable)
}
