expect_draws <- function(plot) {
  testthat::expect_s3_class(plot, "ggplot")
  withr::local_pdf(NULL)
  testthat::expect_silent(print(plot))
}

for (family in all_families) {
  test_that(paste("every type of plot draws:", family), {
    fit <- small_fit(family)
    for (type in c("attribution", "trace", "fit")) {
      expect_draws(plot(fit, type))
    }
    for (type in c("inclusion", "interactions", "chains")) {
      expect_draws(plot(fit, type))
      expect_draws(plot(fit, type, level = "group", singletons = TRUE))
    }
  })
}

test_that("the inclusion plot shows the top rows, the first at the top", {
  fit <- small_fit()
  shown <- plot(fit, top = 4)$data
  expect_equal(rev(levels(shown$label)), inclusion(fit)$name[1:4])
  expect_equal(shown$prior, inclusion(fit)$prior[1:4])
})

test_that("group plots join identical groups and leave out singletons", {
  fit <- small_fit("probit")
  labels <- c("signal (+1 identical)", "overlap", "noise")
  shown <- plot(fit, level = "group")$data
  expect_setequal(levels(shown$label), labels)
  expect_equal(
    shown$probability[shown$label == labels[1]],
    joint_inclusion(fit, c("signal", "twin"), "group")
  )
  chains <- plot(fit, "chains", level = "group")$data
  expect_setequal(levels(chains$label), labels)
  expect_equal(nrow(plot(fit, level = "group", singletons = TRUE)$data), 5)

  tiles <- plot(fit, "attribution")$data
  expect_setequal(levels(tiles$row), labels)
  expect_equal(tiles$share[tiles$variable == "g1"], 1)
  expect_equal(sum(tiles$share[tiles$variable == "g2"]), 1)
})

test_that("the attribution plot pools the groups that it has no row for", {
  table <- attribution(small_fit())
  tiles <- plot(table[table$variable == "g2", ], top = 1)$data
  expect_equal(levels(tiles$row)[1], "(other groups)")
  expect_equal(sum(tiles$share), 1)
})

test_that("the axis stops short of 1 only for small probabilities", {
  table <- inclusion(small_fit())[1, ]
  axis_for <- function(probability) {
    table[c("probability", "mcse", "prior")] <- list(probability, 0.01, 0.01)
    ggplot2::layer_scales(plot(table))$x$get_limits()
  }
  expect_equal(axis_for(0.025), c(0, 0.05))
  expect_equal(axis_for(0.6), c(0, 1))
})

test_that("the chain plots show each chain's own draws", {
  fit <- small_fit()
  branches <- branch_table(fit)
  shown <- plot(fit, "chains")$data
  expect_equal(
    shown$probability[shown$label == "g7" & shown$chain == 2],
    2 * share_of_draws(fit, branches$variable == 7 & branches$draw > 150)
  )
  paths <- plot(fit, "trace")$data
  expect_equal(
    paths$value[paths$parameter == "sigma" & paths$chain == 2],
    fit$parameters[151:300, "sigma"]
  )
})

test_that("a subset of a table plots, if it keeps its columns", {
  table <- inclusion(small_fit(), "group")
  shown <- plot(subset(table, name == "noise"))$data
  expect_equal(as.character(shown$label), "noise")
  expect_error(plot(table[c("name", "probability")]), "mcse")
})

test_that("plots keep short names as typed and shorten long ones", {
  fit <- awkward_fit()
  expect_true(all(awkward_names %in% plot(fit)$data$label))
  for (type in c("inclusion", "interactions", "chains")) {
    labels <- levels(plot(fit, type, level = "group")$data$label)
    expect_lte(max(nchar(unlist(strsplit(labels, "\n")))), 46)
  }
})

test_that("short labels are narrow, and as distinct as their names", {
  stem <- strrep("PATHWAY_", 20)
  names <- c("a", paste0(stem, c(1, 2, 1)), strrep("\u57fa", 30))
  labels <- short_labels(names, 20)
  expect_equal(labels[1:2], c("a", "PATHWAY_PATHWAY_\n...PATHWAY_PATHWAY_1"))
  expect_equal(match(labels, labels), match(names, names))
  expect_lte(max(nchar(strsplit(labels[5], "\n")[[1]], "width")), 20)
  expect_equal(short_labels("one two three four", 14), "one two three\nfour")
})

test_that("bad requests are clear errors", {
  fit <- small_fit()
  expect_error(plot(fit, "traces"), "type", class = "ogbart_error_input")
  for (type in c("inclusion", "attribution", "trace", "chains", "fit")) {
    expect_error(plot(fit, type, colour = "red"), "colour")
  }
  data <- small_data()
  ungrouped <- quick_fit(data$x, data$y, draws = 10)
  expect_error(plot(ungrouped, level = "group"), "no groups")
  expect_error(plot(ungrouped, "attribution"), "no groups")
})
