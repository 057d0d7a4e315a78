# A problem small enough for the oracle and lopsided enough that no wrong ratio
# cancels: groups differ in size, A and B share two variables, x3 mirrors x2 and
# x5 mirrors x1, x4 has ties, and two repeated rows pin sigma down. Its tree
# prior gives more bare roots than the default, so that growing and pruning
# alone can mix, and more deep trees, where ratios are easiest to get wrong.
oracle_problem <- function(family = "gaussian", changes = list()) {
  problem <- list(
    x = data.frame(
      x1 = c(0.3, 1.9, -1.2, 0.8, -0.4, 2.6, -2.0, 1.1, 0.3, 2.6),
      x2 = c(-1.5, 0.2, -0.7, 1.4, -2.2, 0.9, 0.5, 2.1, -1.5, 0.9),
      x3 = c(1.1, -0.9, 1.6, -1.3, 0.7, -0.2, 0.1, -2.4, 1.1, -0.2),
      x4 = c(0, 2, 1, 0, 1, 0, 0, 2, 0, 0),
      x5 = c(0.4, -1.7, 0.9, -0.1, 1.8, -0.8, 1.2, 0.1, 0.4, -0.8),
      x6 = c(5, 3, 8, 7, 1, 4, 6, 2, 5, 4)
    ),
    groups = list(A = 1:4, B = c(2L, 3L, 5L), C = 4:5, D = 6L),
    family = family,
    y = switch(family,
      gaussian = c(11.4, 13.1, 9.6, 14.6, 10.9, 15.3, 11.0, 14.0, 9.1, 13.1),
      probit = c(0, 0, 0, 1, 0, 1, 0, 1, 0, 1),
      survival = c(3.6, 9.0, 1.5, 14.0, 3.3, 30.0, 2.5, 12.0, 1.1, 10.0)
    ),
    status = if (family == "survival") c(1, 1, 1, 0, 1, 1, 0, 0, 1, 1),
    links = 1,
    trees = 3,
    gamma = 0.7,
    beta = 1.3,
    alpha_mean = 1.5,
    psi_mean = 2.5,
    bandwidth_mean = 0.1
  )
  problem[names(changes)] <- changes
  problem
}

# Changes to the problem that alter the prior over forests.
oracle_variants <- function() {
  x <- oracle_problem()$x
  factors <- x
  factors$x2 <- factor(c("a", "b", "a", "c", "d", "c", "d", "b", "a", "c"))
  factors$x5 <- factor(c("p", "q", "r", "q", "r", "s", "p", "s", "p", "s"))
  factors$x6 <- factor(c("u", "v", "w", "v", "u", "w", "u", "u", "u", "w"))
  factors$x3 <- factor(c("w", "u", "v", "u", "v", "u", "w", "u", "w", "u"))
  gaps <- x
  gaps$x1[c(3, 4)] <- NA
  gaps$x2[c(2, 6, 10)] <- NA
  gaps$x5 <- factor(c("p", NA, "r", "q", "r", "q", "p", NA, "p", "q"))
  list(
    "the default tree prior" = list(gamma = 0.95, beta = 2),
    "hard trees" = list(bandwidth_mean = 0),
    "no groups" = list(groups = NULL),
    "alpha = psi = Inf" = list(alpha_mean = Inf, psi_mean = Inf),
    "factors" = list(x = factors),
    "missing values" = list(x = gaps)
  )
}

# Changes that alter only the likelihood.
oracle_row_terms <- function(family) {
  list(
    covariates = cbind(
      age = c(61, 48, 55, 70, 39, 52, 66, 58, 44, 63),
      treated = c(0, 1, 1, 0, 0, 1, 0, 0, 1, 0)
    ),
    weights = if (family == "probit") {
      c(1, 3, 1, 1, 1, 1, 1, 2, 1, 1)
    } else {
      c(0.5, 3, 1, 2, 0.7, 1, 4, 1.5, 1, 0.4)
    },
    offset = c(0.6, -0.4, 0, 0.9, -0.7, 0.2, 0.5, -0.3, 0.1, 0.8)
  )
}
