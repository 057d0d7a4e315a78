#' Values as base R holds them, whichever package made them
#'
#' Every column, and every value given by row, passes through here. Most of
#' these classes pass for numbers, and would be misread without an error.
#' @noRd
plain_values <- function(x) {
  if (is.data.frame(x)) {
    return(`class<-`(plain_columns(unclass(x)), class(x)))
  }
  if (inherits(x, "Rle")) x <- S4Vectors::decode(x)
  if (inherits(x, "integer64")) {
    # This loads the method, without which the bits are read as a double.
    rlang::check_installed("bit64")
    values <- as.double(x)
  } else if (inherits(x, c("haven_labelled", "hardhat_case_weights"))) {
    values <- as.vector(unclass(x))
    range <- attr(x, "na_range") %||% NA
    declared <- values %in% attr(x, "na_values") |
      (values >= range[1L] & values <= range[2L])
    values[which(declared)] <- NA
  } else {
    return(x)
  }
  kept <- intersect(c("names", "dim", "dimnames"), names(attributes(x)))
  attributes(values) <- attributes(x)[kept]
  values
}

plain_columns <- function(columns) {
  classed <- vapply(columns, is.object, NA)
  columns[classed] <- lapply(columns[classed], plain_values)
  columns
}

#' Whether two columns hold the same values, whatever their types
#' @noRd
same_values <- function(a, b) {
  is.atomic(a) && is.atomic(b) && length(a) == length(b) &&
    all(as.vector(a) == as.vector(b), is.na(a) == is.na(b), na.rm = TRUE)
}

#' Stop at text whose bytes are not characters, before a fit is spent on it
#' @noRd
check_encoding <- function(text, arg) {
  text <- as.character(text)
  broken <- unique(text[!validEnc(text) | Encoding(text) == "bytes"])
  if (length(broken) > 0L) {
    abort_ogbart(c(
      "{.arg {arg}} has names in a broken encoding: {list_few(broken)}.",
      i = "Read the file with its {.arg fileEncoding}, or use {.fn iconv}."
    ))
  }
  invisible(text)
}
