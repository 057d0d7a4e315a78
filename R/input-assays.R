# Bioconductor's containers: genes in rows, in one or more assays, beside a
# table of samples.

has_assays <- function(x) {
  isS4(x) && inherits(x, c(
    "SummarizedExperiment", "ExpressionSet", "EList", names(RAW_CONTAINERS)
  ))
}

# Raw measurements mostly reflect each sample's depth or brightness.
RAW_CONTAINERS <- c(
  DGEList = "edgeR::calcNormFactors(x) |> limma::voom()",
  DESeqDataSet = "DESeq2::vst(x)",
  EListRaw = "limma::normalizeBetweenArrays(x)"
)

read_experiment <- function(x, assay, arg) {
  parts <- experiment_parts(x)
  available <- names(parts$assays)
  if (is.null(assay) && inherits(x, "DESeqDataSet")) assay <- "counts"
  chosen <- choose_assay(assay, available, arg)
  raw <- RAW_CONTAINERS[inherits(x, names(RAW_CONTAINERS), which = TRUE) > 0L]
  if (length(raw) > 0L && available[[chosen]] %in% c("counts", "E")) {
    abort_ogbart(c(
      "{.arg {arg}} is a {names(raw)}, whose raw values are not normalised.",
      i = "Pass the result of {.code {raw}} in its place."
    ))
  }
  values <- parts$assays[[chosen]]
  check_input_size(rev(dim(values)), arg)
  is_sparse <- inherits(values, "sparseMatrix")
  values <- if (is_sparse) Matrix::t(values) else t(as.matrix(values))
  if (!inherits(x, "EList")) dimnames(values) <- rev(dimnames(x))
  samples <- read_samples(values, NULL, arg)
  samples$annotation <- plain_columns(as.list(parts$table))
  if (names_assays(available)) samples$assay <- available[[chosen]]
  samples
}

experiment_parts <- function(x) {
  if (inherits(x, "SummarizedExperiment")) {
    assays <- as.list(SummarizedExperiment::assays(x, withDimnames = FALSE))
    names(assays) <- fill_names(names(assays), length(assays), "")
    list(assays = assays, table = SummarizedExperiment::colData(x))
  } else if (inherits(x, "ExpressionSet")) {
    names <- Biobase::assayDataElementNames(x)
    list(
      assays = as.list(Biobase::assayData(x))[names], table = Biobase::pData(x)
    )
  } else {
    parts <- unclass(x)
    list(
      assays = parts[names(parts) %in% c("E", "counts")],
      table = parts[["targets"]]
    )
  }
}

#' A container's own name for its only assay says nothing of the scale
#' @noRd
names_assays <- function(available) {
  !rlang::is_string(available, c("1", "exprs", "E"))
}

choose_assay <- function(assay, available, arg) {
  if (length(available) == 0L) abort_ogbart("{.arg {arg}} holds no assay.")
  if (is.null(assay) && length(available) == 1L) {
    return(1L)
  }
  chosen <- if (is.numeric(assay)) assay else match(assay, available)
  if (length(chosen) != 1L || !chosen %in% seq_along(available)) {
    abort_ogbart(c(
      "{.arg assay} must name one assay of {.arg {arg}}: {.val {available}}.",
      x = if (is.character(assay)) "It has no assay {list_few(assay)}.",
      i = if (arg == "newdata") "It must be on the scale that the fit used."
    ))
  }
  chosen
}
