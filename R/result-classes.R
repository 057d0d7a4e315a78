# Which class a variable or group marks, where each class has a forest.

#' For items `1..n_items`, the class whose link their branches move most
#'
#' Counting branches would mislead: the forests share their variables, so each
#' borrows the others' for splits of no consequence.
#' @param item The item of each branch, or `NA`.
#' @return `NULL` for a fit with one link; `NA` for an item with no branch.
#' @noRd
marked_classes <- function(fit, branches, item, n_items) {
  classes <- link_columns(fit)
  if (is.null(classes)) {
    return(NULL)
  }
  explainer <- new_explainer(fit, "variable", rows = 100L)
  kept <- which(!is.na(item))
  variable <- branches$variable[kept]
  uses <- tabulate(branches$variable)[variable]
  moves <- matrix(0, n_items, length(classes))
  for (link in seq_along(classes)) {
    squares <- colSums(shapley_means(explainer, link, explainer$reference)^2)
    moves[, link] <- sum_by(squares[variable] / uses, item[kept], n_items)
  }
  replace(classes[max.col(moves, "first")], rowSums(moves) == 0, NA)
}

#' Add to each label the class that it marks, if there is one
#' @noRd
mark_class <- function(labels, class) {
  marks <- which(!is.na(class))
  replace(labels, marks, paste0(labels[marks], " (marks ", class[marks], ")"))
}
