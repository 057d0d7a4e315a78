#' The first few of `x` as text for a message; strings are quoted
#' @noRd
list_few <- function(x, n = 5L) {
  shown <- utils::head(x, n)
  if (!is.numeric(x)) shown <- paste0("\"", valid_text(shown), "\"")
  paste0(
    paste(shown, collapse = ", "),
    if (length(x) > n) paste(" and", with_commas(length(x) - n), "more")
  )
}

with_commas <- function(n) {
  formatC(n, format = "f", digits = 0L, big.mark = ",", decimal.mark = ".")
}

#' "1 row", "2,000 rows"
#' @noRd
count_of <- function(n, noun) {
  paste0(with_commas(n), " ", noun, if (n != 1L) "s")
}

#' Text that string functions accept, whatever bytes it held
#' @noRd
valid_text <- function(x) {
  iconv(enc2utf8(as.character(x)), "UTF-8", "UTF-8", sub = "byte")
}

trim_spaces <- function(x) {
  trimws(x, whitespace = "[\\h\\v]")
}

#' Names for `n` things: those given, else `prefix` and the position
#' @noRd
fill_names <- function(names, n, prefix) {
  if (is.null(names)) names <- character(n)
  blank <- which(is.na(names) | !nzchar(names))
  names[blank] <- sprintf("%s%d", prefix, blank)
  as.vector(names)
}

#' For each name, how many times it has appeared so far
#' @noRd
name_occurrence <- function(names) {
  first <- match(names, names)
  occurrence <- integer(length(names))
  occurrence[order(first)] <- sequence(tabulate(first, length(names)))
  occurrence
}

#' A list that holds, at each name's first position, all of its positions
#' @noRd
namesakes <- function(names) {
  split_by_code(seq_along(names), match(names, names), length(names))
}

#' Unique labels: a repeated name gains its occurrence, as in "TP53 [2]"
#' @noRd
distinct_labels <- function(names) {
  repeated <- names %in% names[duplicated(names)]
  if (!any(repeated)) {
    return(names)
  }
  numbered <- paste0(names, " [", name_occurrence(names), "]")[repeated]
  names[repeated] <- unique_beside(numbered, names[!repeated])
  names
}

#' Make `names` differ from each other and from the unique names `taken`
#' @noRd
unique_beside <- function(names, taken) {
  make.unique(c(taken, names))[length(taken) + seq_along(names)]
}

#' `split()` by a code in `1..n`, keeping empty parts
#' @noRd
split_by_code <- function(x, code, n) {
  parts <- structure(
    as.integer(code),
    levels = as.character(seq_len(n)), class = "factor"
  )
  unname(split(x, parts))
}
