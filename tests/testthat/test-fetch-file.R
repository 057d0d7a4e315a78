# From `echo hello | git hash-object --stdin`.
hello_blob <- "ce013625030ba8dba906f756967f9e9ca394464a"

local_source <- function(text, envir = parent.frame()) {
  file <- file.path(withr::local_tempdir(.local_envir = envir), "hello.txt")
  writeBin(charToRaw(text), file)
  list(file = file, url = paste0("file://", file))
}

test_that("a file is fetched once, and again if its copy is damaged", {
  source <- local_source("hello\n")
  cache <- file.path(withr::local_tempdir(), "new", "cache")
  fetch <- function() fetch_file(source$url, hello_blob, cache)
  expect_message(fetch(), class = "ogbart_message_download")
  expect_identical(list.files(cache), "hello.txt")

  writeLines("damaged", file.path(cache, "hello.txt"))
  expect_message(fetch(), class = "ogbart_message_download")
  unlink(source$file)
  expect_identical(readLines(expect_silent(fetch())), "hello")
})

test_that("a wrong or absent file is an error and leaves nothing behind", {
  source <- local_source("goodbye\n")
  cache <- withr::local_tempdir()
  fetch <- function() {
    suppressWarnings(suppressMessages(
      fetch_file(source$url, hello_blob, cache)
    ))
  }
  expect_error(fetch(), "not the expected", class = "ogbart_error_download")
  unlink(source$file)
  expect_error(fetch(), "Cannot download", class = "ogbart_error_download")
  expect_length(list.files(cache), 0)
})
