# Every exported function and method that takes a fit, by its name.
fit_uses <- function(rows) {
  uses <- list(
    predict = function(fit) {
      predict(fit, rows, interval = "credible", weights = 1)
    },
    extend = function(fit) extend(fit, 1, threads = 1),
    selected = function(fit) {
      selected(fit, "group", rate = 0.5, permutations = 1, threads = 1)
    },
    inclusion = function(fit) inclusion(fit, "group"),
    joint_inclusion = function(fit) joint_inclusion(fit, "g1"),
    partial_dependence = function(fit) partial_dependence(fit, c(1, 5)),
    split_probabilities = function(fit) split_probabilities(fit, draws = 2),
    group_audit = function(fit) print(group_audit(fit)),
    summary = function(fit) print(summary(fit)),
    plot = function(fit) plot(fit, pick(c("trace", "chains")))
  )
  plain <- c(
    "as_draws", "as_draws_rvars", "attribution", "augment", "coef",
    "fitted", "glance", "interactions", "nobs", "pointwise_log_likelihood",
    "print", "residuals", "sigma", "tidy", "effect_sizes", "shapley"
  )
  foreign <- c(
    "concordance", "log_lik", "loo", "posterior_epred", "posterior_predict",
    "predictRisk"
  )
  find <- function(names) mget(names, asNamespace("ogbart"), inherits = TRUE)
  c(uses, find(plain), setNames(find(paste0(foreign, ".ogbart")), foreign))
}

# The position of every component, at any depth, for `[[`.
component_paths <- function(x, path = integer()) {
  inner <- if (is.list(x)) {
    Map(function(part, i) component_paths(part, c(path, i)), x, seq_along(x))
  }
  c(if (length(path) > 0L) list(path), unlist(unname(inner), FALSE))
}

change_at <- function(x, path, change) {
  if (length(path) == 0L) {
    return(change(x))
  }
  # Without its class, a data frame lets its columns disagree.
  kept <- attributes(x)
  x <- unclass(x)
  x[path[1L]] <- list(change_at(x[[path[1L]]], path[-1L], change))
  `attributes<-`(x, kept)
}

overwrite <- function(x, value) {
  x[sample.int(max(length(x), 1L), 1L)] <- value
  x
}

damages <- list(
  drop = function(x) NULL,
  empty = function(x) x[0L],
  truncate = function(x) if (is.matrix(x)) x[-1L, ] else x[-length(x)],
  lengthen = function(x) c(x, x),
  reverse = function(x) replace(x, seq_along(x), rev(x)),
  strip = function(x) `attributes<-`(x, NULL),
  retype = function(x) {
    pick(c(as.character, as.list, as.double, as.integer, as.logical, factor))(x)
  },
  replace = function(x) pick(list("a", 1L, TRUE, list(), identity)),
  missing = function(x) overwrite(x, NA),
  out_of_range = function(x) {
    overwrite(x, pick(switch(typeof(x),
      integer = c(-1L, 0L, 99L, .Machine$integer.max),
      double = c(-1, 0, 1e-300, 1e300, -1e300, Inf, NaN),
      raw = as.raw(0L),
      "unknown"
    )))
  }
)

# Draws again until the damage applies to the component and changes it.
damage_fit <- function(fit) {
  paths <- component_paths(fit)
  repeat {
    damaged <- tryCatch(
      suppressWarnings(change_at(fit, pick(paths), pick(damages))),
      error = function(error) fit
    )
    if (!identical(damaged, fit)) {
      return(damaged)
    }
  }
}

test_that("every function that takes a fit refuses a damaged one", {
  saved <- saved_fit("gaussian")
  uses <- fit_uses(saved$rows)
  methods <- grep("[.]ogbart$", ls(asNamespace("ogbart")), value = TRUE)
  methods <- sub("[.]ogbart$", "", methods)
  expect_length(setdiff(methods, c(names(uses), "print.summary")), 0L)

  saved$fit$forests$value <- saved$fit$forests$value[-1L]
  for (use in uses) expect_error(use(saved$fit), class = "ogbart_error_fit")
})

test_that("the error says what is wrong with the fit", {
  fit <- saved_fit("probit")$fit
  expect_refusal(inclusion(unclass(fit)), "Expected a fit")
  expect_refusal(nobs(replace(fit, "format_version", 99L)), "later version")
  expect_refusal(nobs(replace(fit, "states", 1)), "its chain states")
  fit$forests$node[1L] <- 999L
  expect_refusal(predict(fit), "stored trees are damaged")
})

test_that("random damage never crashes R or makes Rust panic", {
  skip_if_not_installed("loo")
  saved <- c(
    lapply(all_families, saved_fit),
    lapply(c("ordinal", "multiclass", "background"), saved_fit, format = 2L)
  )
  errors <- for_each_seed(120L, function() {
    case <- pick(saved)
    fit <- suppressWarnings(damage_fit(case$fit))
    # A valid request for billions of sweeps would only take long.
    if (is.list(fit$run) && identical(fit$run$thin, .Machine$integer.max)) {
      return(NULL)
    }
    # The first two go deepest into Rust, so they always run.
    uses <- fit_uses(case$rows)
    lapply(c(uses[1:2], sample(uses[-(1:2)], 1L)), function(use) {
      class(rlang::catch_cnd(
        testthat::capture_output(suppressMessages(suppressWarnings(use(fit)))),
        "error"
      ))
    })
  })
  expect_true("ogbart_error_fit" %in% unlist(errors))
  expect_false("ogbart_error_internal" %in% unlist(errors))
})
