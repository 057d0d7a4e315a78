for (family in all_families) {
  test_that(paste("draws keep their chains in every format:", family), {
    fit <- small_fit(family)
    for (format in c("array", "df", "list", "matrix", "rvars")) {
      draws <- getExportedValue("posterior", paste0("as_draws_", format))(fit)
      expect_s3_class(draws, paste0("draws_", format))
      expect_equal(posterior::nchains(draws), 2)
      expect_equal(posterior::variables(draws), colnames(fit$parameters))
    }
    alpha <- posterior::extract_variable_matrix(
      posterior::as_draws(fit), "alpha"
    )
    expect_equal(unname(alpha[, 2]), fit$parameters[151:300, "alpha"])
  })
}

test_that("a covariate cannot clash with a parameter", {
  fit <- awkward_fit()
  draws <- posterior::as_draws_df(fit)
  expect_equal(draws$alpha, fit$parameters[, "alpha"])
  expect_equal(draws[["coefficient[alpha]"]], fit$coefficients[, 1])
  expect_error(posterior::as_draws(fit, variabel = "a"), "variabel")
})

test_that("a coefficient of any name is one element of an rvar", {
  data <- small_data()
  names <- c("cut(a, 2)(3,6]", "2020", "b[1]")
  covariates <- matrix(sin((1:240)^2), 80, dimnames = list(NULL, names))
  fit <- quick_fit(data$x, data$y, covariates = covariates, draws = 10)
  drawn <- posterior::as_draws_rvars(fit)$coefficient
  expect_equal(names(drawn), names)
  expect_equal(unname(posterior::draws_of(drawn)), unname(fit$coefficients))
})
