withr::local_seed(1)
genes <- paste0("g", 1:60)
cohort <- function(n) {
  levels <- rep(seq(4, 10, length.out = 60), each = n)
  matrix(rnorm(n * 60, levels, 0.4), n, dimnames = list(NULL, genes))
}
x <- cohort(80)
new <- cohort(40)
fit <- ogbart(
  x, 5 * x[, "g7"] + rnorm(80, sd = 0.3),
  chains = 1, warmup = 200, draws = 10, threads = 1, seed = 1
)

test_that("unused columns may be absent, and used ones are weighed", {
  unused <- with(inclusion(fit), name[probability == 0])
  expect_gt(length(unused), 5)
  expected <- predict(fit, replace(new, genes[col(new)] %in% unused, NA))
  fewer <- new[, setdiff(genes, unused), drop = FALSE]
  expect_identical(predict(fit, fewer), expected)
  expect_identical(predict(fit, as.data.frame(fewer)), expected)
  expect_refusal(predict(fit, new[, -7]), "% of its splits.*g7 .1.*refit.*NA")
  expect_refusal(predict(fit, data.frame(a = 1)), "lacks 60 columns")
})

test_that("a cohort on another scale stops, and its ranks bring it back", {
  moved <- list(
    "z-scored" = scale(x), unlogged = 2^x, shifted = x + 1,
    "centred or rescaled" = x / 100,
    squeezed = x + 0.9 * (colMeans(x)[col(x)] - x)
  )
  for (k in 1:4) {
    expect_refusal(predict(fit, moved[[k]]), paste("looks", names(moved)[k]))
  }
  for (other in moved) {
    expect_error(augment(fit, newdata = other), class = "ogbart_error_scale")
    expect_equal(predict(fit, other, rescale = "ranks"), predict(fit, x))
    expect_length(predict(fit, other, rescale = "none"), 80)
  }
  expect_refusal(predict(fit, new - 0.4), "looks shifted")
  expect_gt(cor(predict(fit, 2^new, rescale = "ranks"), new[, "g7"]), 0.9)
  expect_error(predict(fit, 2^new[1, ]), class = "ogbart_error_scale")
  expect_warning(predict(fit, rbind(new, 2^new[1, ])), "columns: 41")
  expect_refusal(predict(fit, new[1:9, ], rescale = "ranks"), "at least 10")
})

test_that("an unusual patient, a few shifted columns and a grid predict", {
  few <- new
  few[, 1:12] <- few[, 1:12] + 50
  grid <- t(replicate(30, colMeans(x)))
  grid[, "g7"] <- 1:30
  for (rows in list(new, new[1, ] + 1.5, few, grid, new[0, ], NA * new)) {
    expect_silent(predict(fit, rows))
  }
})

test_that("ranks leave missing values and genotypes as they are", {
  old <- cbind(1:20, rep(0:2, c(10, 8, 2)))
  other <- cbind(c(NA, 10:1 * 100), c(rep(2, 10), 1))
  expect_identical(
    rescale_by_ranks(old, other, 1:2), cbind(c(NA, 10:1 * 2 - 1), other[, 2])
  )
})
