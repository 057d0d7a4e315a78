test_that("branches pair with all their ancestors, but not with siblings", {
  branches <- data.frame(
    draw = c(1, 1, 1, 1, 1, 2), parent = c(NA, 1, 2, 1, 4, NA)
  )
  pairs <- nested_pairs(branches, item = c(5, 2, 7, 9, 9, 1))
  expect_equal(
    sort(paste(pairs$first, pairs$second)),
    c("2 5", "2 7", "5 7", "5 9", "5 9")
  )
})

# Follows each branch to its root, one at a time.
naive_interaction <- function(fit, label, first, second) {
  parent <- branch_table(fit)$parent
  nested <- vapply(seq_along(label), function(branch) {
    above <- NULL
    ancestor <- parent[branch]
    while (!is.na(ancestor)) {
      above <- c(above, label[ancestor])
      ancestor <- parent[ancestor]
    }
    label[branch] == first && second %in% above ||
      label[branch] == second && first %in% above
  }, NA)
  share_of_draws(fit, nested)
}

for (family in all_families) {
  test_that(paste("interactions equal a recount of the trees:", family), {
    fit <- small_fit(family)
    branches <- branch_table(fit)
    labels <- list(
      variable = fit$data$variables$name[branches$variable],
      group = sub("twin", "signal", names(fit$data$groups))[branches$group]
    )
    for (level in names(labels)) {
      table <- interactions(fit, level)
      expect_false(any(table$first == table$second))
      expect_false(is.unsorted(rev(table$strength)))
      for (row in c(1, nrow(table))) {
        expect_equal(table$probability[row], naive_interaction(
          fit, labels[[level]], table$first[row], table$second[row]
        ))
      }
    }
  })
}

test_that("a product term is found, and singleton pairs are flagged", {
  data <- small_data()
  withr::local_seed(2)
  y <- 20 * (data$x[, 1] - 0.5) * (data$x[, 12] - 0.5) + rnorm(80, sd = 0.2)
  fit <- quick_fit(data$x, y, data$groups, warmup = 2000)
  best <- interactions(fit)[1, ]
  expect_equal(c(best$first, best$second), c("g1", "g12"))
  expect_gt(best$probability, 0.95)
  expect_gt(best$strength, 0.8)
  best <- interactions(fit, "group")[1, ]
  expect_equal(c(best$first, best$second), c("signal", "g12"))
  expect_true(best$singleton)
})

test_that("one variable has no interactions", {
  data <- small_data()
  table <- interactions(quick_fit(data$x[, 1, drop = FALSE], data$y))
  expect_equal(dim(table), c(0, 6))
  expect_error(plot(table), "nothing to plot", class = "ogbart_error_input")
})

test_that("strength is what predictions at exchanged values give", {
  fit <- nested_fit()
  rows <- training_rows(fit$data)
  dependence <- function(variables) {
    values <- exchanged_links(fit, rows$x, variables)
    values - mean(values)
  }
  table <- interactions(fit)
  for (row in 1:3) {
    pair <- match(c(table$first[row], table$second[row]), colnames(rows$x))
    pure <- dependence(pair) - dependence(pair[1]) - dependence(pair[2])
    expect_equal(
      table$strength[row], var(pure) / var(link_mean(fit, rows)),
      tolerance = 1e-4
    )
  }
})

test_that("a curve in a gene is no interaction of the groups that share it", {
  data <- small_data()
  groups <- list(a = c("g1", "g2"), b = c("g1", "g3"))
  fit <- quick_fit(data$x[, 1:3], sin(9 * data$x[, 1]), groups)
  table <- interactions(fit, "group")
  expect_gt(table$probability, 0.2)
  expect_lt(table$strength, 0.001)
})
