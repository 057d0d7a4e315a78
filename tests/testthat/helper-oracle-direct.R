# The posterior in the plainest way: every parameter is drawn from its prior,
# and weighted by the likelihood. That needs few rows, but suits any model.

# `model(n, forest)` gives the `log_likelihood` and `features` of n draws, where
# `forest(link)` draws a forest's values at the rows, with N(0, 1) leaves.
direct_posterior <- function(prior_draws, model, repeats = 6, seed = 3) {
  weigh <- function(block) {
    n <- nrow(block$features)
    roots <- lapply(block$kernels, oracle_cholesky)
    forest <- function(link = 1) {
      normals <- lapply(roots[[link]], function(row) stats::rnorm(n))
      vapply(roots[[link]], function(row) {
        oracle_dot(row, normals, seq_along(row))
      }, numeric(n))
    }
    # Draws that share their trees count as one, so the errors stay honest.
    weight <- weighted <- 0
    for (draw in replicate(repeats, model(n, forest), simplify = FALSE)) {
      weight <- weight + exp(draw$log_likelihood)
      weighted <- weighted + exp(draw$log_likelihood) * draw$features
    }
    features <- cbind(block$features, weighted / pmax(weight, 1e-300))
    oracle_sums(features, weight)
  }
  oracle_means(withr::with_seed(seed, lapply(prior_draws, weigh)))
}

numbered <- function(draws, label) {
  if (!is.null(draws)) colnames(draws) <- paste(label, seq_len(ncol(draws)))
  draws
}

# Each row of an n by rows matrix gets `values`.
by_row <- function(values, n) rep(values, each = n)
