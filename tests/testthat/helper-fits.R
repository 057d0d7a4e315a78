# Small fits that many test files share. Only g1 and g2 matter. The groups
# overlap, "twin" is identical to "signal", and g11 and g12 are in no group.

small_groups <- function() {
  list(
    signal = c("g1", "g2", "g3"),
    overlap = c("g2", "g4", "g5", "g6"),
    noise = c("g6", "g7", "g8", "g9", "g10"),
    twin = c("g1", "g2", "g3")
  )
}

# Returns list(x, y, groups).
small_data <- function(family = "gaussian") {
  withr::local_seed(1)
  n <- 80
  x <- matrix(runif(n * 12), n, dimnames = list(NULL, paste0("g", 1:12)))
  latent <- 4 * (x[, 1] - 0.5) + 3 * (x[, 2] - 0.5) + rnorm(n, sd = 0.4)
  y <- switch(family,
    gaussian = 10 + latent,
    probit = factor(latent > 0, labels = c("healthy", "ill")),
    survival = {
      censored_at <- rnorm(n, mean = 1)
      survival::Surv(exp(pmin(latent, censored_at)), latent <= censored_at)
    }
  )
  list(x = x, y = y, groups = small_groups())
}

# A short, silent fit; `...` goes to ogbart().
quick_fit <- function(x, y, groups = NULL, ..., draws = 150, chains = 2,
                      warmup = 200) {
  suppressMessages(ogbart(
    x, y, groups, ...,
    chains = chains, warmup = warmup, draws = draws, thin = 2,
    threads = 1, seed = 1, progress = FALSE
  ))
}

small_fit <- local({
  fits <- list()
  function(family = "gaussian") {
    if (is.null(fits[[family]])) {
      data <- small_data(family)
      fits[[family]] <<- quick_fit(data$x, data$y, data$groups)
    }
    fits[[family]]
  }
})

all_families <- c("gaussian", "probit", "survival")

# A fit whose variables and groups have awkward names, with a covariate, two
# columns of one name and a constant column.
awkward_names <- c("50% {a}", "`b` %s", "\u03b2-catenin", "\u57fa\u56e0")

awkward_fit <- local({
  fit <- NULL
  function() {
    if (is.null(fit)) {
      data <- small_data()
      colnames(data$x)[1:6] <- c(awkward_names, "probe", "probe")
      data$x[, 9] <- 1
      groups <- list(1:3, c(2, 4:6), 6:10)
      names(groups) <- c("{path} 100%", strrep("LONG_NAME_", 15), "\u00e9")
      dose <- rep(0:1, 40)
      fit <<- quick_fit(
        data$x, data$y + 5 * dose, groups,
        covariates = cbind(alpha = dose), prior = ogbart_prior(psi = 1)
      )
    }
    fit
  }
})

# The share of draws that have one of the branches `keep`, counted naively.
share_of_draws <- function(fit, keep) {
  length(unique(branch_table(fit)$draw[keep])) / n_draws(fit)
}

# A fit in which g1 matters on its own, and one of the near copies g2 to g4 does
# through a curve. g1 is in no group. "left" and "right" both hold the copies.
copies_fit <- function(family = "gaussian", effect = 1, names = NULL) {
  withr::local_seed(4)
  x <- matrix(runif(120 * 100), 120)
  x[, 3:4] <- x[, 2] + rnorm(240, sd = 0.002)
  colnames(x) <- replace(paste0("g", 1:100), seq_along(names), names)
  latent <- effect * (4 * x[, 1] + 8 * abs(x[, 2] - 0.5) - 4) +
    rnorm(120, sd = 0.5)
  y <- switch(family,
    gaussian = latent,
    probit = latent > 0,
    survival = {
      testthat::skip_if_not_installed("survival")
      survival::Surv(exp(pmin(latent, 1.5)), latent < 1.5)
    }
  )
  groups <- c(list(c(2:4, 6:8), c(2:4, 9:11)), lapply(2:19 * 5, `+`, 1:5))
  names(groups) <- c("left", "right", paste0("noise", 1:18))
  quick_fit(x, y, groups, draws = 1000, warmup = 500)
}
