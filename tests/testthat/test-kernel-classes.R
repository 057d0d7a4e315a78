# The chance that class `k` wins, by adaptive quadrature about its mode.
exact_log_chance <- function(links, k) {
  log_integrand <- Vectorize(function(t) {
    dnorm(t - links[k], log = TRUE) + sum(pnorm(t - links[-k], log.p = TRUE))
  })
  mode <- optimize(log_integrand, range(links) + c(-5, 5), maximum = TRUE)
  area <- integrate(
    function(t) exp(log_integrand(t) - mode$objective),
    mode$maximum - 8, mode$maximum + 8,
    rel.tol = 1e-9
  )
  mode$objective + log(area$value)
}

test_that("class probabilities match quadrature, far into the tails", {
  withr::local_seed(1)
  for (classes in c(3L, 5L, 20L)) {
    for (spread in c(0, 1, 4, 20)) {
      links <- rnorm(classes, 3, spread)
      exact <- vapply(seq_len(classes), exact_log_chance, 0, links = links)
      chances <- call_rust("class_chances", link = links, classes = classes)
      expect_lt(max(abs(chances - exp(exact))), 1e-4)
      logs <- call_rust(
        "class_chances",
        link = rep(links, each = classes), classes = classes,
        observed = seq_len(classes)
      )
      expect_lt(max(abs(logs - exact) / (1 - exact)), 5e-3)
    }
  }
})
