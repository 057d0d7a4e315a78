# What must hold for any small problem, however odd.

random_column <- function(n) {
  column <- switch(sample.int(6L, 1L),
    rnorm(n) * 10^pick(c(-200, 0, 0, 200)),
    runif(n),
    sample(3L, n, replace = TRUE),
    runif(n) < 0.3,
    factor(sample(letters[seq_len(pick(c(2, 3, 20)))], n, replace = TRUE)),
    rep(1, n)
  )
  replace(column, runif(n) < pick(c(0, 0, 0, 0.3, 1)), NA)
}

random_response <- function(family, signal) {
  n <- length(signal)
  latent <- as.vector(scale(signal + rnorm(n, sd = pick(c(0, 0.1, 3)))))
  switch(family,
    gaussian = (latent + pick(c(0, 1e6))) * 10^pick(c(-12, 0, 0, 12)),
    probit = rank(latent) > sample.int(n - 1L, 1L),
    survival = survival::Surv(
      exp(latent * pick(c(0.01, 1, 10))),
      replace(runif(n) < pick(c(0.1, 0.7, 1)), 1:2, TRUE)
    )
  )
}

random_prior <- function(unit) {
  concentration <- function() {
    pick(list(exp_prior(10), exp_prior(1e-8), exp_prior(1e8), 1e-8, 1, Inf))
  }
  ogbart_prior(
    trees = pick(c(1, 2, 7, 30)),
    alpha = concentration(), psi = concentration(),
    bandwidth = pick(list(exp_prior(0.1), exp_prior(1e-8), 0, 0.3, 1e8)),
    lambda = pick(c("size", "equal")), q = pick(list(NULL, "equal")),
    k = pick(c(2, 2, 0.1, 1e8)),
    learn_leaf_scale = pick(list(NULL, TRUE, FALSE)),
    sigma_scale = pick(list(NULL, NULL, NULL, unit)),
    gamma = pick(c(0.95, 0.95, 1e-6)), beta = pick(c(2, 1, 50))
  )
}

# Arguments for ogbart(). The sizes straddle the kernels' blocks of 16 and 64.
random_problem <- function() {
  n <- pick(c(3, 5, 15, 16, 17, 33, 70))
  p <- pick(c(1, 2, 5, 17, 65))
  x <- c(list(runif(n)), replicate(p - 1, random_column(n), simplify = FALSE))
  family <- pick(all_families)
  sometimes <- function(value) if (runif(1L) < 0.4) value
  group <- function(...) sample.int(p, sample.int(p, 1L))
  y <- random_response(family, x[[1L]])
  unit <- if (family == "gaussian") sd(y) else 1
  list(
    X = list2DF(stats::setNames(x, paste0("x", seq_len(p)))),
    y = y,
    groups = pick(list(NULL, lapply(1:3, group), rep(list(group()), 2L))),
    ungrouped = pick(c("singleton", "pool")),
    covariates = sometimes(cbind(dose = rnorm(n), age = runif(n, 30, 80))),
    weights = sometimes(sample(c(1, 2, 50), n, replace = TRUE)),
    offset = sometimes(rnorm(n, sd = unit)),
    family = family, prior = random_prior(unit),
    sampler = pick(c("collapsed", "collapsed", "gibbs")),
    chains = pick(1:3), warmup = pick(c(0, 30)), draws = pick(c(1, 2, 10)),
    thin = pick(1:2), seed = sample.int(1000L, 1L)
  )
}

check_properties <- function(problem) {
  fit_on <- function(threads) {
    suppressMessages(do.call(ogbart, c(problem, threads = threads)))
  }
  is_probability <- function(x) all(x >= 0 & x <= 1 + 1e-6)
  fit <- fit_on(1L)
  copy <- unserialize(serialize(fit, NULL))
  link <- predict(fit, type = "link", interval = "credible")
  as_new <- predict(
    copy, rev(problem$X), "link",
    covariates = problem$covariates, offset = problem$offset
  )
  variables <- inclusion(fit)
  groups <- inclusion(fit, "group")
  shares <- split_probabilities(fit)
  branches <- mean(sparse_fit(fit)$parameters[, "branches"])
  drawn <- c("forests", "parameters", "coefficients", "states")
  stopifnot(
    identical(fit_on(2L)[drawn], fit[drawn]),
    identical(
      extend(copy, 2, threads = 1)[drawn], extend(fit, 2, threads = 2)[drawn]
    ),
    is.finite(link), link[, "lwr"] <= link[, "upr"],
    isTRUE(all.equal(as_new, link[, "fit"], tolerance = 1e-5)),
    is.finite(pointwise_log_likelihood(fit)),
    problem$family != "probit" || is_probability(fitted(fit)),
    is_probability(c(variables$probability, variables$prior)),
    is_probability(c(groups$probability, groups$prior)),
    variables$probability <= variables$splits,
    abs(sum(variables$splits) - branches) < 1e-8,
    abs(sum(groups$splits) - sum(variables$splits)) < 1e-8,
    is_probability(shares$s), abs(sum(shares$s) - 1) < 1e-8,
    length(utils::capture.output(summary(fit))) > 0L
  )
  TRUE
}

test_that("random problems give sound and reproducible fits", {
  held <- for_each_seed(25L, function() check_properties(random_problem()))
  expect_true(all(unlist(held)))
})

mutate_bytes <- function(bytes) {
  at <- sample.int(length(bytes), 1L)
  pieces <- c(
    "\t", "\n", "\r", "\"", ",", ";", "///", "{", "}", "%s", " ", "\u00a0",
    "\ufeff", "1-Mar", "NA", "\\"
  )
  switch(sample.int(6L, 1L),
    replace(bytes, at, as.raw(sample(0:255, 1L))),
    append(bytes, charToRaw(pick(pieces)), at),
    append(bytes, charToRaw(pick(pieces)), at - 1L),
    append(bytes, bytes[at:length(bytes)], at),
    bytes[seq_len(at)],
    if (at > 1L) bytes[-at] else c(as.raw(0L), bytes)
  )
}

test_that("read_gmt() gives sets or a classed error for any bytes", {
  text <- paste0(
    "title\t\r\n", "cycle {1}\tna\tCDK1\tTP53,0.8\t\"A /// B\"\r\n",
    "\u03b2-set\t\tBAX\t7157\t\n", "empty\tna\n"
  )
  path <- withr::local_tempfile(fileext = ".gmt")
  refused <- for_each_seed(150L, function() {
    encoding <- pick(c("UTF-8", "UTF-8", "UTF-8", "UTF-16LE", "latin1"))
    bytes <- iconv(text, "UTF-8", encoding, sub = "?", toRaw = TRUE)[[1L]]
    for (i in seq_len(pick(1:4))) bytes <- mutate_bytes(bytes)
    writeBin(bytes, path)
    withr::local_options(warn = 2L)
    is_refused({
      sets <- read_gmt(path, encoding, check = pick(c(TRUE, FALSE)))
      words <- c(names(sets), unlist(sets))
      stopifnot(
        rlang::is_named(sets), vapply(sets, is.character, NA),
        !vapply(sets, anyDuplicated, 0L),
        !is.na(words), nzchar(words), validUTF8(words),
        !grepl("[\t\n\r]", words)
      )
    })
  })
  expect_setequal(unlist(refused), c(TRUE, FALSE))
})
