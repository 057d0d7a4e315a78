#' Read gene sets from a GMT file
#'
#' A GMT file has one gene set on each line: its name, a description and its
#' members, separated by tabs. `read_gmt()` reads such files as MSigDB, Enrichr,
#' Reactome and WikiPathways publish them, and as spreadsheets save them.
#'
#' Descriptions, empty lines and empty cells are skipped. A weight (`TP53,0.8`)
#' is removed, though yeast's `ADE5,7` stays whole. `A /// B` becomes two
#' members, and a member that repeats within a set is kept once. Sets with no
#' members, and sets that share a name, stay.
#'
#' @param path The path of the file, which may be compressed by gzip, bzip2 or
#'   xz.
#' @param encoding The file's encoding, as [iconv()] names it. A spreadsheet on
#'   Windows saves `"windows-1252"`, or `"UTF-16"` as "Unicode text".
#' @param check Whether to stop at signs of damage: members that a spreadsheet
#'   turned into dates (`1-Mar`) or reformatted numbers (`1.01E+08`), members
#'   that share one cell, sets in columns (GMX), or a missing column of
#'   descriptions. With `FALSE` the file is read as it is.
#' @return A named list of character vectors, in the order of the file, to pass
#'   as `groups` to [ogbart()].
#' @seealso [group_audit()]
#' @examples
#' path <- tempfile(fileext = ".gmt")
#' writeLines(
#'   c("Cell cycle\tna\tCDK1\tCCNB1\tTP53", "Apoptosis\tna\tTP53\tBAX"),
#'   path
#' )
#' read_gmt(path)
#' unlink(path)
#' @export
read_gmt <- function(path, encoding = "UTF-8", check = TRUE) {
  check_flag(check)
  if (!rlang::is_string(path) || !rlang::is_string(encoding)) {
    abort_ogbart("{.arg path} and {.arg encoding} must each be one string.")
  }
  cells <- gmt_cells(gmt_lines(path, encoding), path)
  sets <- cells[cells$field == 1L, ]
  check_gmt(sets[!nzchar(sets$text), ], path, "has a set with no name")
  members <- cells[cells$field > 2L & nzchar(cells$text), ]
  if (check) check_gmt_damage(cells, members, path)

  genes <- as.list(without_weights(members$text))
  joined <- grep("///", members$text, fixed = TRUE)
  genes[joined] <- strsplit(as.character(genes[joined]), "[ _]*///[ _]*")
  set <- rep(match(members$line, sets$line), lengths(genes))
  genes <- split_by_code(as.character(unlist(genes)), set, nrow(sets))
  stats::setNames(lapply(genes, setdiff, ""), sets$text)
}

gmt_lines <- function(path, encoding) {
  if (!utils::file_test("-f", path) || file.access(path, 4L) != 0L) {
    abort_ogbart("There is no readable GMT file {list_few(path)}.", "gmt")
  }
  file <- withr::local_connection(gzfile(path, "rb"))
  # In pieces, since the size of a compressed file's text is not known.
  pieces <- list(raw())
  text <- tryCatch(
    {
      while (length(piece <- readBin(file, "raw", 2^22)) > 0L) {
        pieces <- c(pieces, list(piece))
        if (sum(lengths(pieces)) > 2^30) break
      }
      if (length(piece) == 0L) iconv(list(unlist(pieces)), encoding, "UTF-8")
    },
    error = function(error) NA, warning = function(warning) NA
  )
  if (is.null(text)) {
    abort_ogbart("{list_few(path)} is larger than the limit of 1 GB.", "size")
  }
  if (is.na(text) || !validUTF8(text)) {
    abort_ogbart(c(
      "{list_few(path)} is damaged, or not text in the encoding {encoding}.",
      i = paste(
        "Save it as tab-separated UTF-8 text, or give {.arg encoding}:",
        "spreadsheets often use {.val windows-1252} or {.val UTF-16}."
      )
    ), "gmt")
  }
  text <- gsub("\r\n", "\n", sub("^\ufeff", "", text), fixed = TRUE)
  strsplit(gsub("\r", "\n", text, fixed = TRUE), "\n", fixed = TRUE)[[1L]]
}

#' The cells of all lines that are not blank: `line`, `field` and `text`
#' @noRd
gmt_cells <- function(lines, path) {
  fields <- strsplit(lines, "\t", fixed = TRUE)
  text <- as.character(unlist(fields))
  # Genes recur across sets, so each distinct cell is trimmed once.
  distinct <- unique(text)
  cells <- data.frame(
    line = rep(seq_along(lines), lengths(fields)),
    field = sequence(lengths(fields)),
    text = trim_spaces(distinct)[match(text, distinct)]
  )
  layout <- "Each line needs a name, a description and members, between tabs"
  untabbed <- !grepl("\t", lines, fixed = TRUE)
  check_gmt(
    cells[untabbed[cells$line] & nzchar(cells$text), ], path, "has no tabs",
    paste(layout, "and not commas or semicolons.")
  )
  quoted <- which(startsWith(cells$text, "\""))
  text <- cells$text[quoted]
  check_gmt(
    cells[quoted[nchar(gsub("[^\"]", "", text)) %% 2L == 1L], ], path,
    "has a quote that does not close", "A cell cannot hold a tab or line break."
  )
  text <- sub("^\"(([^\"]|\"\")*)\"$", "\\1", text)
  cells$text[quoted] <- trim_spaces(gsub("\"\"", "\"", text, fixed = TRUE))

  filled <- cells[nzchar(cells$text), ]
  if (!any(filled$field > 2L)) {
    abort_ogbart("{list_few(path)} holds no gene set. {layout}.", "gmt")
  }
  # Leading lines that fill only their first cell are titles.
  first <- min(filled$line[filled$field > 1L])
  cells[cells$line >= first & cells$line %in% filled$line, ]
}

#' Yeast's `ADE5,7` and `DUR1,2` end in a weight only where most members do
#' @noRd
without_weights <- function(members) {
  weight <- " *, *[-+]?([01],[0-9]+|[0-9]*[.]?[0-9]+[.]?)([eE][-+]?[0-9]+)?$"
  bare <- sub(weight, "", members, perl = TRUE)
  yeast <- grepl("^[A-Za-z]{3}[0-9]+,[2-9]$", members, perl = TRUE)
  if (mean(bare != members & !yeast) <= 0.5) bare[yeast] <- members[yeast]
  bare
}

#' Stop, showing the first of them, if there are any `bad` cells
#' @noRd
check_gmt <- function(bad, path, problem, hint = NULL) {
  if (nrow(bad) > 0L) {
    abort_ogbart(c(
      "{list_few(path)} {problem} on line {bad$line[[1]]}.",
      x = if (nzchar(bad$text[[1]])) {
        "It has {list_few(substr(unique(bad$text), 1, 40), 3)}."
      },
      i = hint
    ), "gmt")
  }
}

#' What would otherwise lose members without a word
#' @noRd
check_gmt_damage <- function(cells, members, path) {
  refuse <- function(bad, problem, remedy) {
    check_gmt(bad, path, problem, paste(
      remedy, "{.code read_gmt(path, check = FALSE)} reads the file as it is."
    ))
  }
  has <- function(cells, pattern) {
    grepl(pattern, cells$text, ignore.case = TRUE, perl = TRUE)
  }
  most <- function(cells, bad) cells[bad & mean(bad) > 0.5, ]

  second_line <- cells[cells$line %in% unique(cells$line)[2L], ]
  gmx <- grepl("[.]gmx([.].z2?)?$", tolower(path)) |
    all(has(second_line, "^(na|http.*|)$"))
  if (gmx) refuse(second_line, "has sets in columns (GMX)", "Transpose it.")
  crowded <- has(members, "[,;|] *[a-z]|[,;|].*[,;|]")
  refuse(
    most(members, crowded & !anyDuplicated(members$line)),
    "has all the members of a set in one cell", "Separate them by tabs."
  )
  descriptions <- cells[cells$field == 2L, ]
  refuse(
    most(descriptions, looks_like_member(descriptions$text, members$text)),
    "seems to lack the column of descriptions", "Insert a second column."
  )
  distinct <- members[!duplicated(members$text), ]
  for (kind in names(SPREADSHEET_DAMAGE)) {
    refuse(
      distinct[has(distinct, SPREADSHEET_DAMAGE[[kind]]), ],
      paste("has genes turned into", kind), "Use the original file."
    )
  }
}

#' Genes of the members' families (`CDK1`, `CDK2`), or assorted symbols
#' @noRd
looks_like_member <- function(text, members) {
  stem <- function(x) sub("[0-9.]+$", "", x)
  symbol <- grepl("^[A-Z][A-Z0-9]{2,7}$", text) & !duplicated(stem(text))
  like <- (symbol | stem(text) %in% stem(unique(members))) &
    !tolower(text) %in% c("", "na")
  like & length(unique(text[like])) > 1L
}

MONTH <- "(jan|feb|mar|m\u00e4r|mrz|apr|sep|o[ck]t|nov|de[cz])[a-z]*[.]?"
SPREADSHEET_DAMAGE <- c(
  dates = paste0(
    "^(\\d\\d?[-. /]+", MONTH, "([-. /]+\\d{2,4})?|",
    MONTH, "[- /](\\d\\d?, )?(\\d\\d){1,2}|",
    "\\d{1,4}[-/.]\\d\\d?[-/.](\\d\\d){1,2}([ T][0-9:]+)?)$"
  ),
  "reformatted numbers" =
    "^(\\d([.,]\\d+)?e[+]\\d+|\\d{1,3}([,.\\h]\\d{3})+|\\d+[.]0+)$"
)
