fit <- copies_fit()

for (family in all_families) {
  test_that(paste("each signal is found as finely as it can be:", family), {
    sets <- credible_sets(copies_fit(family))
    expect_equal(lapply(sets$members, sort), list("g1", c("g2", "g3", "g4")))
  })
}

test_that("the columns equal a recount", {
  sets <- credible_sets(fit)
  table <- inclusion(fit)
  for (row in 1:2) {
    members <- sets$members[[row]]
    expect_equal(sets$size[row], length(members))
    expect_equal(
      unlist(sets[row, c("probability", "mcse")]),
      joint_inclusion(fit, members, mcse = TRUE)
    )
    expect_equal(members, intersect(table$name, members))
    expect_equal(
      sets$member_probability[[row]], table$probability[table$name %in% members]
    )
  }
  likeness <- cor(fit$data$x[, 2:4], method = "spearman")
  expect_equal(sets$purity, c(1, min(likeness)))
})

test_that("every rate is kept, on average and by each set", {
  for (rate in c(0.01, 0.1, 0.3, 0.6)) {
    sets <- credible_sets(fit, rate = rate)
    doubt <- 1 - sets$probability
    expect_lte(mean(doubt), rate)
    expect_true(all(doubt <= pmin(rate * (1 + 1 / sets$size), 0.5)))
    expect_equal(anyDuplicated(unlist(sets$members)), 0)
    expect_gte(min(sets$purity), 0.5)
  }
})

test_that("groups that share a signal form a set, and singletons wait", {
  sets <- credible_sets(fit, "group")
  expect_equal(lapply(sets$members, sort), list(c("left", "right")))
  expect_gt(sets$purity, 0.9)
  sets <- credible_sets(fit, "group", singletons = TRUE)
  expect_equal(sets$members[[1]], "g1")
})

test_that("identical groups are one member, under all their names", {
  data <- small_data()
  groups <- list(one = 1:2, same = 1:2, other = 3:12)
  sets <- credible_sets(quick_fit(data$x, data$y, groups), "group")
  expect_equal(sets$members, list(c("one", "same")))
  expect_equal(sets$member_probability[[1]], rep(sets$probability, 2))
})

test_that("probes of a gene are one member, and keep their ids", {
  probed <- copies_fit(names = c("g1", "TK1", "TK1", "TK1"))
  sets <- credible_sets(probed)
  expect_setequal(sets$members, list("g1", "TK1"))
  expect_setequal(selected(probed), c("g1", "TK1"))

  table <- inclusion(probed)
  probes <- table[table$gene == "TK1", ]
  expect_setequal(probes$name, paste0("TK1 [", 1:3, "]"))
  expect_equal(sets$probes[[match("TK1", sets$members)]], probes$name)
  expect_equal(probes$gene_probability, rep(joint_inclusion(probed, "TK1"), 3))
  expect_equal(probes$gene_prior, rep(1 - prod(1 - probes$prior), 3))
})

test_that("noise gives a table of no rows, which prints and plots", {
  sets <- credible_sets(copies_fit(effect = 0))
  expect_equal(nrow(sets), 0)
  expect_named(sets, names(credible_sets(fit)))
  expect_output(print(sets), "Credible sets: none")
  expect_equal(plot(sets)$labels$title, "No credible set")
})

test_that("what the prior alone makes likely is no finding", {
  withr::local_seed(1)
  x <- matrix(runif(150), 50)
  prior <- ogbart_prior(alpha = Inf, preset = "paper")
  crowded <- quick_fit(x, rnorm(50), prior = prior)
  expect_gt(min(inclusion(crowded)$probability), 0.95)
  expect_equal(nrow(credible_sets(crowded)), 0)
})

test_that("a handful of draws prove nothing", {
  data <- small_data()
  brief <- quick_fit(data$x, data$y, draws = 2, chains = 1)
  expect_equal(inclusion(brief)$probability[1], 1)
  expect_equal(nrow(credible_sets(brief)), 0)
})

test_that("missing values and factors do not upset the purity", {
  data <- small_data()
  x <- data.frame(data$x, copy = data$x[, 1], kind = gl(4, 20))
  x[1:3, c("g1", "copy")] <- NA
  sets <- credible_sets(quick_fit(x, data$y, draws = 1000))
  expect_true(list(c("copy", "g1")) %in% lapply(sets$members, sort))
  expect_equal(sets$purity, rep(1, nrow(sets)))
})

test_that("sets print whole names, wrapped, and lead a fit's print", {
  sets <- credible_sets(fit)
  sets$members[[2]] <- c("50% {a}", strrep("long ", 12), "c", "d")
  lines <- utils::capture.output(print(sets, top = 3))
  expect_equal(
    trimws(substring(lines[4:6], 37)),
    c("50% {a},", paste0(strrep("long ", 12), ","), "c, 1 more")
  )
  expect_output(print(sets[c("size", "purity")]), "size +purity")

  expect_equal(summary(fit)$credible_sets, credible_sets(fit))
  expect_equal(summary(fit)$credible_group_sets, credible_sets(fit, "group"))
  for (shown in list(fit, summary(fit))) {
    expect_output(print(shown), "Credible sets of variables.*Most probable")
  }
})

test_that("the plot has a row for each set and each leading member", {
  sets <- credible_sets(fit)
  plot <- plot(fit, "credible_sets", top = 2)
  expect_equal(
    plot$data$text,
    c("g1", "Any of these 3 (1 not shown)", sets$members[[2]][1:2])
  )
  expect_equal(
    plot$data$probability,
    c(sets$probability, sets$member_probability[[2]][1:2])
  )
  withr::local_pdf(NULL)
  expect_silent(print(plot))
})

test_that("bad requests are clear errors", {
  refused <- function(code, words) {
    expect_error(code, words, class = "ogbart_error_input")
  }
  refused(credible_sets(fit, "gene"), "level")
  refused(credible_sets(fit, rate = 0), "rate")
  refused(plot(credible_sets(fit)["size"]), "members")
  data <- small_data()
  ungrouped <- quick_fit(data$x, data$y, draws = 10)
  refused(credible_sets(ungrouped, "group"), "no groups")
})
