#' Read gene sets from a GMT file
#'
#' A GMT file has one gene set on each line: its name, a description and its
#' members, separated by tabs. `read_gmt()` reads such files as MSigDB, Enrichr,
#' Reactome and WikiPathways publish them, and as spreadsheets save them.
#'
#' Descriptions, empty lines and empty cells are skipped. A weight (`TP53,0.8`)
#' is removed, `A /// B` becomes two members, and a member that repeats within a
#' set is kept once. Sets with no members, and sets that share a name, stay.
#'
#' @param path The path of the file.
#' @param encoding The file's encoding, as [iconv()] names it. A spreadsheet on
#'   Windows saves `"windows-1252"`, or `"UTF-16"` as "Unicode text".
#' @param check Whether to stop at signs of damage: members that a spreadsheet
#'   turned into dates (`1-Mar`) or reformatted numbers (`1.01E+08`), members
#'   that share one cell, or a missing column of descriptions. With `FALSE`
#'   the file is read as it is.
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
  cells <- gmt_cells(gmt_lines(path, encoding), path)
  sets <- cells[cells$field == 1L, ]
  check_gmt_lines(
    sets$line[!nzchar(sets$text)], path, "has a set with no name"
  )
  members <- cells[cells$field > 2L & nzchar(cells$text), ]
  if (check) {
    check_gmt_layout(members, cells$text[cells$field == 2L], path)
    check_gmt_damage(members, path)
  }

  genes <- members$text
  weighted <- grep(",", genes, fixed = TRUE)
  genes[weighted] <- sub(
    " *, *[-+]?([0-9]+[.,]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$", "",
    genes[weighted]
  )
  genes <- as.list(genes)
  joined <- grep("///", members$text, fixed = TRUE)
  genes[joined] <- strsplit(as.character(genes[joined]), "[ _]*///[ _]*")
  set <- rep(match(members$line, sets$line), lengths(genes))
  genes <- split_by_code(as.character(unlist(genes)), set, nrow(sets))
  stats::setNames(lapply(genes, setdiff, ""), sets$text)
}

gmt_lines <- function(path, encoding) {
  if (!rlang::is_string(path) || !rlang::is_string(encoding)) {
    abort_ogbart("{.arg path} and {.arg encoding} must each be one string.")
  }
  if (!utils::file_test("-f", path) || file.access(path, 4L) != 0L) {
    abort_ogbart("There is no readable GMT file {list_few(path)}.", "gmt")
  }
  if (file.size(path) > 2^30) {
    abort_ogbart("{list_few(path)} is larger than the limit of 1 GB.", "size")
  }
  bytes <- readBin(path, "raw", file.size(path))
  text <- tryCatch(
    iconv(list(bytes), encoding, "UTF-8"),
    error = function(error) NA_character_
  )
  if (is.na(text) || !validUTF8(text)) {
    abort_ogbart(c(
      "{list_few(path)} is not text in the encoding {.val {encoding}}.",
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
  line <- rep(seq_along(lines), lengths(fields))
  raw <- as.character(unlist(fields))
  # Genes recur across sets, so each distinct cell is tidied once.
  distinct <- unique(raw)
  cell <- match(raw, distinct)
  text <- trim_spaces(distinct)

  filled <- unique(line[nzchar(text)[cell]])
  untabbed <- filled[!grepl("\t", lines[filled], fixed = TRUE)]
  check_gmt_lines(
    untabbed, path, "has no tabs", separator_hint(lines[untabbed[[1L]]])
  )
  unclosed <- startsWith(text, "\"") &
    nchar(gsub("[^\"]", "", text)) %% 2L == 1L
  check_gmt_lines(
    unique(line[unclosed[cell]]), path, "has a quote that does not close",
    "A cell cannot hold a tab or a line break."
  )
  quoted <- grep("^\"([^\"]|\"\")*\"$", text)
  inner <- substr(text[quoted], 2L, nchar(text[quoted]) - 1L)
  text[quoted] <- trim_spaces(gsub("\"\"", "\"", inner, fixed = TRUE))

  cells <- data.frame(
    line = line, field = sequence(lengths(fields)), text = text[cell]
  )
  cells <- cells[line %in% line[nzchar(cells$text)], ]
  beyond_name <- cells$field > 1L & nzchar(cells$text)
  if (!any(beyond_name & cells$field > 2L)) {
    abort_ogbart(c(
      "{list_few(path)} holds no gene set with members.",
      i = "Each line needs a name, a description and members, between tabs."
    ), "gmt")
  }
  # Leading lines that fill only their first cell are titles.
  cells[cells$line >= cells$line[beyond_name][[1L]], ]
}

separator_hint <- function(line) {
  separators <- c(semicolons = ";", commas = ",")
  count <- vapply(
    separators, function(s) lengths(strsplit(line, s, fixed = TRUE)), 1L
  )
  if (max(count) < 3L) {
    return("Each line needs a name, a description and members, between tabs.")
  }
  paste0(
    "It seems to be separated by ", names(which.max(count)),
    ". Save it as tab-separated text."
  )
}

check_gmt_lines <- function(lines, path, problem, hint = NULL) {
  if (length(lines) > 0L) {
    abort_ogbart(c(
      paste(
        "{list_few(path)} {problem} on {cli::qty(length(lines))}line{?s}",
        "{list_few(lines)}."
      ),
      i = if (!is.null(hint)) "{hint}"
    ), "gmt")
  }
}

#' Layouts that would otherwise lose members without a word
#' @noRd
check_gmt_layout <- function(members, descriptions, path) {
  crowded <- !anyDuplicated(members$line) &&
    mean(grepl("[,;|] *[[:alpha:]]|[,;|].*[,;|]", members$text)) > 0.5
  if (crowded) {
    abort_gmt_damage(path, "has all the members of a set in one cell", c(
      x = "Line {members$line[[1]]} has {list_few(members$text[[1]])}.",
      i = "Separate members by tabs, not commas or semicolons."
    ))
  }
  genes <- setdiff(intersect(descriptions, members$text), c("na", "NA"))
  if (length(genes) > 1L && mean(descriptions %in% genes) > 0.5) {
    abort_gmt_damage(path, "seems to lack the column of descriptions", c(
      x = "Its second column, which is skipped, holds {list_few(genes)}.",
      i = "Insert a second column; it may be empty."
    ))
  }
}

check_gmt_damage <- function(members, path) {
  month <- "(jan|feb|mar|m\u00e4r|mrz|apr|sep|oct|okt|nov|dec|dez)[a-z]*[.]?"
  patterns <- c(
    dates = paste0(
      "^([0-9]{1,2}[-. /]+", month, "([-. /]+[0-9]{2,4})?|",
      month, "[- /]([0-9]{2}|[0-9]{4}|[0-9]{1,2}, [0-9]{4})|",
      "[0-9]{1,4}([-/.])[0-9]{1,2}[-/.]([0-9]{2}|[0-9]{4})([ T][0-9:]+)?)$"
    ),
    "reformatted numbers" = paste0(
      "^([0-9]([.,][0-9]+)?e[+][0-9]+|[0-9]{1,3}(,[0-9]{3})+|[0-9]+[.]0+)$"
    )
  )
  distinct <- unique(members$text)
  for (kind in names(patterns)) {
    damaged <- grep(
      patterns[[kind]], distinct,
      ignore.case = TRUE, perl = TRUE, value = TRUE
    )
    if (length(damaged) > 0L) {
      problem <- paste("has genes that a spreadsheet turned into", kind)
      abort_gmt_damage(path, problem, c(
        x = paste(
          "Found {list_few(damaged)}, first on line",
          "{members$line[match(damaged[[1]], members$text)]}."
        ),
        i = "Use the original file, or import its columns as text."
      ))
    }
  }
}

abort_gmt_damage <- function(path, problem, details, envir = parent.frame()) {
  abort_ogbart(
    c(
      "{list_few(path)} {problem}.", details,
      i = "{.code read_gmt(path, check = FALSE)} reads the file as it is."
    ),
    "gmt",
    envir = rlang::env(envir, path = path, problem = problem)
  )
}
