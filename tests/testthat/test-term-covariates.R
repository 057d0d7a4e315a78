# With informative data, covariates give what the classical fits give.

trial <- function(n = 400) {
  withr::with_seed(1, data.frame(
    g1 = rnorm(n), g2 = rnorm(n), year = sample(2005:2020, n, TRUE),
    treated = rbinom(n, 1, 0.5), noise = rnorm(n), follow_up = rnorm(n, 1.5, 2)
  ))
}

fit_trial <- function(d, y, covariates) {
  ogbart(
    d[c("g1", "g2", all.vars(covariates))], y,
    covariates = covariates, chains = 2, draws = 500, thin = 4, seed = 1,
    threads = 1
  )
}

# Within half a standard error, and with much the same error.
expect_like <- function(fit, classical) {
  names <- colnames(fit$coefficients)
  error <- sqrt(diag(stats::vcov(classical)))[names]
  expect_lt(max(abs(coef(fit) - coef(classical)[names]) / error), 0.5)
  expect_equal(apply(fit$coefficients, 2, sd), error, tolerance = 0.15)
}

test_that("uncentred products and powers agree with lm, glm and survreg", {
  d <- trial()
  z <- with(d, 0.2 * (year - 2012) * treated + 0.02 * (year - 2012)^2 + noise)
  terms <- ~ year * treated + I(year^2)
  with_y <- function(y) stats::update(terms, paste(y, "~ ."))
  d$z <- z
  expect_like(fit_trial(d, z, terms), lm(with_y("z"), d))
  probit <- glm(with_y("z > 0.4"), binomial("probit"), d)
  expect_like(fit_trial(d, z > 0.4, terms), probit)
  skip_if_not_installed("survival")
  d$time <- with(d, survival::Surv(exp(pmin(z, follow_up)), z < follow_up))
  lognormal <- survival::survreg(with_y("time"), d, dist = "lognormal")
  expect_like(fit_trial(d, d$time, terms), lognormal)
})

test_that("a covariate that dwarfs the genes hides neither them nor sigma", {
  d <- trial(200)
  y <- with(d, g1 + 1e7 * follow_up + noise)
  fit <- fit_trial(d, y, ~follow_up)
  expect_equal(sigma(fit), sd(d$noise), tolerance = 0.1)
  expect_lt(sd(y - fitted(fit)), 1.1)
  expect_gt(inclusion(fit)$probability[1], 0.99)
})

test_that("covariates may fit the response exactly", {
  d <- trial(50)
  fit <- fit_trial(d, 3 * d$year, ~year)
  expect_equal(coef(fit), c(year = 3), tolerance = 1e-6)
})
