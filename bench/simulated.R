# The default on simulated data: beside the paper's preset on the paper's
# designs, with outliers and heavy tails, and on a pure interaction.
#
#   Rscript bench/simulated.R [PARTS] [RUNS] [CAP]
#
# PARTS is a pattern that picks among paper, needles, outliers and interaction.
# CAP multiplies the cap on a default run's work.
source("bench/common.R")

wants <- function(part) grepl(argument(1, "."), part)
seeds <- 100 + seq_len(as.integer(argument(2, 20)))
cap <- as.double(argument(3, 1)) * ogbart:::WORK_CAP
assignInNamespace("WORK_CAP", cap, "ogbart")
rmse <- function(a, b) sqrt(mean((a - b)^2))

if (wants("paper")) {
  designs <- list(
    "disjoint, sigma 1" = list(sigma = 1),
    "disjoint, sigma 4" = list(sigma = 4),
    "disjoint, sigma 6" = list(sigma = 6),
    overlapping = list(design = "overlapping")
  )
  rows <- lapply(designs, function(design) {
    colMeans(over_seeds(seeds, function(seed) {
      d <- do.call(simulate_grouped, c(design, seed = seed))
      presets <- c(default = "default", paper = "paper")
      fits <- lapply(presets, function(preset) {
        ogbart(
          d$X, d$y, d$groups,
          prior = ogbart_prior(preset = preset), chains = 2, draws = 250,
          thin = 10, seed = seed
        )
      })
      range <- predict(
        fits$default, d$X_test,
        interval = "prediction", level = 0.9
      )
      c(
        vapply(fits, function(fit) rmse(predict(fit, d$X_test), d$f_test), 0),
        coverage = mean(range[, 2] < d$y_test & d$y_test < range[, 3])
      )
    }))
  })
  table <- data.frame(design = names(designs), do.call(rbind, rows))
  table$ratio <- table$default / table$paper
  show("Test RMSE, and coverage of 90% predictive intervals", table)
}

if (wants("needles")) {
  runs <- over_seeds(seeds, function(seed) {
    d <- friedman(250, 20000, seed = seed)
    groups <- split(sample(colnames(d$x)), rep(1:500, each = 40))
    run <- timed(ogbart(d$x, d$y, groups, seed = seed))
    data.frame(
      f1 = f1_score(selected(run$value, method = "median"), paste0("x", 1:5)),
      converged = run$value$run$converged, cpu_seconds = run$cpu
    )
  })
  show("Friedman's function among 20,000 predictors", summarise_runs(runs))
}

if (wants("outliers")) {
  noises <- list(
    normal = function(f) rnorm(200),
    "one y moved by 50 sd" = function(f) {
      noise <- rnorm(200)
      noise + c(50 * sd(f + noise), numeric(199))
    },
    t2 = function(f) rt(200, 2)
  )
  rows <- lapply(noises, function(noise) {
    colMeans(over_seeds(seeds, function(seed) {
      set.seed(seed)
      x <- matrix(rnorm(400 * 300), 400)
      f <- 1.5 * rowSums(x[, 1:3])
      run <- timed(ogbart(x[1:200, ], f[1:200] + noise(f[1:200]), seed = seed))
      c(
        rmse = rmse(predict(run$value, x[-(1:200), ]), f[-(1:200)]),
        found = all(probabilities(run$value)[paste0("V", 1:3)] > 0.9),
        cpu_seconds = run$cpu
      )
    }))
  })
  show(
    "Three linear effects among 300, 200 rows",
    data.frame(noise = names(noises), do.call(rbind, rows))
  )
}

if (wants("interaction")) {
  runs <- over_seeds(seeds, function(seed) {
    set.seed(seed)
    x <- matrix(rnorm(500 * 1000), 500)
    y <- 3 * sign(x[, 1]) * sign(x[, 2]) + rnorm(500)
    run <- timed(ogbart(x, y, seed = seed))
    data.frame(
      found = all(probabilities(run$value)[c("V1", "V2")] > 0.9),
      converged = run$value$run$converged, cpu_seconds = run$cpu
    )
  })
  show("3 sign(x1) sign(x2) among 1,000, 500 rows", summarise_runs(runs))
}
