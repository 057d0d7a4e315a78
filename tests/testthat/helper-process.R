# A function that loads, in another process, the copy of ogbart under test.
package_loader <- function() {
  path <- getNamespaceInfo("ogbart", "path")
  code <- if (dir.exists(file.path(path, "Meta"))) {
    bquote(library("ogbart", lib.loc = .(dirname(path))))
  } else {
    bquote(pkgload::load_all(
      .(path),
      compile = FALSE, export_all = FALSE, helpers = FALSE,
      attach_testthat = FALSE, quiet = TRUE
    ))
  }
  as.function(list(call("is.null", code)), globalenv())
}
