# The exactness and the time of shapley(), effect_sizes() and interactions(),
# and what they find in Friedman's function. FOLDER is as for accuracy.R.
#
#   Rscript bench/explanations.R FOLDER
source("bench/common.R")
options(mc.cores = 1)

# Shapley's formula over all 32 sets of five variables, from predict() alone.
small <- friedman(60, 5)
fit <- ogbart(small$x, small$y, draws = 100, seed = 1, progress = FALSE)
sets <- as.matrix(expand.grid(rep(list(c(FALSE, TRUE)), 5)))
worth <- apply(sets, 1, function(known) {
  mixed <- small$x[rep(1:60, 60), ]
  mixed[, known] <- small$x[rep(1:60, each = 60), known]
  colMeans(matrix(colMeans(predict(fit, mixed, "draws")), 60))
})
formula <- sapply(1:5, function(j) {
  without <- which(!sets[, j])
  gains <- worth[, without + 2^(j - 1)] - worth[, without]
  gains %*% (1 / (5 * choose(4, rowSums(sets[without, ]))))
})
show("Shapley values against the formula", data.frame(
  largest_gap = max(abs(shapley(fit) - formula)), range = diff(range(small$y))
))

d <- read_data("nki295")
fit <- timed(ogbart(d$x, d$y, d$groups, seed = 1))$value
patients <- d$x[rep_len(1:295, 300), ]
calls <- alist(
  shapley(fit, patients), shapley(fit, patients, "group"),
  shapley(fit, patients, interval = 0.95),
  shapley(fit, patients, "group", interval = 0.95),
  effect_sizes(fit), effect_sizes(fit, "group"), interactions(fit)
)
show("nki295, 300 patients, CPU seconds", data.frame(
  call = vapply(calls, deparse1, ""),
  cpu = vapply(calls, function(call) timed(eval(call))$cpu, 0)
))

# From the lower to the upper quartile, x3's effect is 0.
runs <- lapply(1:5, function(seed) {
  train <- friedman(250, 100, seed = seed)
  fit <- timed(ogbart(train$x, train$y, seed = seed))$value
  pairs <- interactions(fit)
  is_planted <- pairs$first == "x1" & pairs$second == "x2"
  effects <- effect_sizes(fit)
  data.frame(
    planted_pair = sum(pairs$strength[is_planted]),
    next_pair = max(0, pairs$strength[!is_planted]),
    t(setNames(effects$effect, effects$name)[paste0("x", 1:5)])
  )
})
show("Friedman's function: strengths and effects", do.call(rbind, runs))
