# Independent draws from the prior, in base R and sharing nothing with the
# sampler: pi and omega are drawn outright, where the sampler uses an urn.
#
# Given its trees, a forest with N(0, 1) leaves is a Gaussian vector over the
# training rows, so each forest is kept as that vector's covariance (its
# "kernel"). Draws come in blocks, which keeps the vectors in cache.

oracle_prior <- function(problem, blocks, block_size = 5000, seed = 1) {
  design <- oracle_design(problem)
  withr::with_seed(seed, lapply(
    seq_len(blocks),
    function(block) oracle_block(problem, design, block_size)
  ))
}

# Columns on [0, 1] or as factor codes, and the default group weights.
oracle_design <- function(problem) {
  groups <- problem$groups
  if (is.null(groups)) {
    groups <- as.list(seq_along(problem$x))
  }
  group <- rep(seq_along(groups), lengths(groups))
  variable <- unlist(groups, use.names = FALSE)
  share <- 1 / tabulate(variable)[variable]
  group_share <- as.vector(tapply(share, group, sum))
  list(
    x = vapply(
      problem$x, oracle_column, numeric(nrow(problem$x)),
      problem$learned$linear_share
    ),
    n_levels = vapply(problem$x, nlevels, integer(1)),
    group = group,
    variable = variable,
    lambda = group_share / ncol(problem$x),
    q = share / group_share[group]
  )
}

oracle_column <- function(column, linear_share) {
  if (is.factor(column)) {
    return(as.numeric(column))
  }
  ranks <- rank(column, na.last = "keep")
  limits <- range(ranks, na.rm = TRUE)
  ranks <- (ranks - limits[1]) / diff(limits)
  inner <- sort(column)[-c(1, sum(!is.na(column)))]
  spread <- sqrt(mean((inner - mean(inner))^2))
  if (is.null(linear_share) || length(unique(column)) < 3 || spread == 0) {
    return(ranks)
  }
  line <- pmin(pmax(0.5 + (column - mean(inner)) / (6 * spread), 0), 1)
  ranks + linear_share * (line - ranks)
}

oracle_block <- function(problem, design, n) {
  alpha <- problem$alpha_mean * stats::rexp(n)
  psi <- problem$psi_mean * stats::rexp(n)
  chance <- oracle_dirichlet(alpha, design$lambda)[, design$group]
  for (members in split(seq_along(design$group), design$group)) {
    chance[, members] <- chance[, members] *
      oracle_dirichlet(psi, design$q[members])
  }
  shapes <- replicate(problem$links, oracle_shape(problem, n), simplify = FALSE)
  forests <- lapply(shapes, function(shape) {
    oracle_forests(problem, design, chance, shape)
  })
  branches <- oracle_stack(lapply(forests, `[`, c("draw", "membership")))
  list(
    kernels = lapply(forests, `[[`, "kernel"),
    features = cbind(
      oracle_split_features(branches$draw, branches$membership, design, n),
      alpha = alpha,
      psi = psi,
      if (!is.null(problem$learned)) do.call(cbind, shapes[[1]])
    )
  )
}

# What the trees of each of n forests share.
oracle_shape <- function(problem, n) {
  laws <- problem$learned
  if (is.null(laws)) {
    return(list(gamma = rep(problem$gamma, n), delta = rep(problem$gamma, n)))
  }
  list(
    gamma = stats::rbeta(n, laws$gamma$a, laws$gamma$b),
    delta = stats::rbeta(n, laws$delta$a, laws$delta$b),
    median_bandwidth = oracle_log_normal(n, laws$bandwidth)
  )
}

oracle_log_normal <- function(n, law) {
  stats::rlnorm(n, log(law$median), law$spread)
}

# One row per concentration. Gammas are drawn as logs, or small shapes give 0.
oracle_dirichlet <- function(concentration, base) {
  n <- length(concentration)
  if (all(is.infinite(concentration))) {
    return(matrix(base, n, length(base), byrow = TRUE))
  }
  shape <- outer(concentration, base)
  logs <- log(stats::rgamma(length(shape), shape + 1)) -
    stats::rexp(length(shape)) / shape
  gammas <- exp(logs - logs[cbind(seq_len(n), max.col(logs, "first"))])
  gammas / rowSums(gammas)
}

# Grows every tree of every forest at once, a level at a time. Row i of
# `chance` holds forest i's probability of each (group, variable) membership.
oracle_forests <- function(problem, design, chance, shape) {
  below <- chance %*% upper.tri(diag(ncol(chance)))
  nodes <- oracle_roots(problem, nrow(chance), shape)
  leaves <- list()
  branches <- list()
  depth <- 0
  repeat {
    split_chance <- shape[[min(depth, 1) + 1]] / (1 + depth)^problem$beta
    splits <- stats::runif(length(nodes$draw)) < split_chance[nodes$draw]
    if (depth == 0 && !is.null(problem$learned)) nodes$share[!splits, ] <- 0
    leaves[[depth + 1]] <- oracle_take(nodes[c("draw", "share")], !splits)
    if (!any(splits)) break
    nodes <- oracle_take(nodes, splits)
    membership <- rowSums(
      below[nodes$draw, , drop = FALSE] < stats::runif(sum(splits))
    )
    branches[[depth + 1]] <- list(draw = nodes$draw, membership = membership)
    nodes <- oracle_children(nodes, design$variable[membership], design)
    depth <- depth + 1
  }
  c(oracle_stack(branches), list(kernel = oracle_kernel(oracle_stack(leaves))))
}

# A node holds the share of each row that reaches it, and the interval that
# its ancestors leave open on each variable.
oracle_roots <- function(problem, n, shape) {
  n_trees <- n * problem$trees
  bandwidth <- problem$bandwidth_mean * stats::rexp(n_trees)
  size <- 1
  if (!is.null(problem$learned)) {
    bandwidth <- shape$median_bandwidth *
      stats::rlnorm(n_trees, 0, problem$learned$bandwidth_spread)
    size <- stats::rlnorm(n_trees, 0, problem$learned$size_spread) *
      sqrt(1 + (bandwidth / 0.18)^2)
  }
  list(
    draw = rep(seq_len(n), problem$trees),
    bandwidth = bandwidth,
    share = matrix(size, n_trees, nrow(problem$x)),
    lower = matrix(0, n_trees, ncol(problem$x)),
    upper = matrix(1, n_trees, ncol(problem$x))
  )
}

oracle_children <- function(nodes, variable, design) {
  at <- cbind(seq_along(variable), variable)
  cut <- stats::runif(length(variable), nodes$lower[at], nodes$upper[at])
  gate <- oracle_gate(variable, cut, nodes$bandwidth, design)
  left <- nodes
  left$share <- nodes$share * gate
  left$upper[at] <- cut
  right <- nodes
  right$share <- nodes$share * (1 - gate)
  right$lower[at] <- cut
  oracle_stack(list(left, right))
}

# The share of each row (columns) that each rule (rows) sends left. A bandwidth
# of 0 divides to +-Inf, which is the hard rule.
oracle_gate <- function(variable, cut, bandwidth, design) {
  x <- t(design$x)[variable, , drop = FALSE]
  gate <- 1 / (1 + exp((x - cut) / bandwidth))

  is_factor <- design$n_levels[variable] > 0
  n_subsets <- 2^design$n_levels[variable[is_factor]] - 2
  subset_bits <- ceiling(stats::runif(sum(is_factor)) * n_subsets)
  gate[is_factor, ] <- (subset_bits %/% 2^(x[is_factor, ] - 1)) %% 2

  absent <- which(is.na(x), arr.ind = TRUE)
  gate[absent] <- (stats::runif(length(variable)) < 0.5)[absent[, "row"]]
  gate
}

# kernel[[i]][[j]], for j <= i, is a vector with an element per forest.
oracle_kernel <- function(leaves) {
  share <- leaves$share
  lapply(seq_len(ncol(share)), function(i) {
    products <- share[, seq_len(i), drop = FALSE] * share[, i]
    sums <- unname(rowsum(products, leaves$draw))
    lapply(seq_len(i), function(j) sums[, j])
  })
}

# What is compared about the splits of each of n forests, given every branch.
oracle_split_features <- function(draw, membership, design, n) {
  included <- function(item, n_items, label) {
    used <- matrix(0, n, n_items)
    used[cbind(draw, item)] <- 1
    colnames(used) <- paste(label, seq_len(n_items))
    used
  }
  variables <- included(design$variable[membership], ncol(design$x), "variable")
  groups <- included(design$group[membership], max(design$group), "group")
  cbind(
    variables,
    groups,
    included(membership, length(design$group), "membership"),
    n_variables = rowSums(variables),
    n_groups = rowSums(groups),
    branches = tabulate(draw, n)
  )
}

oracle_take <- function(nodes, keep) {
  lapply(nodes, function(field) {
    if (is.matrix(field)) field[keep, , drop = FALSE] else field[keep]
  })
}

oracle_stack <- function(parts) {
  lapply(stats::setNames(nm = names(parts[[1]])), function(name) {
    fields <- lapply(parts, `[[`, name)
    do.call(if (is.matrix(fields[[1]])) rbind else c, fields)
  })
}
