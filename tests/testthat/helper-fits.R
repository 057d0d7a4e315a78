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
