test_that("an effect is the rise of the conditional partial dependence", {
  fit <- study_fit("probit")
  table <- effect_sizes(fit)
  x <- study_data("probit")$x
  for (name in c("g1", "g2", table$name[5])) {
    row <- table[table$name == name, ]
    values <- if (name == "site") {
      strsplit(row$change, " to ")[[1]]
    } else {
      quantile(x[[name]], c(0.25, 0.75), type = 1, na.rm = TRUE)
    }
    curve <- partial_dependence(
      fit, name,
      values = values, type = "link", conditional = TRUE, rows = Inf
    )
    expect_equal(row$effect, diff(curve$fit), tolerance = 1e-3)
  }
  expected <- inclusion(fit)
  expect_equal(
    table$probability, expected$probability[match(table$name, expected$name)]
  )
})

test_that("planted effects of every kind get their sign and size", {
  withr::local_seed(1)
  n <- 200
  x <- data.frame(
    up = runif(n), down = runif(n), bowl = runif(n), rare = rbinom(n, 1, 0.1),
    site = factor(sample(c("a", "b", "c"), n, TRUE)), constant = 1,
    unseen = ifelse(runif(n) < 0.3, NA, 1)
  )
  y <- 4 * x$up - 4 * x$down + 3 * abs(rank(x$bowl) / n - 0.5) + 3 * x$rare -
    2 * (x$site == "b") + is.na(x$unseen) + rnorm(n, sd = 0.3)
  fit <- quick_fit(x, y, warmup = 1000)
  table <- effect_sizes(fit)
  rownames(table) <- table$name
  planted <- c(up = 2, down = -2, bowl = 0, rare = 3, site = -2, unseen = 1)
  expect_lt(max(abs(table[names(planted), "effect"] - planted)), 0.4)
  expect_equal(
    table[c("rare", "site", "unseen"), "change"],
    c("0 to 1", "a to b", "1 to missing")
  )
  expect_true(is.na(table["constant", "effect"]))
  expect_gt(table["bowl", "share"], 0.01)
  expect_equal(sum(table$share), 1, tolerance = 1e-5)

  leading <- summary(fit)$variables
  expect_equal(
    leading$direction[match(c("up", "down", "site"), leading$name)],
    c("up", "down", NA)
  )
  expect_true("unclear" %in% summary(small_fit())$variables$direction)
  expect_output(print(summary(fit)), "direction")
})

test_that("a group's effect is its share in the draws that include it", {
  fit <- as_one_chain(nested_fit(), 20)
  table <- effect_sizes(fit, "group")
  seen <- !is.na(table$effect)
  expect_gt(sum(seen), 1)
  expect_equal(table$effect[seen], table$share[seen], tolerance = 1e-3)

  table <- effect_sizes(small_fit(), "group")
  expect_equal(table$name[1], "signal")
  expect_false("twin" %in% table$name)
  expect_equal(sum(table$share), 1, tolerance = 1e-5)
})

test_that("the plot shows the leading rows", {
  plot <- plot(effect_sizes(small_fit()), top = 2)
  expect_equal(rev(levels(plot$data$label)), c("g1", "g2"))
  groups <- plot(effect_sizes(awkward_fit(), "group"))
  expect_false(any(groups$data$singleton))
  expect_no_warning(ggplot2::ggplot_build(groups))
})
