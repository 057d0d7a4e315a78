#' Make sure that `folder` holds the file at `url`, with this git blob id
#'
#' A download gets its name only once it is verified, so a broken one is never
#' taken for the data.
#' @noRd
fetch_file <- function(url, blob, folder) {
  file <- file.path(folder, basename(url))
  if (file.exists(file) && git_blob_id(file) == blob) {
    return(invisible(file))
  }
  inform_ogbart("Downloading {.url {url}} to {.path {folder}}.", "download")
  dir.create(folder, showWarnings = FALSE, recursive = TRUE)
  partial <- withr::local_tempfile(tmpdir = folder)
  # R's default of a minute is too short for a large file on a slow line.
  withr::local_options(timeout = max(600, getOption("timeout")))
  explain_failure(
    utils::download.file(url, partial, quiet = TRUE, mode = "wb"),
    c(
      "Cannot download {.url {url}}.",
      i = "To use copies of your own, give their folder as {.arg path}."
    ),
    "download"
  )
  found <- git_blob_id(partial)
  if (found != blob) {
    abort_ogbart(c(
      "The file at {.url {url}} is not the expected one.",
      x = "Its git blob id is {found}, not {blob}."
    ), class = "download")
  }
  if (!file.rename(partial, file)) {
    abort_ogbart("Cannot write {.file {file}}.", class = "download")
  }
  invisible(file)
}

#' What `git hash-object` gives
#' @noRd
git_blob_id <- function(file) {
  size <- file.size(file)
  header <- c(charToRaw(sprintf("blob %.0f", size)), as.raw(0L))
  cli::hash_raw_sha1(c(header, readBin(file, "raw", size)))
}
