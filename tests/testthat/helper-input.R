# Twelve samples of six genes, with two overlapping pathways.
input_example <- function() {
  genes <- c("TP53", "HLA-DRA", "BAX", "MYC", "7083", "EGFR")
  withr::with_seed(1, list(
    x = matrix(round(rnorm(72), 3), 12, 6, dimnames = list(NULL, genes)),
    y = rnorm(12),
    groups = list(a = genes[1:3], b = genes[3:5]),
    clinical = data.frame(
      age = round(runif(12, 30, 80)),
      stage = factor(rep(c("low", "mid", "high"), 4), c("low", "mid", "high"))
    )
  ))
}

prepare_quietly <- function(...) {
  suppressMessages(prepare_data(...))
}

prepare_formula <- function(formula, data, groups = NULL, covariates = NULL,
                            weights = NULL, offset = NULL, assay = NULL) {
  quoted <- rlang::enquos(weights = weights, offset = offset)
  inputs <- formula_inputs(formula, data, covariates, assay, quoted)
  inputs$id <- NULL
  do.call(prepare_quietly, c(inputs, list(groups = groups)))
}

# All that reaches the sampler, without names.
sampler_view <- function(data) {
  list(
    x = unname(data$x), n_levels = data$variables$n_levels,
    y = data$response$y, groups = unname(data$groups),
    set = data$group_info$set, covariates = unname(data$covariates),
    weights = data$weights, offset = data$offset
  )
}

# Messages wrap at the console's width, so spaces are squeezed first.
expect_refusal <- function(code, pattern) {
  error <- testthat::expect_error(code, class = "ogbart_error")
  testthat::expect_match(gsub("\\s+", " ", conditionMessage(error)), pattern)
}

write_gmt_text <- function(text, envir = parent.frame()) {
  path <- withr::local_tempfile(fileext = ".gmt", .local_envir = envir)
  writeBin(if (is.raw(text)) text else charToRaw(enc2utf8(text)), path)
  path
}
