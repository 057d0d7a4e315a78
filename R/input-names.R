#' The first few of `x` as text for a message; strings are quoted
#' @noRd
list_few <- function(x, n = 5L) {
  shown <- utils::head(x, n)
  if (!is.numeric(x)) {
    text <- iconv(enc2utf8(as.character(shown)), "UTF-8", "UTF-8", sub = "byte")
    shown <- paste0("\"", text, "\"")
  }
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

#' A list that holds, at each name's first position, all of its positions
#' @noRd
namesakes <- function(names) {
  split_by_code(seq_along(names), match(names, names), length(names))
}

#' Unique labels: a repeated name gains its occurrence, as in "TP53 [2]"
#' @noRd
distinct_labels <- function(names) {
  repeated <- names %in% names[duplicated(names)]
  twins <- names[repeated]
  occurrence <- stats::ave(seq_along(twins), twins, FUN = seq_along)
  numbered <- sprintf("%s [%d]", twins, occurrence)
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
  unname(split(x, factor(as.integer(code), seq_len(n))))
}
