d <- input_example()
groups_of <- function(groups, x = d$x, ...) {
  prepare_quietly(x, d$y, groups, ...)$groups
}

test_that("columns in no group stand alone, are pooled or are dropped", {
  data <- prepare_quietly(d$x, d$y, list(b = c(3, 2, 2), MYC = 1:2))
  expect_identical(data$groups, list(
    MYC = 1:2, b = 2:3, `MYC (ungrouped)` = 4L, `7083` = 5L, EGFR = 6L
  ))
  expect_identical(data$group_info$singleton, rep(c(FALSE, TRUE), 2:3))
  expect_identical(
    groups_of(list(2:3), ungrouped = "pool"),
    list(group1 = 2:3, `(ungrouped)` = c(1L, 4:6))
  )
  dropped <- prepare_quietly(d$x, d$y, list(c(6, 2)), ungrouped = "drop")
  expect_identical(dropped$x, d$x[, c(2, 6)])
  expect_identical(dropped$groups, list(group1 = 1:2))
  expect_identical(prepare_rows(dropped, d$x[, c(6, 2)])$x, dropped$x)
  expect_silent(plain <- prepare_data(d$x, d$y, ungrouped = "drop"))
  expect_identical(unname(plain$groups), as.list(1:6))
})

test_that("columns that share a name all join its groups", {
  x <- d$x
  colnames(x) <- c("A", "B", "A", "A [1]", NA, "")
  data <- prepare_quietly(x, d$y, list(g = "A", g = "B"))
  expect_identical(data$groups[1:2], list(`g [1]` = c(1L, 3L), `g [2]` = 2L))
  expect_identical(
    data$variables$name, c("A [1].1", "B", "A [2]", "A [1]", "V5", "V6")
  )
})

test_that("inexact names match only where one column fits", {
  x <- d$x
  colnames(x) <- c("Abc", "ABC", "HLA.DRA", "X7083", "NKX2-1", "P.Q")
  data <- prepare_quietly(x, d$y, list(
    exact = "ABC", spaced = " Abc\u00a0", csv = c("hla-dra", "7083", "NKX2.1"),
    unclear = c("abc", "P-Q", "P/Q", "NKX2/1")
  ))
  expect_identical(data$groups[1:3], list(spaced = 1L, exact = 2L, csv = 3:5))
  expect_identical(data$audit$ambiguous, c("abc", "P-Q", "P/Q"))
  expect_identical(data$audit$absent, "NKX2/1")
  expect_identical(data$audit$inexact$column, colnames(x)[c(1, 3:5)])
  both <- prepare_quietly(d$x, d$y, list(human = "MYC", viral = "myc"))
  expect_identical(both$audit$ambiguous, "myc")
})

test_that("no match at all shows both sides and the likely cause", {
  expect_refusal(groups_of(list(c("1", "22"))), '"22".*"TP53".*Entrez')
  expect_refusal(groups_of(list("TP53"), unname(d$x)), "no column names")
  expect_refusal(groups_of(list(TP53 = "path")), "`groups` transposed")
  x <- d$x
  rownames(x) <- paste0("gene", 1:12)
  expect_refusal(groups_of(list("gene2"), x), "X is transposed")
  expect_refusal(groups_of(list("{a} 5% `b`")), "\\{a\\} 5% `b`")
  expect_refusal(groups_of(list()), "no members")
})

test_that("bad positions and possible identifiers are errors", {
  for (position in c(0, -1, 1.5, 7, NA, Inf)) {
    expect_refusal(groups_of(list(g = c(1, position))), 'from 1 to 6.*"g"')
  }
  x <- d$x
  colnames(x) <- c(2, 9, 10, 12, 13, 14)
  expect_refusal(groups_of(list(1:2), x), "positions or identifiers")
  expect_refusal(groups_of(list(1:2), data.frame(x)), "or identifiers")
  expect_identical(groups_of(list(g = c("9", "2")), x)$g, 1:2)
  expect_identical(groups_of(rep(1:2, 3), x)$`2`, c(2L, 4L, 6L))
  made_up <- data.frame(age = 1:12, unname(d$x))
  expect_identical(groups_of(list(g = 1:2), made_up)$g, 1:2)
})

test_that("labels give disjoint groups, and 0 a covariate", {
  labels <- c(0, 7, 7, NA, 3, 3)
  for (form in list(labels, factor(labels), as.character(labels))) {
    data <- prepare_quietly(d$x, d$y, form)
    expect_identical(data$groups, list(`7` = 1:2, `3` = 4:5, MYC = 3L))
    expect_identical(data$covariates, d$x[, 1, drop = FALSE])
  }
  expect_identical(prepare_rows(data, d$x[, 6:1]), training_rows(data))
  expect_identical(groups_of(c(MYC = "g", TP53 = "g"))$g, c(1L, 4L))
  expect_refusal(groups_of(1:5), "5 labels for 6 columns")
})

test_that("tables of the wrong shape are refused", {
  expect_refusal(groups_of(matrix(1, 6, 2)), "transposed")
  expect_refusal(groups_of(matrix(2, 2, 6)), "only 0 and 1")
  expect_refusal(groups_of(data.frame(a = "x", b = "y", c = 1)), "two columns")
  expect_refusal(groups_of(list(g = list("TP53"))), '"g" must hold')
})

test_that("msigdbr's table is matched by the identifiers that X uses", {
  table <- data.frame(
    gs_cat = "H", gs_name = "g", gene_symbol = c("TP53", "BAX"),
    entrez_gene = c(7157, 1e5)
  )
  expect_identical(groups_of(table)$g, c(1L, 3L))
  x <- d$x
  colnames(x) <- c("1", "100000", "3", "7157", "5", "6")
  expect_identical(groups_of(table, x)$g, c(2L, 4L))
})

test_that("the audit tells what happened to every group and column", {
  groups <- list(
    b = c("TP53", "BAX ", "{no}"), gone = "50%", a = c("BAX", "TP53", "MYC")
  )
  expect_message(
    data <- prepare_data(d$x, d$y, groups, covariates = "MYC"),
    "Matched 4 of 6 members in 3 groups",
    class = "ogbart_message_groups"
  )
  expect_identical(data$group_info$set, c(1L, 1L, 3:5))
  expect_identical(data$audit$groups, data.frame(
    name = names(groups), listed = c(3L, 1L, 3L), size = c(2L, 0L, 2L)
  ))
  expect_identical(capture.output(print(data$audit)), c(
    "Matched 4 of 6 members in 3 groups.",
    '- 1 member matched inexactly: "BAX " as "BAX"',
    '- 2 members absent: "{no}", "50%"',
    '- 1 group emptied: "gone"',
    '- 2 groups identical to another: "a", "b"',
    '- 3 columns in no group (kept singly): "HLA-DRA", "7083", "EGFR"',
    '- 1 column moved to the covariates: "MYC"'
  ))
  expect_output(print(prepare_data(d$x, d$y)$audit), "No groups were given")
})

test_that("integer identifiers are read as such where they must be", {
  x <- d$x
  colnames(x) <- c(2, 9, 100, 7157, 5, "100000")
  expected <- list(A = c(1L, 4L), B = c(2L, 6L))
  pairs <- data.frame(set = c("A", "A", "B", "B"), id = c(2, 7157, 9, 1e5))
  for (form in list(pairs, pairs[2:1], split(pairs$id, pairs$set))) {
    expect_identical(groups_of(form, x)[1:2], expected)
  }
  small <- data.frame(set = "A", id = c(2L, 5L))
  expect_refusal(groups_of(small, x), "positions or identifiers")
  names(small)[2] <- "ENTREZID"
  expect_identical(groups_of(small, x)$A, c(1L, 5L))
})

test_that("sets in columns are refused, but sets named after genes are not", {
  sets <- data.frame(up = c("TP53", "BAX", "MYC"), down = c("EGFR", "7083", ""))
  expect_refusal(groups_of(sets), "as.list")
  expect_identical(groups_of(as.list(sets))$down, 5:6)
  regulon <- data.frame(factor = "TP53", target = c("BAX", "MYC"))
  expect_identical(groups_of(regulon)$TP53, 3:4)
})

test_that("Ensembl ids match with or without versions", {
  ids <- sprintf("ENSG%011d", 1:6)
  versioned <- paste0(ids, ".", 11:16)
  x <- d$x
  for (columns in list(ids, versioned, paste0(ids, ".1"))) {
    colnames(x) <- columns
    expect_identical(groups_of(list(g = c(ids[2], versioned[3])), x)$g, 2:3)
  }
})

test_that("a CharacterList is a list", {
  skip_if_not_installed("IRanges")
  expect_identical(
    groups_of(IRanges::CharacterList(d$groups)), groups_of(d$groups)
  )
})

test_that("members may be a list column, and a group may be only NA", {
  nested <- data.frame(name = names(d$groups), value = I(unname(d$groups)))
  expect_identical(groups_of(nested), groups_of(d$groups))
  expect_identical(groups_of(c(d$groups, c = NA)), groups_of(d$groups))
  expect_refusal(groups_of(cbind(a = 0:1, b = rep(1, 6))), "transposed")
})
