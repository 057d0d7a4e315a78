# A small fit with deep trees, overlapping groups, a factor and missing values.
nested_fit <- local({
  fit <- NULL
  function() {
    if (is.null(fit)) {
      withr::local_seed(3)
      n <- 40
      x <- data.frame(
        a = runif(n), b = runif(n), c = rpois(n, 2),
        f = factor(rep_len(c("u", "v", "w"), n)), e = runif(n)
      )
      y <- 6 * x$a * x$b + x$c * (x$f == "v") + rnorm(n, sd = 0.2)
      x$b[c(2, 9, 30)] <- NA
      fit <<- quick_fit(
        x, y, list(one = 1:3, two = 2:4, three = c(1, 4)),
        prior = ogbart_prior(trees = 5, gamma = 0.95, beta = 0.7), draws = 10
      )
    }
    fit
  }
})

# For each row of `x`, the mean link of the training rows once they are given
# its values of `known`.
exchanged_links <- function(fit, x, known) {
  training <- fit$data$x
  n <- nrow(training)
  mixed <- training[rep(seq_len(n), nrow(x)), , drop = FALSE]
  mixed[, known] <- x[rep(seq_len(nrow(x)), each = n), known]
  colMeans(matrix(colMeans(link_draws(fit, list(x = mixed))), n))
}

# Shapley's formula, term by term. `players` lists each player's columns.
brute_shapley <- function(fit, x, players) {
  n <- length(players)
  sets <- as.matrix(expand.grid(rep(list(c(FALSE, TRUE)), n)))
  worth <- apply(sets, 1, function(set) {
    exchanged_links(fit, x, unlist(players[set]))
  })
  sapply(seq_len(n), function(j) {
    without <- which(!sets[, j])
    gains <- worth[, without + 2^(j - 1)] - worth[, without]
    gains %*% (1 / (n * choose(n - 1, rowSums(sets[without, ]))))
  })
}
