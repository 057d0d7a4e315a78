sets <- list(c("CDK1", "NA"), c("SMAD2", "7083"))
names(sets) <- c("Cycle, 5% \"G1\"", "TGF-\u03b2")
plain <- "Cycle, 5% \"G1\"\tna\tCDK1\tNA\nTGF-\u03b2\t\tSMAD2\t7083\n"
read_text <- function(text, ...) read_gmt(write_gmt_text(text), ...)

test_that("line endings, padding, quotes and a byte-order mark do not matter", {
  saved <- paste0(
    "\ufeff\"Cycle, 5% \"\"G1\"\"\"\t\"na\"\t\"CDK1\"\t NA \t\t\r\n",
    "\t\t\t\t\t\r\n\"TGF-\u03b2\"\t\"\"\tSMAD2\t\t7083\t\"\""
  )
  titled <- paste0("My gene sets\t\t\t\n", plain)
  for (text in c(plain, gsub("\n", "\r", plain), saved, titled)) {
    expect_identical(read_text(text), sets)
  }
})

test_that("weights, joined members, repeats and empty sets are read", {
  expect_identical(
    read_text(paste0(
      "a\tna\tA,0.5\tB,9e-05\tA,1\tC /// D_///_B\t5S rRNA, 18S rRNA\n",
      "b\tna\n", "a\tna\t7083,1.0\n"
    )),
    list(
      a = c("A", "B", "C", "D", "5S rRNA, 18S rRNA"), b = character(),
      a = "7083"
    )
  )
})

test_that("another encoding is refused until it is named", {
  bytes <- iconv(plain, "UTF-8", "UTF-16LE", toRaw = TRUE)[[1]]
  expect_refusal(read_text(bytes), "not text in the encoding")
  expect_identical(read_text(bytes, encoding = "UTF-16LE"), sets)
  expect_refusal(read_text(c(charToRaw("a\tb\tc"), as.raw(233))), "UTF-8")
})

test_that("damage is reported with its cause", {
  expect_refusal(read_text("a,na,A,B\n"), "line 1.*commas")
  expect_refusal(read_text("a, b;na;A;B\n"), "semicolons")
  expect_refusal(read_text("a\tna\tA,B\nb\tna\tC;D\n"), "in one cell")
  expect_refusal(read_text("a\tA\tB\nb\tB\tA\n"), "column of descriptions")
  expect_refusal(read_text("a\t\"two\tcells\"\tA\n"), "does not close")
  expect_refusal(read_text("a\tna\tA\n\tna\tB\n"), "no name on line 2")
  expect_refusal(read_text(""), "no gene set")
  expect_refusal(read_gmt(tempdir()), "no readable")
  for (date in c("1-Mar", "Sep-02", "01. Mrz", "2020-03-01", "3/1/2020")) {
    text <- paste0("a\tna\tA\nb\tna\tB\t", date)
    expect_refusal(read_text(text), "into dates.*line 2")
    expect_identical(read_text(text, check = FALSE)$b, c("B", date))
  }
  for (number in c("1.01E+08", "7,083", "7083.0")) {
    expect_refusal(read_text(paste0("a\tna\t", number)), "reformatted numbers")
  }
  genes <- c("MARCH1", "SEPT2", "DEC1", "OCT-4", "2310009E13", "2.7.1.1")
  expect_identical(
    read_text(paste(c("a", "na", genes), collapse = "\t"))$a, genes
  )
})

test_that("a mutated file gives clean sets or a GMT error, and no warning", {
  withr::local_seed(3)
  path <- withr::local_tempfile()
  special <- c(charToRaw("\t\t\r\n\",;/ {}%\\"), as.raw(c(0, 255, 195)))
  n_read <- 0
  for (trial in 1:300) {
    bytes <- charToRaw(paste0(plain, "b\tna\tA /// B\t\"C,0.5\"\n"))
    at <- sample(length(bytes), sample(4, 1))
    bytes[at] <- sample(special, length(at), TRUE)
    writeBin(utils::head(bytes, sample(20:90, 1)), path)
    result <- tryCatch(
      read_gmt(path),
      ogbart_error_gmt = function(error) NULL, warning = stop
    )
    if (is.null(result)) next
    n_read <- n_read + 1
    text <- c(names(result), unlist(result))
    expect_true(
      all(validUTF8(text), nzchar(text), !grepl("[\t\r\n]", text)) &&
        !anyNA(text) && all(vapply(result, anyDuplicated, 1L) == 0L)
    )
  }
  expect_gt(n_read, 30)
})

test_that("compressed files are read, and a broken one is refused", {
  path <- withr::local_tempfile()
  for (compress in list(gzfile, bzfile, xzfile)) {
    withr::with_connection(
      list(file = compress(path, "wb")), writeBin(charToRaw(plain), file)
    )
    expect_identical(read_gmt(path), sets)
  }
  writeBin(readBin(path, "raw", 60), path)
  expect_refusal(read_gmt(path), "damaged")
})

test_that("a yeast name keeps its comma, with or without weights", {
  genes <- c("ADE5,7", "ARG5,6", "ADE1")
  line <- function(members) paste(c("a", "na", members), collapse = "\t")
  for (weight in c("", ",1", ",0.25")) {
    expect_identical(read_text(line(paste0(genes, weight)))$a, genes)
  }
  expect_identical(
    read_text(line(c("CDK1,2", "BAX,3", "MYC,1")))$a, c("CDK1", "BAX", "MYC")
  )
})

test_that("sets in columns and missing descriptions are refused by name", {
  expect_refusal(read_text("A\tB\tC\nna\tna\tna\nTP53\tBAX\tMYC\n"), "GMX")
  for (genes in list(paste0("g", 1:4), 11:14, c("TP53", "MYC", "BAX", "TK1"))) {
    text <- do.call(sprintf, c("a\t%s\t%s\nb\t%s\t%s\n", as.list(genes)))
    expect_refusal(read_text(text), "column of descriptions")
  }
  expect_named(read_text("a\tM12\tTP53\nb\tM13\tBAX\n"), c("a", "b"))
})
