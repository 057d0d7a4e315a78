printed <- function(x) paste(utils::capture.output(print(x)), collapse = "\n")
flowed <- function(x) gsub("\\s+", " ", printed(x))

for (family in all_families) {
  test_that(paste("the summary agrees with the tables:", family), {
    fit <- small_fit(family)
    overview <- summary(fit, top = 3)
    expected <- as.data.frame(inclusion(fit))[1:3, ]
    expect_equal(overview$variables[names(expected)], expected)

    expect_setequal(overview$groups$name, c("signal", "overlap", "noise"))
    expect_equal(
      overview$groups$probability[overview$groups$name == "signal"],
      joint_inclusion(fit, c("signal", "twin"), "group")
    )
    expect_equal("sigma" %in% overview$parameters$name, family != "probit")
    expect_match(printed(overview), "signal (+1 identical)", fixed = TRUE)
    expect_match(printed(fit), "80 rows, 12 variables, 4 groups (2 variables",
      fixed = TRUE
    )
    expect_output(expect_invisible(print(fit)))
  })
}

test_that("print names the event and counts the censored", {
  ill <- sum(small_data("probit")$y == "ill")
  expect_match(
    printed(small_fit("probit")),
    paste0("Event: \"ill\" (", ill, " rows), against \"healthy\""),
    fixed = TRUE
  )
  censored <- sum(small_data("survival")$y[, "status"] == 0)
  expect_match(printed(small_fit("survival")), paste(censored, "censored"))
})

test_that("coefficients are shown, and fixed parameters are not", {
  overview <- summary(awkward_fit())
  expect_equal(overview$coefficients$name, "alpha")
  expect_equal(overview$coefficients$mean, 5, tolerance = 0.1)
  expect_false("psi" %in% overview$parameters$name)
  expect_match(printed(overview), "Covariates: effects on the response")
})

test_that("names are printed whole and as typed", {
  skip_if_not(l10n_info()$`UTF-8`)
  text <- printed(summary(awkward_fit(), top = 12))
  for (name in c(awkward_names, names(awkward_fit()$data$groups))) {
    expect_match(text, name, fixed = TRUE)
  }
})

test_that("a run that is too short says so and points to extend()", {
  with_run <- function(converged, target) {
    overview <- summary(small_fit())
    overview$run[c("converged", "target")] <- list(converged, target)
    flowed(overview)
  }
  expect_match(with_run(FALSE, 0.02), "DID NOT CONVERGE.*extend\\(\\)")
  expect_match(with_run(NA, 1e-6), "TOO SHORT.*extend\\(\\)")
  expect_false(grepl("extend|converged", with_run(NA, 0.9)))
  expect_match(with_run(TRUE, 0.9), "probabilities converged")
})

test_that("the worst error covers rows that are not listed", {
  fit <- small_fit()
  expect_equal(
    summary(fit, top = 1)$worst_mcse,
    max(inclusion(fit)$mcse, inclusion(fit, "group")$set_mcse)
  )
})

test_that("a fit of one draw and no groups prints", {
  data <- small_data()
  fit <- quick_fit(data$x, data$y, draws = 1, chains = 1)
  expect_null(summary(fit)$groups)
  expect_match(flowed(summary(fit)), "no groups.*TOO SHORT")
})

test_that("misspelt arguments are errors", {
  expect_error(summary(small_fit(), tops = 3), "tops")
  expect_error(summary(small_fit(), top = 0), class = "ogbart_error_input")
})

test_that("the summary gives each move's acceptance rate", {
  moves <- summary(small_fit())$moves
  expect_gt(moves["change", "proposed"], 100)
  expect_equal(moves[, "rate"], moves[, "accepted"] / moves[, "proposed"])
  expect_equal(nrow(summary(saved_fit("gaussian")$fit)$moves), 0)
})

test_that("random intercepts are summarised, and held out whole", {
  data <- small_data()
  withr::local_seed(1)
  table <- data.frame(data$x, patient = rep(1:20, 4))
  table$y <- data$y + 2 * c(scale(rnorm(20)))[table$patient]
  fit <- quick_fit(y ~ . + (1 | patient), table)
  overview <- summary(fit)
  expect_equal(overview$intercepts$name, "sd[patient]")
  expect_equal(overview$intercepts$mean, 2, tolerance = 0.2)
  expect_output(print(overview), "Random intercepts.*sd.patient")

  cv <- suppressMessages(cross_validate_fit(fit, 4, NULL, NULL))
  expect_equal(cv$folds[, 1], rep(cv$folds[1:20, 1], 4))
  # A new patient's own effect is part of the predictive spread.
  expect_equal(
    mean(cv$predictions$log_density), dnorm(2, sd = 2, log = TRUE),
    tolerance = 0.15
  )
})
