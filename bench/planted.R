# Effects planted in real predictors, for findings.R.

# How many effects each data set gets, and their share of the variance.
plantings <- list(
  nki295 = list(effects = 5, strong = 0.5, weak = 0.3),
  bcrabl = list(effects = 2, strong = 0.75, weak = 0.55),
  n3 = list(effects = 3, strong = 0.3, weak = 0.15),
  mice = list(effects = 4, strong = 0.35, weak = 0.2)
)

# Curves of a variable's quantile: a U, a bump, a V, a wave and a hinge. The
# last two keep much of a linear trend.
curves <- list(
  function(u) (u - 0.5)^2,
  function(u) exp(-((u - 0.5) / 0.2)^2),
  function(u) abs(u - 0.45),
  function(u) sin(2 * pi * u),
  function(u) pmax(u, 0.6)
)

# Every combination, named as in "n3-curved-weak-binary" or "n3-noise-binary".
# The `half` is balanced: it has each pair of levels equally often.
all_settings <- function() {
  responses <- c("continuous", "binary")
  signal <- expand.grid(
    response = responses, strength = c("strong", "weak"),
    shape = c("linear", "curved"), data = names(plantings)
  )
  noise <- expand.grid(
    response = responses, strength = "", shape = "noise",
    data = names(plantings)
  )
  settings <- rbind(signal, noise)[4:1]
  half <- c(rowSums(data.matrix(signal)), rowSums(data.matrix(noise))) %% 2 == 0
  settings[] <- lapply(settings, as.character)
  name <- sub("--", "-", do.call(paste, c(settings, sep = "-")))
  cbind(name, settings, half)
}

# A run takes 600 mice and a stretch of 1,000 markers, to be quick.
planting_ground <- function(data, name) {
  if (name != "mice") {
    return(data[c("x", "groups")])
  }
  columns <- sample.int(ncol(data$x) - 1000, 1) + 1:1000
  x <- data$x[sample.int(nrow(data$x), 600), columns]
  list(x = x[, apply(x, 2, var) > 0] + 0, groups = NULL)
}

# With groups, even seeds plant within one of them, and odd seeds anywhere.
planted_problem <- function(data, setting, seed) {
  set.seed(seed + 1e5 * match(setting$name, all_settings()$name))
  problem <- planting_ground(data, setting$data)
  x <- problem$x
  plan <- plantings[[setting$data]]
  latent <- rnorm(nrow(x))
  if (setting$shape != "noise") {
    candidates <- colnames(x)
    if (!is.null(problem$groups) && seed %% 2 == 0) {
      members <- lapply(problem$groups, intersect, colnames(x))
      problem$pathway <- sample(names(members)[lengths(members) >= 10], 1)
      candidates <- members[[problem$pathway]]
    }
    problem$truth <- varied_columns(x, candidates, plan$effects)
    signal <- planted_signal(x[, problem$truth], setting$shape)
    share <- plan[[setting$strength]]
    latent <- sqrt(share) * signal + sqrt(1 - share) * latent
  }
  binary <- setting$response == "binary"
  problem$y <- if (binary) as.integer(latent > median(latent)) else latent
  problem
}

# A curve needs three well-filled values, so rare variants are passed over.
varied_columns <- function(x, candidates, count) {
  chosen <- character()
  for (name in sample(candidates)) {
    if (max(table(x[, name])) <= 0.6 * nrow(x)) chosen <- c(chosen, name)
    if (length(chosen) == count) break
  }
  chosen
}

# Effects of equal variance and random sign, which sum to variance 1.
planted_signal <- function(x, shape) {
  if (shape == "curved") {
    drawn <- sample(curves, ncol(x))
    for (j in seq_along(drawn)) {
      x[, j] <- drawn[[j]]((rank(x[, j]) - 0.5) / nrow(x))
    }
  }
  drop(scale(scale(x) %*% sample(c(-1, 1), ncol(x), replace = TRUE)))
}
