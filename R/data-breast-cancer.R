#' The breast cancer data of the paper
#'
#' Gets the expression of 3,510 genes in 637 pathways for 295 tumours (van de
#' Vijver et al., 2002), as Jacob, Obozinski and Vert (2009) prepared them. The
#' package holds none of the data. The first call downloads three files, checks
#' each against its git blob id and keeps it in
#' `tools::R_user_dir("ogbart", "cache")`; delete that folder to free the space.
#'
#' It needs the packages R.matlab (CRAN), to read the matrix, and org.Hs.eg.db
#' (Bioconductor), for gene symbols. Symbols can differ between releases of
#' org.Hs.eg.db, and a gene without one is called `ENTREZ_` and its id.
#'
#' @section Files:
#' * `data/vant.mat` and `data/pathways.txt` in
#'   <https://github.com/baojianzhou/graph-sto-iht>, at commit `b56d025b`.
#' * `data/msigdb/c2.cp.v2.5.symbols.gmt` in
#'   <https://github.com/montilab/iEDGE>, at commit `b6f595d3`, for the names of
#'   the pathways.
#'
#' @section What has not been tried:
#' The download from GitHub has never been run, and the real `vant.mat` has
#' never been read. Fetching is tested on local files, and reading on a file
#' with the layout that the source repository's code expects. The coding of the
#' labels is therefore not assumed: the 78 tumours that share one value are
#' taken as metastatic. Anything but 295 by 8,141 values, with classes of 78
#' and 217, is an error.
#'
#' @param path A folder that holds your own copies of `vant.mat`,
#'   `pathways.txt` and `c2.cp.v2.5.symbols.gmt`. Nothing is then downloaded or
#'   written, and the files are checked by their contents, not their blob ids.
#' @return A list of `x`, a matrix of tumours by genes, with only the genes that
#'   lie in a pathway; `y`, which is 1 for metastasis and 0 otherwise; and
#'   `groups`, the gene symbols of each pathway.
#' @references van de Vijver, M. J. et al. (2002). A gene-expression signature
#'   as a predictor of survival in breast cancer. *New England Journal of
#'   Medicine*.
#'
#'   Jacob, L., Obozinski, G. and Vert, J.-P. (2009). Group lasso with overlap
#'   and graph lasso. *International Conference on Machine Learning*.
#' @export
#' @examples
#' \dontrun{
#' # Needs a network connection the first time.
#' cancer <- breast_cancer_data()
#' fit <- ogbart(cancer$x, cancer$y, cancer$groups)
#' }
breast_cancer_data <- function(path = NULL) {
  if (!is.null(path) && !(rlang::is_string(path) && dir.exists(path))) {
    abort_ogbart("{.arg path} must be the path of a folder that exists.")
  }
  rlang::check_installed(
    c("R.matlab", "AnnotationDbi", "org.Hs.eg.db"),
    reason = "to read the breast cancer data."
  )
  sources <- breast_cancer_sources()
  if (is.null(path)) {
    path <- tools::R_user_dir("ogbart", "cache")
    Map(fetch_file, sources$url, sources$blob, path)
  }
  files <- file.path(path, basename(sources$url))
  absent <- !file.exists(files)
  if (any(absent)) {
    abort_ogbart(c(
      "{.path {path}} lacks {.file {basename(files[absent])}}.",
      i = "See {.url {sources$url[absent]}}."
    ))
  }
  tumours <- read_tumours(files[1L])
  name_genes(tumours, read_pathways(files[2L], files[3L]))
}

#' The matrix, the pathways' members and the pathways' names, in that order
#' @noRd
breast_cancer_sources <- function() {
  data <- "baojianzhou/graph-sto-iht/b56d025be1ba71cc5cc44fb9753721da4c4acb1b"
  names <- "montilab/iEDGE/b6f595d329e584ff4d5a20b8c24185ae770d9ec7"
  data.frame(
    url = paste(
      "https://raw.githubusercontent.com", c(data, data, names), "data",
      c("vant.mat", "pathways.txt", "msigdb/c2.cp.v2.5.symbols.gmt"),
      sep = "/"
    ),
    blob = c(
      "beec82c943e9e74fd088490819944f7a897cdbb4",
      "22c9ac5db10755547f18354b7174c22c9172b873",
      "a216ae43b56cca8ddb2c0a35d27f56a4a9aa5962"
    )
  )
}

read_tumours <- function(file) {
  contents <- reading(file, R.matlab::readMat(file))
  x <- contents[["X"]]
  entrez <- as.vector(contents[["entrez"]])
  if (!is.numeric(x) || !identical(dim(x), c(295L, 8141L))) {
    abort_data("{.file {file}} must hold a 295 by 8,141 matrix {.var X}.")
  }
  if (!rlang::is_integerish(entrez, n = ncol(x), finite = TRUE)) {
    abort_data("{.file {file}} must hold an id in {.var entrez} for each gene.")
  }
  list(
    x = x,
    y = metastasis_labels(contents[["Y"]], file),
    entrez = as.integer(entrez)
  )
}

metastasis_labels <- function(y, file) {
  labels <- if (NROW(y) == 295L && NCOL(y) >= 2L) y[, 2L]
  counts <- table(labels)
  if (!identical(sort(as.vector(counts)), c(78L, 217L))) {
    abort_data(
      "Column 2 of {.var Y} in {.file {file}} must have classes of 78 and 217."
    )
  }
  as.integer(labels == names(which.min(counts)))
}

#' Entrez ids of each pathway. The file gives a pathway as a line of the GMT.
#' @noRd
read_pathways <- function(file, gmt) {
  pairs <- reading(
    file, scan(file, list(line = 0L, gene = 0L), quiet = TRUE)
  )
  titles <- sub("\t.*", "", readLines(gmt, warn = FALSE))
  if (length(pairs$line) == 0L || !all(pairs$line %in% seq_along(titles))) {
    abort_data("The pathways in {.file {file}} must be lines of {.file {gmt}}.")
  }
  pathways <- split(pairs$gene, pairs$line)
  stats::setNames(pathways, titles[as.integer(names(pathways))])
}

#' Keep the genes that lie in a pathway, and call them by their symbols
#' @noRd
name_genes <- function(tumours, pathways) {
  listed <- unique(unlist(pathways))
  if (!all(listed %in% tumours$entrez)) {
    abort_data("{.file pathways.txt} lists genes that {.file vant.mat} lacks.")
  }
  kept <- tumours$entrez %in% listed
  entrez <- tumours$entrez[kept]
  symbols <- gene_symbols(entrez)
  x <- tumours$x[, kept, drop = FALSE]
  colnames(x) <- symbols
  groups <- lapply(pathways, function(ids) symbols[match(ids, entrez)])
  list(x = x, y = tumours$y, groups = groups)
}

gene_symbols <- function(entrez) {
  known <- AnnotationDbi::toTable(org.Hs.eg.db::org.Hs.egSYMBOL)
  symbols <- known$symbol[match(as.character(entrez), known$gene_id)]
  ifelse(is.na(symbols) | duplicated(symbols), paste0("ENTREZ_", entrez),
         symbols)
}

reading <- function(file, code) {
  explain_failure(code, "Cannot read {.file {file}}.", "data")
}

abort_data <- function(message, envir = parent.frame()) {
  abort_ogbart(message, class = "data", envir = envir)
}
