# Fits that tools/make-fixtures.R saved must open in every later version.

for (file in list.files(test_path("fixtures"), "^format-.*rds$")) {
  saved <- readRDS(test_path("fixtures", file))

  test_that(paste(file, "gives what it gave then"), {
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
    expect_output(print(summary(fit)), saved$expected$variables$name[1])
  })

  test_that(paste(file, "extends"), {
    fit <- saved$fit
    longer <- extend(fit, 10, threads = 1)
    expect_identical(
      take_draws(longer, c(1:10, 21:30))$forests, fit$forests
    )
    added <- take_draws(longer, c(11:20, 31:40))
    added$run <- fit$run
    links <- lapply(list(added, fit), predict, type = "link")
    expect_gt(cor(c(links[[1L]]), c(links[[2L]])), 0.8)
  })
}
