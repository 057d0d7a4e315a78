test_that("a Gaussian fit is plotted against the observations", {
  fit <- study_fit("gaussian")
  points <- ggplot2::layer_data(plot_fit(fit), 2)
  expect_equal(points$x, unname(fitted(fit)))
  expect_equal(points$y, small_data()$y)
})

test_that("calibration bins count weights and have Wilson intervals", {
  bins <- calibration_bins(c(0.1, 0.2, 0.7, 0.9), c(0, 1, 1, 1), c(9, 1, 5, 5))
  expect_equal(bins$fitted, c(0.11, 0.8))
  expect_equal(bins$observed, c(0.1, 1))
  wilson <- prop.test(1, 10, correct = FALSE)$conf.int
  expect_equal(c(bins$lower[1], bins$upper[1]), as.vector(wilson))
  points <- ggplot2::layer_data(plot_fit(study_fit("probit")), 2)
  expect_gt(cor(points$x, points$y), 0.9)
})

test_that("fitted survival curves follow the Kaplan-Meier curves", {
  plot <- plot_fit(study_fit("survival"))
  expect_length(unique(ggplot2::layer_data(plot, 2)$group), 3)
  for (third in split(plot$data, plot$data$third)) {
    curves <- split(third, third$curve)
    steps <- curves[["Kaplan-Meier"]]
    fitted <- approx(curves$Fitted$time, curves$Fitted$survival, steps$time)$y
    expect_lt(mean(abs(fitted - steps$survival)), 0.1)
  }
})
