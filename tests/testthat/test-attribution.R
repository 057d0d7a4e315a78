for (family in all_families) {
  test_that(paste("attribution equals a recount of the trees:", family), {
    fit <- small_fit(family)
    branches <- branch_table(fit)
    variable <- fit$data$variables$name[branches$variable]
    group <- names(fit$data$groups)[branches$group]
    table <- attribution(fit)
    for (row in seq_len(nrow(table))) {
      on_variable <- variable == table$variable[row]
      credited <- on_variable & group == table$group[row]
      expect_equal(table$share[row], sum(credited) / sum(on_variable))
      expect_equal(table$probability[row], share_of_draws(fit, credited))
    }
    expect_equal(sum(table$splits), mean(fit$parameters[, "branches"]))
    ranking <- inclusion(fit)
    expect_equal(unique(table$variable), ranking$name[ranking$splits > 0])
  })
}

test_that("the default prior shares a variable evenly among its groups", {
  table <- attribution(small_fit())
  shared <- table[table$variable == "g2", ]
  expect_setequal(shared$group, c("signal", "overlap", "twin"))
  expect_equal(shared$prior_share, rep(1 / 3, 3))
})

test_that("variables that were never split on have no rows", {
  expect_false("g9" %in% attribution(awkward_fit())$variable)
})
