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
      testthat::skip_if_not_installed("survival")
      censored_at <- rnorm(n, mean = 1)
      survival::Surv(exp(pmin(latent, censored_at)), latent <= censored_at)
    }
  )
  list(x = x, y = y, groups = small_groups())
}

# A short, silent fit; `...` goes to ogbart().
quick_fit <- function(x, y, groups = NULL, ..., draws = 150, chains = 2) {
  suppressMessages(ogbart(
    x, y, groups, ...,
    chains = chains, warmup = 200, draws = draws, thin = 2,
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
