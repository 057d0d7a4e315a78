#' How the groups matched the data
#'
#' Gene sets name genes that the data lack, and the data hold genes that are in
#' no set. [ogbart()] sums this up in one message; `group_audit()` gives the
#' whole account.
#'
#' @param fit A fit from [ogbart()].
#' @param x An audit.
#' @param ... Must be empty.
#' @return A list of class `ogbart_audit`:
#' \describe{
#'   \item{`groups`}{A data frame with a row for each group, in the order given:
#'     its `name`, the number of distinct members `listed`, and its `size` in
#'     the fit. A member counts once for each column that has its name.}
#'   \item{`n_members`, `n_matched`}{How many distinct members the groups list,
#'     and how many of them matched a column.}
#'   \item{`inexact`}{A data frame of each `member` that matched a `column` only
#'     despite case, spaces or the changes that [read.csv()] makes to names.}
#'   \item{`absent`, `ambiguous`}{The members that were left out because they
#'     fit no column, or had no exact match and no single inexact one.}
#'   \item{`emptied`}{The groups that were left out because no member remained.}
#'   \item{`identical`}{A list of the sets of groups with the same columns.}
#'   \item{`ungrouped`, `rule`}{The columns in no group, and what became of
#'     them: `"singleton"`, `"pool"` or `"drop"`.}
#'   \item{`covariates`}{The columns that left the trees to be covariates.}
#'   \item{`dropped_covariates`}{The constant or collinear covariates.}
#'   \item{`grouped`}{Whether groups were given.}
#' }
#' @seealso [read_gmt()]
#' @examples
#' groups <- list(
#'   engine = c("cyl", "disp", "HP", "turbo"),
#'   body = c("wt", "disp"),
#'   comfort = "radio"
#' )
#' fit <- ogbart(
#'   mtcars[-1], mtcars$mpg, groups,
#'   draws = 100, chains = 2, seed = 1
#' )
#' group_audit(fit)
#' group_audit(fit)$absent
#' @export
group_audit <- function(fit) {
  fit <- open_fit(fit)
  fit$data$audit
}

new_audit <- function(listed, grouping, labels, fixed, dropped_covariates) {
  if (is.null(listed)) listed <- match_groups(list(), character())
  info <- grouping$info
  size <- info$size[match(listed$names, info$name)]
  size[is.na(size)] <- 0L
  twins <- info[info$set %in% info$set[duplicated(info$set)], ]
  structure(
    list(
      grouped = length(listed$names) > 0L,
      groups = data.frame(
        name = listed$names, listed = listed$n_listed, size = size
      ),
      n_members = listed$n_members,
      n_matched = listed$n_members - length(listed$absent) -
        length(listed$ambiguous),
      inexact = listed$inexact,
      absent = listed$absent,
      ambiguous = listed$ambiguous,
      emptied = listed$names[size == 0L],
      identical = unname(split(twins$name, twins$set)),
      ungrouped = labels[grouping$ungrouped],
      rule = grouping$rule,
      covariates = labels[sort(fixed)],
      dropped_covariates = dropped_covariates
    ),
    class = "ogbart_audit"
  )
}

audit_headline <- function(audit) {
  if (!audit$grouped) {
    return("No groups were given")
  }
  sprintf(
    "Matched %s of %s in %s",
    with_commas(audit$n_matched), count_of(audit$n_members, "member"),
    count_of(nrow(audit$groups), "group")
  )
}

#' What is worth telling: a list of names for each finding, named by its text
#' @noRd
audit_findings <- function(audit) {
  fate <- c(singleton = "kept singly", pool = "pooled", drop = "dropped")
  finding <- function(names, noun, text) {
    if (length(names) > 0L) {
      stats::setNames(list(names), paste(count_of(length(names), noun), text))
    }
  }
  c(
    finding(audit$inexact$member, "member", "matched inexactly"),
    finding(audit$absent, "member", "absent"),
    finding(audit$ambiguous, "member", "ambiguous"),
    finding(audit$emptied, "group", "emptied"),
    finding(unlist(audit$identical), "group", "identical to another"),
    finding(
      audit$ungrouped, "column", sprintf("in no group (%s)", fate[[audit$rule]])
    ),
    finding(audit$covariates, "column", "moved to the covariates")
  )
}

audit_line <- function(audit) {
  findings <- names(audit_findings(audit))
  paste0(
    paste(c(audit_headline(audit), findings), collapse = "; "), ".",
    if (length(findings) > 0L) " See group_audit()."
  )
}

#' @rdname group_audit
#' @export
print.ogbart_audit <- function(x, ...) {
  check_no_dots(...)
  findings <- audit_findings(x)
  shown <- vapply(findings, list_few, character(1L))
  if (nrow(x$inexact) > 0L) {
    shown[[1L]] <- list_few(
      paste0(x$inexact$member, "\" as \"", x$inexact$column)
    )
  }
  writeLines(c(
    paste0(audit_headline(x), "."),
    sprintf("- %s: %s", names(findings), shown),
    if (length(x$dropped_covariates) > 0L) {
      paste("- covariates dropped:", list_few(x$dropped_covariates))
    }
  ))
  invisible(x)
}
