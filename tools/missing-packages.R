# Prints the packages, in the DESCRIPTION fields given as arguments, that are
# absent or too old. It runs before anything is installed, so it uses base R.

is_installed <- function(name, minimum) {
  nzchar(system.file(package = name)) &&
    utils::packageVersion(name) >= minimum
}

fields <- read.dcf("DESCRIPTION", fields = commandArgs(trailingOnly = TRUE))
entries <- gsub("[[:space:]]", "", unlist(strsplit(fields, ",")))
packages <- sub("[(].*", "", entries)
minimum <- ifelse(grepl(">=", entries), gsub(".*>=|[)]", "", entries), "0.0")
cat(unique(packages[!mapply(is_installed, packages, minimum)]))
