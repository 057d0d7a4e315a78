# small_data() with everything that a real study adds: a covariate, an offset,
# weights, missing values and a factor. Returns the arguments of ogbart().
study_data <- function(family) {
  data <- small_data(family)
  withr::local_seed(2)
  n <- nrow(data$x)
  x <- as.data.frame(data$x)
  x$g2[seq(5, n, by = 10)] <- NA
  x$site <- factor(rep_len(c("north", "east", "south"), n))
  rownames(x) <- paste0("s", seq_len(n))
  list(
    x = x, y = data$y, groups = data$groups,
    covariates = data.frame(age = runif(n, 40, 80)),
    offset = rnorm(n, sd = 0.2), weights = rep_len(c(1, 2, 1, 4), n)
  )
}

# The paper's model has normal noise, and covariates that are exactly linear.
study_fit <- local({
  fits <- list()
  function(family, preset = "default") {
    key <- paste(family, preset)
    if (is.null(fits[[key]])) {
      prior <- list(prior = ogbart_prior(preset = preset))
      fits[[key]] <<- do.call(quick_fit, c(study_data(family), prior))
    }
    fits[[key]]
  }
})

# predict() for some rows of study_data(), passed as new data.
predict_study <- function(family, rows, ..., data = study_data(family),
                          preset = "default") {
  predict(
    study_fit(family, preset), data$x[rows, ], ...,
    covariates = data$covariates[rows, , drop = FALSE],
    offset = data$offset[rows], weights = data$weights[rows]
  )
}

expect_input_error <- function(object, regexp) {
  testthat::expect_error(object, regexp, class = "ogbart_error")
}
