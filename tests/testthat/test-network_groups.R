edges <- data.frame(from = c("B", "A", "A", "C"), to = c("A", "C", "D", "D"))
expected <- list(
  A = c("A", "B", "C", "D"), B = c("B", "A"), C = c("C", "A", "D"),
  D = c("D", "A", "C")
)

test_that("each gene is grouped with its neighbours, from any form", {
  adjacency <- matrix(0, 4, 4, dimnames = list(LETTERS[1:4], LETTERS[1:4]))
  adjacency[as.matrix(edges)] <- 0.5
  untidy <- rbind(edges, c("A", "B"), c("B", "B"), c(" C", "A"), c("A", NA))
  forms <- list(
    edges, as.matrix(edges), untidy, cbind(score = 1:4, edges),
    data.frame(a = factor(edges$from), b = factor(edges$to), score = 0.9),
    adjacency, adjacency + t(adjacency) > 0, as.data.frame(adjacency)
  )
  for (form in forms) expect_identical(network_groups(form), expected)

  for (package in c("Matrix", "igraph")) skip_if_not_installed(package)
  symmetric <- Matrix::Matrix(adjacency + t(adjacency), sparse = TRUE)
  expect_identical(network_groups(symmetric), expected)
  graph <- igraph::graph_from_data_frame(edges, vertices = LETTERS[1:5])
  expect_identical(network_groups(graph), c(expected, E = "E"))
  expect_identical(network_groups(igraph::make_ring(4))$`1`, c(1L, 2L, 4L))
})

test_that("numbers are positions or identifiers, as in any list of groups", {
  d <- input_example()
  by_position <- prepare_quietly(d$x, d$y, network_groups(cbind(1:2, 2:3)))
  expect_identical(by_position$groups$`2`, 1:3)
  colnames(d$x) <- c(7157, 1:4, "100000")
  by_id <- prepare_quietly(d$x, d$y, network_groups(cbind(7157, 1e5)))
  expect_identical(by_id$groups$`100000`, c(1L, 6L))
})

test_that("a hub expects no more splits than a leaf", {
  genes <- paste0("g", 1:30)
  groups <- network_groups(cbind(c(rep("g1", 20), genes[21:29]), genes[-1]))
  x <- matrix(1:90, 3, dimnames = list(NULL, genes))
  data <- prepare_quietly(x, 1:3, groups)
  prior <- membership_weights(data$groups, ogbart_prior(), genes, x[1, ] > 0)
  share <- with(prior, tapply(lambda[group] * q, variable, sum))
  expect_equal(as.vector(share), rep(1 / 30, 30))
})

test_that("what is not a network is refused with the cause", {
  expect_refusal(network_groups(expected), "table of edges")
  expect_refusal(network_groups(edges[0, ]), "no edge")
  expect_refusal(network_groups(cbind(edges$from, "pp", edges$to)), "two col")
  expect_refusal(network_groups(cor(mtcars)), "scores")
  expect_refusal(network_groups(cbind(1:3, 0.5)), "whole numbers")
  shuffled <- matrix(0:1, 4, 4, dimnames = list(LETTERS[1:4], LETTERS[4:1]))
  expect_refusal(network_groups(shuffled), "same genes")
})
