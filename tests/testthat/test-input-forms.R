# Seeded property tests: the form of the input never reaches the sampler.

random_problem <- function() {
  n <- sample(4:9, 1)
  p <- sample(3:9, 1)
  genes <- sample(c(
    "TP53", "HLA-DRA", "a b", "50%", "{x}", "b`t", "\u03b2-cat", "if", "C1orf2"
  ), p)
  x <- matrix(sample(c(0:3, NA), n * p, TRUE) + 0, n, p)
  colnames(x) <- genes
  groups <- replicate(sample(2:5, 1), sample(genes, sample(p, 1)), FALSE)
  names(groups) <- paste("set", seq_along(groups))
  list(x = x, y = rnorm(n), groups = groups)
}

group_forms <- function(groups, genes) {
  long <- data.frame(
    set = rep(names(groups), lengths(groups)), gene = unname(unlist(groups))
  )
  long <- long[sample(nrow(long)), ]
  incidence <- t(vapply(groups, `%in%`, logical(length(genes)), x = genes))
  named <- incidence
  colnames(named) <- genes
  list(
    shuffled = lapply(sample(groups), function(g) sample(c(g, g, "absent"))),
    positions = unname(lapply(groups, match, genes)),
    factors = lapply(groups, factor),
    careless = lapply(groups, function(g) paste0(" ", tolower(g))),
    long = long,
    swapped = long[2:1],
    long_positions = data.frame(long$set, match(long$gene, genes)),
    incidence = incidence + 0,
    named_incidence = named[, sample(length(genes))],
    sparse = Matrix::Matrix(named, sparse = TRUE),
    pattern = methods::as(Matrix::Matrix(named, sparse = TRUE), "nMatrix"),
    collection = GSEABase::GeneSetCollection(unname(Map(
      function(g, name) GSEABase::GeneSet(g, setName = name),
      groups, names(groups)
    )))
  )
}

test_that("every form of groups gives the same data", {
  skip_if_not_installed("Matrix")
  skip_if_not_installed("GSEABase")
  withr::local_seed(1)
  for (trial in 1:12) {
    d <- random_problem()
    rule <- sample(c("singleton", "pool", "drop"), 1)
    view <- function(groups) {
      sampler_view(prepare_quietly(d$x, d$y, groups, ungrouped = rule))
    }
    forms <- group_forms(d$groups, colnames(d$x))
    forms$gmt <- write_gmt_text(paste(
      names(d$groups), "na", vapply(d$groups, paste, "", collapse = "\t"),
      sep = "\t", collapse = "\n"
    ))
    expected <- view(d$groups)
    for (form in names(forms)) {
      expect_identical(view(forms[[form]]), expected, label = form)
    }
    data <- prepare_quietly(d$x, d$y, d$groups, ungrouped = rule)
    for (name in names(d$groups)) {
      members <- data$variables$name[data$groups[[name]]]
      expect_setequal(members, d$groups[[name]])
    }
  }
})

test_that("every form of X gives the same data and the same new rows", {
  for (package in c("Matrix", "tibble", "SummarizedExperiment", "Biobase")) {
    skip_if_not_installed(package)
  }
  withr::local_seed(2)
  for (trial in 1:8) {
    d <- random_problem()
    frame <- as.data.frame(d$x)
    forms <- list(
      integer = `storage.mode<-`(d$x, "integer"),
      frame = frame,
      nested = data.frame(genes = I(d$x)),
      tibble = tibble::as_tibble(frame),
      sparse = Matrix::Matrix(d$x, sparse = TRUE),
      experiment = SummarizedExperiment::SummarizedExperiment(list(t(d$x))),
      expression = Biobase::ExpressionSet(t(d$x))
    )
    data <- prepare_quietly(d$x, d$y, d$groups)
    expected <- sampler_view(data)
    for (form in names(forms)) {
      x <- forms[[form]]
      direct <- prepare_quietly(x, d$y, d$groups)
      expect_identical(sampler_view(direct), expected, label = form)
      formula <- prepare_formula(d$y ~ ., x, d$groups)
      expect_identical(sampler_view(formula), expected, label = form)
      expect_identical(unname(prepare_rows(data, x)$x), expected$x)
    }
  }
})
