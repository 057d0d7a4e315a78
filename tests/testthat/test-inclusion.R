for (family in all_families) {
  test_that(paste("inclusion equals a recount of the trees:", family), {
    fit <- small_fit(family)
    branches <- branch_table(fit)
    labels <- list(
      variable = fit$data$variables$name, group = names(fit$data$groups)
    )
    for (level in names(labels)) {
      table <- inclusion(fit, level)
      expect_setequal(table$name, labels[[level]])
      expect_false(is.unsorted(rev(table$probability)))
      position <- match(table$name, labels[[level]])
      uses <- lapply(position, `==`, branches[[level]])
      expect_equal(
        table$probability, vapply(uses, share_of_draws, 0, fit = fit)
      )
      expect_equal(table$splits, vapply(uses, sum, 0) / 300)
      expect_equal(
        table$prior,
        unname(prior_inclusion(fit$membership, fit$prior, 12, level))[position]
      )
      expect_true(all(table$mcse >= 0))
    }
    expect_setequal(inclusion(fit)$name[1:2], c("g1", "g2"))
  })
}

test_that("diagnostics are posterior's, chain by chain", {
  fit <- small_fit()
  branches <- branch_table(fit)
  table <- inclusion(fit)
  row <- table[which.min(abs(table$probability - 0.4)), ]
  used <- branches$draw[paste0("g", branches$variable) == row$name]
  indicator <- matrix(as.numeric(1:300 %in% used), ncol = 2)
  expect_equal(row$rhat, posterior::rhat_basic(indicator))
  expect_equal(row$ess, posterior::ess_bulk(indicator))
})

test_that("only the leading rows are diagnosed", {
  withr::local_seed(1)
  x <- matrix(runif(30 * 80), 30)
  fit <- quick_fit(x, rnorm(30), prior = ogbart_prior(alpha = Inf))
  table <- inclusion(fit)
  expect_false(anyNA(table$ess[40:50]))
  expect_true(all(is.na(table$ess[51:80])))
})

test_that("singletons are flagged and identical groups get a joint figure", {
  fit <- small_fit()
  table <- inclusion(fit, "group")
  expect_setequal(table$name[table$singleton], c("g11", "g12"))

  twins <- table[table$set == "signal", ]
  expect_setequal(twins$name, c("signal", "twin"))
  expect_equal(twins$copies, c(2, 2))
  group <- names(fit$data$groups)[branch_table(fit)$group]
  either <- share_of_draws(fit, group %in% twins$name)
  expect_equal(twins$set_probability, c(either, either))
  expect_true(all(twins$set_prior > twins$prior))

  others <- table[table$copies == 1, ]
  expect_equal(others$set_probability, others$probability)
  expect_equal(others$set_prior, others$prior)
})

test_that("evidence is the log Bayes factor, except where that is noise", {
  expect_equal(evidence_of(c(0, 0.3, 1), c(0, 0.3, 1)), c(0, 0, 0))
  expect_equal(evidence_of(c(0.6, 0.4), 0.5), c(1, -1) * log(0.62 / 0.42))
  # A small group that rose, a tiny one met in a few draws, and a large one.
  evidence <- evidence_of(c(0.2, 0.01, 0.8), c(0.01, 0.0001, 0.9))
  expect_equal(order(-evidence), 1:3)
  table <- inclusion(small_fit(), "group")
  expect_equal(table$evidence, evidence_of(table$probability, table$prior))
})

test_that("summaries and plots rank groups by evidence, not by size", {
  withr::local_seed(1)
  x <- matrix(rnorm(60 * 100), 60)
  groups <- c(list(huge = 11:100), split(1:10, paste0("pair", 1:5)))
  x[, 2] <- x[, 1]
  fit <- quick_fit(
    x, x[, 1] + rnorm(60), groups,
    prior = ogbart_prior(preset = "paper"), draws = 1000
  )
  expect_equal(inclusion(fit, "group")$name[1], "huge")
  ranked <- summary(fit)$groups
  expect_setequal(ranked$name[1:2], c("pair1", "pair2"))
  expect_false(is.unsorted(-ranked$evidence))
  expect_equal(rev(levels(plot(fit, level = "group")$data$label)), ranked$name)
})

test_that("names are kept, and a constant column has probability 0", {
  table <- inclusion(awkward_fit())
  expect_true(all(awkward_names %in% table$name))
  expect_equal(anyDuplicated(table$name), 0)
  constant <- table[table$name == "g9", ]
  expect_equal(c(constant$probability, constant$prior), c(0, 0))
})

test_that("joint_inclusion() counts draws with any of the names", {
  fit <- small_fit("probit")
  branches <- branch_table(fit)
  expect_equal(
    joint_inclusion(fit, c("g7", "g11")),
    share_of_draws(fit, branches$variable %in% c(7, 11))
  )
  group <- names(fit$data$groups)[branches$group]
  expect_equal(
    joint_inclusion(fit, c("noise", "overlap"), "group"),
    share_of_draws(fit, group %in% c("noise", "overlap"))
  )
  table <- inclusion(fit)
  expect_equal(
    joint_inclusion(fit, "g7", mcse = TRUE),
    unlist(table[table$name == "g7", c("probability", "mcse")])
  )
})

test_that("joint_inclusion() takes a shared name, and unused variables", {
  fit <- awkward_fit()
  expect_equal(
    joint_inclusion(fit, "probe"),
    share_of_draws(fit, branch_table(fit)$variable %in% 5:6)
  )
  expect_equal(joint_inclusion(fit, "g9"), 0)
})

test_that("bad requests are clear errors", {
  fit <- small_fit()
  expect_error(inclusion(list()), class = "ogbart_error")
  expect_error(inclusion(fit, "gene"), "level", class = "ogbart_error_input")
  expect_error(joint_inclusion(fit, c("g1", "{x}%")), "{x}%", fixed = TRUE)
  expect_error(joint_inclusion(fit, "g1", "group"), "no group named")
  expect_error(joint_inclusion(fit, 1), class = "ogbart_error_input")
  expect_error(joint_inclusion(fit, character()), class = "ogbart_error_input")
})
