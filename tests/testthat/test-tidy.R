for (family in all_families) {
  test_that(paste("tidy() and glance() describe the fit:", family), {
    fit <- small_fit(family)
    for (level in c("variable", "group")) {
      table <- tidy(fit, level)
      expect_identical(class(table), "data.frame")
      expect_equal(table$term, inclusion(fit, level)$name)
      expect_equal(table$estimate, inclusion(fit, level)$probability)
    }
    row <- glance(fit)
    expect_equal(
      row[c("family", "nobs", "variables", "groups", "chains", "draws")],
      data.frame(
        family,
        nobs = 80, variables = 12, groups = 4, chains = 2, draws = 150
      )
    )
    expect_equal(is.na(row$sigma), family == "probit")
    expect_equal(row$max_rhat, max(tidy(fit, "parameter")$rhat))
  })
}

test_that("tidy parameters agree with the posterior package", {
  fit <- awkward_fit()
  table <- tidy(fit, "parameter")
  expected <- posterior::summarise_draws(posterior::as_draws(fit))
  expected <- expected[expected$variable != "psi", ]
  expect_equal(table$term, expected$variable)
  expect_equal(table$estimate, as.numeric(expected$mean))
  expect_equal(table$std.error, as.numeric(expected$sd))
  expect_equal(table$rhat, as.numeric(expected$rhat))
  expect_equal(table$ess, as.numeric(expected$ess_bulk))
  expect_equal(
    table$conf.high[table$term == "sigma"],
    unname(quantile(fit$parameters[, "sigma"], 0.975))
  )
  expect_error(tidy(fit, levl = "group"), "levl")
})

test_that("tidy() takes broom's arguments for intervals", {
  fit <- small_fit()
  half <- tidy(fit, "parameter", conf.int = TRUE, conf.level = 0.5)
  expect_equal(
    unlist(half[half$term == "sigma", c("conf.low", "conf.high")]),
    quantile(fit$parameters[, "sigma"], c(0.25, 0.75)),
    ignore_attr = TRUE
  )
  expect_false("conf.low" %in% names(tidy(fit, "parameter", conf.int = FALSE)))
  expect_identical(tidy(fit, conf.int = TRUE), tidy(fit))
  expect_input_error(tidy(fit, conf.level = 95), "conf.level")
})
