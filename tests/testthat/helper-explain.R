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

# A small fit whose data favour the background: every variable has an effect.
dense_fit <- local({
  fit <- NULL
  function() {
    if (is.null(fit)) {
      withr::local_seed(4)
      n <- 50
      shared <- matrix(rnorm(n * 3), n)
      x <- shared[, rep(1:3, 30)] + matrix(rnorm(n * 90, sd = 2), n)
      colnames(x) <- paste0("g", 1:90)
      y <- rowMeans(x) + 0.1 * x[, 1]
      x[c(2, 7), 1:2] <- NA
      groups <- list(a = 1:30, b = 31:60, c = 61:90)
      fit <<- quick_fit(x, y > 0, groups, draws = 20)
      if (is.null(fit$background)) stop("The data must favour the background.")
    }
    fit
  }
})
