# CPU seconds of every exported function, method and plot, on one thread.
#
#   Rscript bench/exports.R [inputs] [calls]
#
# `inputs` is "all" or names from INPUTS joined by commas, and `calls` is a
# regular expression that picks from CALLS. Runs are short and of fixed length:
# this measures everything around the sampler. breast_cancer_data() is left out,
# since it downloads.
source("bench/common.R")
options(mc.cores = 1, width = 120)

# Each is a change to the defaults of make_input(). The calls in `skip` would
# spend long in other packages' code.
INPUTS <- list(
  tiny = list(n = 50, p = 20, groups = 5, size = 5, draws = 100),
  usual = list(),
  narrow = list(p = 2000, groups = 500),
  rows = list(n = 5000, skip = "simulate_grouped"),
  tall = list(n = 1e5, p = 20, groups = 5, size = 5, draws = 50, skip = "loo"),
  wide = list(p = 50000, groups = 20000),
  trees = list(trees = 200),
  overlap = list(size = 400),
  genotype = list(genotype = TRUE)
)

# Groups have log-normal sizes with mean `size`, and 5% of members are absent.
make_input <- function(n = 500, p = 20000, groups = 5000, size = 50,
                       trees = 20, draws = 1000, genotype = FALSE) {
  data <- friedman(n, p)
  x <- data$x
  if (genotype) x <- (x > 0.5) + (x > 0.9)
  genes <- c(colnames(x), paste0("absent", seq_len(p %/% 20)))
  sizes <- pmin(ceiling(size * rlnorm(groups, -0.5)), p %/% 2)
  sets <- lapply(sizes, function(size) {
    genes[sample.int(length(genes), size, useHash = TRUE)]
  })
  sets[[1]] <- genes[1:5]
  names(sets) <- paste0("PATHWAY_", seq_along(sets))
  gmt <- tempfile(fileext = ".gmt")
  members <- vapply(sets, paste, "", collapse = "\t")
  writeLines(paste(names(sets), "", members, sep = "\t"), gmt)
  fit_to <- function(..., fitter = ogbart, warmup = 0, kept = 1) {
    fitter(
      ...,
      prior = ogbart_prior(trees), warmup = warmup, draws = kept, seed = 1
    )
  }
  run <- function(y) fit_to(x, y, sets, warmup = draws / 5, kept = draws)
  y <- data$y
  input <- list2env(list(
    x = x, y = y, sets = sets, gmt = gmt, fit_to = fit_to, run = run,
    row = x[1, , drop = FALSE]
  ))
  # Made on first use, so that a choice of calls pays only for what it needs.
  delayedAssign("frame", data.frame(y, x), assign.env = input)
  delayedAssign("fit", run(y), assign.env = input)
  delayedAssign("probit", run(y > median(y)), assign.env = input)
  delayedAssign(
    "survival", run(survival::Surv(exp(y / 5), seq_len(n) %% 3 > 0)),
    assign.env = input
  )
  # The methods for a cross-validation never see X, so five columns will do.
  delayedAssign(
    "cv", fit_to(x[, 1:5], y, fitter = cv_ogbart, kept = 2),
    assign.env = input
  )
  input
}

draw <- function(...) ggplot2::ggplotGrob(plot(...))
printed <- function(x) capture.output(print(x))

CALLS <- alist(
  # With one sweep a chain, a fit is all checking, preparing and ranking.
  "ogbart, input only" = fit_to(x, y, sets),
  "ogbart, formula" = fit_to(y ~ ., frame, sets),
  "ogbart, with draws" = run(y),
  "extend, one draw" = extend(fit, 1),
  "cv_ogbart, input only" = fit_to(x, y, sets, fitter = cv_ogbart),
  "cv summary" = printed(summary(cv)),
  read_gmt = read_gmt(gmt),
  group_audit = printed(group_audit(fit)),
  print = printed(fit),
  summary = printed(summary(fit)),
  inclusion = inclusion(fit),
  "inclusion, group" = inclusion(fit, "group"),
  joint_inclusion = joint_inclusion(fit, c("x1", "x2")),
  "selected, fdr" = selected(fit, "group", "fdr"),
  "selected, 1 refit" = selected(fit, rate = 0.5, permutations = 1),
  attribution = attribution(fit),
  interactions = interactions(fit),
  effect_sizes = effect_sizes(fit),
  "effect_sizes, group" = effect_sizes(fit, "group"),
  "shapley, one row" = shapley(fit, row, interval = 0.95),
  "shapley, group" = shapley(fit, x, "group"),
  split_probabilities = split_probabilities(fit),
  "split_probabilities, 10" = split_probabilities(fit, 10),
  partial_dependence = partial_dependence(fit, "x1"),
  "predict, one row" = predict(fit, row),
  "predict, one vector" = predict(fit, drop(row)),
  "predict, matrix" = predict(fit, x),
  "predict, data frame" = predict(fit, frame),
  "predict, credible" = predict(fit, interval = "credible"),
  "predict, prediction" = predict(fit, interval = "prediction"),
  "predict, draws" = predict(fit, type = "draws"),
  "predict, class" = predict(probit, type = "class"),
  "predict, median time" = predict(survival),
  "predict, 5 times" = predict(survival, type = "survival", times = 1:5 * 10),
  fitted = fitted(fit),
  residuals = residuals(fit),
  "sigma, nobs, coef" = c(sigma(fit), nobs(fit), coef(fit)),
  tidy = tidy(fit),
  glance = glance(fit),
  augment = augment(fit),
  as_draws_df = posterior::as_draws_df(fit),
  pointwise_log_likelihood = pointwise_log_likelihood(fit),
  loo = suppressWarnings(loo::loo(fit)),
  "plot inclusion" = draw(fit),
  "plot inclusion, group" = draw(fit, level = "group"),
  "plot attribution" = draw(fit, "attribution"),
  "plot interactions" = draw(fit, "interactions"),
  "plot trace" = draw(fit, "trace"),
  "plot chains" = draw(fit, "chains"),
  "plot fit" = draw(fit, "fit"),
  "plot fit, probit" = draw(probit, "fit"),
  "plot fit, survival" = draw(survival, "fit"),
  "plot dependence" = draw(partial_dependence(fit, "x1")),
  "plot dependence, pair" = draw(partial_dependence(fit, 1:2)),
  "plot cv" = draw(cv),
  ogbart_prior = printed(ogbart_prior(alpha = exp_prior(1))),
  prior_size = prior_size(sets, seed = 1),
  prior_correlation = prior_correlation(sets, among = sets[[1]]),
  "rogdirichlet, 10" = rogdirichlet(10, sets, seed = 1),
  simulate_grouped = simulate_grouped(nrow(x), ncol(x), n_test = 0, seed = 1)
)

# Collecting garbage first, as timed() does, would take longer than most calls.
# A quick call is run again instead, in case a collection fell in the first run.
seconds <- function(call, input) {
  suppressMessages(mget(intersect(all.vars(call), names(input)), input))
  once <- function() {
    time <- system.time(suppressMessages(eval(call, input)), gcFirst = FALSE)
    time[["user.self"]] + time[["sys.self"]]
  }
  first <- once()
  if (first > 0.5) first else min(first, once())
}

megabytes <- function(x) as.numeric(object.size(x)) / 1e6

measure <- function(settings, calls) {
  input <- do.call(make_input, settings[names(settings) != "skip"])
  times <- vapply(names(calls), function(name) {
    if (name %in% settings$skip) NA else seconds(calls[[name]], input)
  }, 0)
  fit <- suppressMessages(input$fit)
  c(times, "fit beyond X (MB)" = megabytes(fit) - megabytes(fit$data$x))
}

chosen <- strsplit(argument(1, "all"), ",")[[1]]
if (identical(chosen, "all")) chosen <- names(INPUTS)
stopifnot(chosen %in% names(INPUTS))
calls <- CALLS[grep(argument(2, "."), names(CALLS))]

pdf(NULL)
# The first use of a call loads packages and compiles code.
invisible(measure(INPUTS$tiny, calls))
results <- do.call(cbind, lapply(INPUTS[chosen], measure, calls))
show(
  "CPU seconds",
  data.frame(call = format(rownames(results)), round(results, 3))
)
