subtypes <- c("basal", "her2", "luminal")

# g1 marks "basal" and g2 marks "her2".
multiclass_data <- function() {
  withr::local_seed(1)
  n <- 120
  x <- matrix(runif(n * 8), n, dimnames = list(NULL, paste0("g", 1:8)))
  age <- rnorm(n)
  links <- cbind(8 * (x[, 1:2] - 0.6), age) + rnorm(3 * n)
  list(
    x = x, y = factor(subtypes[max.col(links)]), covariates = cbind(age),
    weights = replace(rep(1, n), 1:3, 2)
  )
}

multiclass_fit <- function(data) {
  ogbart(
    data$x, data$y,
    covariates = data$covariates, weights = data$weights,
    chains = 2, warmup = 500, draws = 100, thin = 30, threads = 1, seed = 1
  )
}

data <- multiclass_data()
fit <- multiclass_fit(data)

test_that("three or more labels in no order are multiclass", {
  family <- function(y, ...) prepare_data(data$x, y, ...)$response$family
  expect_equal(family(data$y), "multiclass")
  expect_equal(family(as.character(data$y)), "multiclass")
  expect_equal(family(ordered(data$y), family = "multiclass"), "multiclass")
  expect_input_error(family(paste0("s", 1:120)), "too many classes")
  expect_input_error(family(sub("her2", "", data$y)), "blank")
  expect_input_error(quick_fit(data$x, data$y, offset = 1), "offset")
})

test_that("probabilities are those of the largest noisy link", {
  chances <- predict(fit)
  expect_equal(colnames(chances), subtypes)
  expect_equal(rowSums(chances), rep(1, 120))
  expect_equal(colMeans(predict(fit, type = "draws")), chances)
  drawn <- posterior_predict.ogbart(fit, seed = 1)
  shares <- t(apply(drawn, 2, tabulate, 3)) / n_draws(fit)
  expect_lt(mean(abs(shares - chances)), 0.03)

  classes <- predict(fit, type = "class")
  expect_identical(levels(classes), subtypes)
  expect_gt(mean(classes == data$y), 0.75)
  expect_equal(residuals(fit), 1 - chances[cbind(1:120, data$y)])
  bands <- predict(fit, type = "link", interval = "credible")
  expect_equal(dimnames(bands)[-1], list(subtypes, interval_columns))
  expect_equal(bands[, , "fit"], predict(fit, type = "link"), tolerance = 1e-4)
})

test_that("one new row, or none, keeps the shape", {
  for (rows in list(3, integer())) {
    for (type in c("response", "link")) {
      values <- predict(
        fit, data$x[rows, , drop = FALSE], type,
        covariates = data$covariates[rows, , drop = FALSE]
      )
      expect_equal(
        values, predict(fit, type = type)[rows, , drop = FALSE],
        tolerance = 1e-4
      )
    }
  }
})

test_that("the likelihood is the sampler's", {
  expect_equal(
    rowSums(pointwise_log_likelihood(fit)), fit$parameters[, "log_likelihood"],
    tolerance = 1e-3
  )
})

test_that("the order of the levels does not matter", {
  data$y <- factor(data$y, rev(subtypes))
  reversed <- multiclass_fit(data)
  expect_lt(mean(abs(predict(reversed)[, subtypes] - predict(fit))), 0.03)
})

test_that("results say which class a gene or covariate marks", {
  table <- inclusion(fit)
  expect_equal(
    as.character(table$class[match(c("g1", "g2"), table$name)]), subtypes[1:2]
  )
  expect_equal(names(which.max(coef(fit))), "age[luminal]")
  curve <- partial_dependence(fit, "g1", values = c(0.1, 0.9))
  expect_gt(diff(curve$fit[curve$.class == "basal"]), 0.5)
  expect_equal(c(tapply(curve$fit, curve$g1, sum)), c(`0.1` = 1, `0.9` = 1))
  curve <- partial_dependence(fit, "g2", type = "link")
  expect_equal(nlevels(ggplot2::layer_data(plot(curve))$PANEL), 3)
  expect_output(print(summary(fit)), '"basal" .*age.luminal')
  expect_named(augment(fit), c("y", paste0(".fitted_", subtypes), ".resid"))
  expect_length(posterior::as_draws_rvars(fit)$coefficient, 3)
  expect_equal(n_draws(extend(fit, 5, threads = 1)), 210)
})

test_that("cross-validation scores the classes against a baseline", {
  cv <- cv_ogbart(
    data$x, data$y,
    baseline = TRUE, folds = 3, chains = 1, warmup = 100, draws = 50,
    threads = 1, seed = 1
  )
  held_out <- cv$predictions
  expect_equal(
    log(held_out$prediction[cbind(1:240, held_out$y)]), held_out$log_density,
    tolerance = 1e-3
  )
  expect_equal(sign(cv$differences$difference), c(-1, 1, -1))
  bins <- ggplot2::layer_data(plot(cv, "calibration"), 2)
  expect_equal(nlevels(bins$PANEL), 3)
})

test_that("credible sets and groups say which class they mark", {
  marks <- c(g1 = "basal", g2 = "her2")
  sets <- credible_sets(fit)
  expect_mapequal(setNames(sets$class, unlist(sets$members)), marks)
  expect_output(print(sets), "g2 (marks her2)", fixed = TRUE)
  expect_true("g1 (marks basal)" %in% plot(sets)$data$text)
  groups <- inclusion(fit, "group")
  expect_equal(groups$class[groups$name == "g2"], "her2")
})

test_that("explanations are of each class's link less the mean link", {
  link <- predict(fit, type = "link")
  expect_equal(rowSums(link), numeric(120), ignore_attr = TRUE)
  values <- shapley(fit, interval = 0.9)
  expect_equal(dimnames(values)[[3]], subtypes)
  expect_equal(
    t(apply(values, c(3, 1), sum) + attr(values, "baseline")), link,
    tolerance = 1e-5
  )
  highest <- which.max(data$x[, "g1"])
  expect_gt(attr(values, "lower")[highest, "g1", "basal"], 0)
  bars <- plot(values, row = highest)$data
  totals <- c(tapply(bars$value, bars$class, sum))
  expect_equal(totals, colSums(values[highest, , ]))
  expect_equal(nlevels(ggplot2::layer_data(plot(values), 2)$PANEL), 3)

  effects <- effect_sizes(fit)
  for (marker in list(c("g1", "basal"), c("g2", "her2"))) {
    own <- effects[effects$name == marker[1], ]
    expect_equal(own$class[which.max(own$effect)], marker[2])
    expect_equal(sum(own$effect), 0, tolerance = 1e-5)
  }
  leading <- summary(fit)$variables
  expect_equal(leading$direction[leading$name == "g1"], "basal up")
  expect_lt(interactions(fit)$strength[1], 0.02)
})
