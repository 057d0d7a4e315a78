# Fits that tools/make-fixtures.R saved must open in every later version.

for (family in all_families) {
  test_that(paste("a saved", family, "fit gives what it gave then"), {
    saved <- saved_fit(family)
    fit <- saved$fit
    columns <- c("name", "probability")
    now <- list(
      fitted = fitted(fit),
      predicted = predict(fit, saved$rows, interval = "credible", weights = 1),
      variables = inclusion(fit)[columns],
      groups = inclusion(fit, "group")[columns],
      coefficients = coef(fit)
    )
    # Single-precision kernels round differently on other processors.
    expect_equal(now, saved$expected, tolerance = 1e-4)
    expect_output(print(summary(fit)), "tissue")
  })

  test_that(paste("a saved", family, "fit extends"), {
    fit <- saved_fit(family)$fit
    longer <- extend(fit, 10, threads = 1)
    expect_identical(
      take_draws(longer, c(1:10, 21:30))$forests, fit$forests
    )
    added <- take_draws(longer, c(11:20, 31:40))
    added$run <- fit$run
    links <- lapply(list(added, fit), predict, type = "link")
    expect_gt(cor(links[[1L]], links[[2L]]), 0.8)
  })
}
