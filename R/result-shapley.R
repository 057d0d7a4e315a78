#' Explain predictions by variable or by group
#'
#' Divides each row's prediction, on the link scale, among the variables or the
#' groups and the covariates. A value says how far that input moves this row
#' from the `baseline`, the mean prediction for the training rows. **A row's
#' values plus the baseline equal** `predict(fit, newdata, type = "link")`.
#'
#' These are interventional Shapley values: the mean gain from learning an
#' input, over every order in which the inputs could be learned, while those not
#' yet known take the values of each training row in turn. They are computed
#' exactly for each posterior draw, without random numbers, and then averaged.
#' They describe the model and not a causal effect. Correlated variables that
#' stand in for each other share the credit.
#'
#' Groups may overlap. Every branch of a tree is drawn from one group, as in
#' [attribution()], and is credited to it, so nothing is counted twice. A branch
#' below another on the same variable goes with that one. Identical groups count
#' as one, under the name of the first.
#'
#' If predictions use a background, a small effect of every variable, then every
#' variable has a value, and the largest need not be those of the findings. What
#' a variable adds through the background is divided equally among its groups.
#'
#' @inheritParams inclusion
#' @inheritParams predict.ogbart
#' @param newdata The rows to explain, as in [predict.ogbart()]. `NULL` stands
#'   for the training rows.
#' @param interval The probability that a credible interval holds, such as
#'   `0.95`, or `NULL` for no intervals. They include the draws that leave a
#'   variable out, so most of them reach zero.
#' @param rows The most training rows to compare with. They are spread evenly
#'   over the fitted values. `Inf` takes all.
#' @return A matrix of class `ogbart_shapley`, with a
#'   [plot method][plot.ogbart_shapley]. It has a row for each row of `newdata`,
#'   and a column for each variable or group, each covariate, each random
#'   intercept and any offset. Its attribute `baseline` is a number and, with an
#'   `interval`, the attributes `lower` and `upper` are matrices like it.
#'
#'   A multiclass fit has a link for each class, which gives the result a third
#'   dimension, and a baseline for each class. Like the links, an input's values
#'   sum to zero over the classes.
#' @seealso [effect_sizes()] for a table over all rows.
#' @examples
#' set.seed(1)
#' X <- matrix(runif(600), 60, dimnames = list(NULL, paste0("g", 1:10)))
#' y <- 4 * X[, 1] - 3 * X[, 5] + rnorm(60, sd = 0.3)
#' groups <- list(a = 1:3, b = 2:6, c = 6:10)
#' fit <- ogbart(X, y, groups, draws = 100, chains = 2, seed = 1)
#'
#' values <- shapley(fit, X[1:3, ], "group")
#' values
#' rowSums(values) + attr(values, "baseline")
#' predict(fit, X[1:3, ])
#'
#' plot(shapley(fit, X[1, ], interval = 0.9))
#' plot(shapley(fit))
#' @export
shapley <- function(fit, newdata = NULL, level = "variable", ...,
                    interval = NULL, covariates = NULL, offset = NULL,
                    assay = NULL, rescale = NULL, rows = 1000) {
  fit <- open_fit(fit)
  check_no_dots(...)
  if (!is.null(interval)) check_number(interval, 0, 1, open = TRUE)
  explainer <- new_explainer(fit, level, check_limit(rows))
  rows <- rows_to_predict(fit, newdata, covariates, offset, assay, rescale)
  cells <- 4 * nrow(explainer$info) * n_links(fit)
  if (!is.null(interval)) cells <- 3 * (cells + n_draws(fit))
  check_memory(
    cells * nrow(rows$x), "the Shapley values", "Explain fewer rows at a time."
  )
  over_links <- function(compute, ...) {
    values <- lapply(seq_len(n_links(fit)), function(link) {
      compute(explainer, link, rows, ...)
    })
    names(values) <- link_columns(fit)
    values
  }
  ends <- if (!is.null(interval)) {
    ends <- over_links(shapley_intervals, interval_tails(interval))
    lapply(1:2, function(end) stack_links(lapply(ends, `[[`, end)))
  }
  values <- stack_links(over_links(shapley_means))
  structure(
    values,
    class = c("ogbart_shapley", class(values)),
    baseline = stats::setNames(
      colMeans(as.matrix(link_mean(fit, explainer$reference))),
      link_columns(fit)
    ),
    lower = ends[[1L]], upper = ends[[2L]], interval = interval,
    quantity = link_quantity(fit),
    inputs = if (level == "variable") {
      list(x = rows$x, levels = fit$data$levels, covariates = rows$covariates)
    }
  )
}

link_quantity <- function(fit) {
  family_of(fit$data)$quantity(fit$data$response)[["link"]]
}

#' One matrix, or an array of several
#' @noRd
stack_links <- function(matrices) {
  first <- matrices[[1L]]
  if (length(matrices) == 1L) {
    return(first)
  }
  array(
    unlist(matrices, use.names = FALSE), c(dim(first), length(matrices)),
    c(dimnames(first), list(names(matrices)))
  )
}

shapley_means <- function(explainer, link, rows) {
  trees <- explain_link(explainer, link, "shapley_means", rows = rows)
  others <- lapply(additive_parts(explainer, link, rows), function(part) {
    part(function(draws) t(colMeans(draws)))
  })
  shapley_matrix(explainer, rows, trees, others)
}

#' A matrix like that of `shapley_means()` for each of `tails`
#' @noRd
shapley_intervals <- function(explainer, link, rows, tails) {
  trees <- matrix(
    explain_link(
      explainer, link, "shapley_intervals",
      rows = rows, tail = tails[1L]
    ),
    length(tails)
  )
  others <- lapply(additive_parts(explainer, link, rows), function(part) {
    column_quantiles(part(identity), tails)
  })
  lapply(seq_along(tails), function(end) {
    at_end <- lapply(others, function(quantiles) quantiles[, end])
    shapley_matrix(explainer, rows, trees[end, ], at_end)
  })
}

shapley_matrix <- function(explainer, rows, trees, others) {
  names <- make.unique(c(explainer$info$name, names(others)))
  values <- c(
    trees * explainer$fit$scaling$scale, unlist(others, use.names = FALSE)
  )
  dim(values) <- c(nrow(rows$x), length(names))
  dimnames(values) <- list(rows$names, names)
  values
}

#' The inputs that only add to the link, whose Shapley value is what they add
#' less its mean over the reference
#'
#' @return For each, a function that gives a draws by rows matrix, after its
#'   argument has summarised the draws of the effects.
#' @noRd
additive_parts <- function(explainer, link, rows) {
  fit <- explainer$fit
  reference <- explainer$reference
  linear <- function(effects, basis) {
    centred <- centre_columns(basis(rows), colMeans(basis(reference)))
    function(summarise) tcrossprod(summarise(effects), centred)
  }
  terms <- terms_of(fit)
  names <- colnames(reference$covariates)
  covariates <- lapply(stats::setNames(seq_along(names), names), function(k) {
    slope <- fit$coefficients[, (link - 1L) * length(names) + k]
    curve <- if (!is.null(terms$curves)) term_draws(fit, "curves", link)
    effects <- cbind(slope, if (!is.null(curve)) curve * fit$scaling$scale)
    linear(effects, function(rows) {
      # The other covariates are held still, so they drop out with the mean.
      rows$covariates[, -k] <- 0
      cbind(rows$covariates[, k], if (!is.null(curve)) terms$curves$basis(rows))
    })
  })
  clusters <- unlist(lapply(terms, `[[`, "clusters"))
  intercepts <- Map(function(cluster, term) {
    at <- function(rows, summarise) {
      found <- intercepts_at(fit, term, rows$clusters[[cluster]], link)
      effects <- summarise(found$intercepts * fit$scaling$scale)
      effects[, found$of_row, drop = FALSE]
    }
    function(summarise) at(rows, summarise) - rowMeans(at(reference, summarise))
  }, unname(clusters), names(clusters))
  offset <- if (!is.null(rows$offset)) {
    list(`(offset)` = linear(matrix(1), function(rows) cbind(rows$offset)))
  }
  c(covariates, intercepts, offset)
}

#' @rdname shapley
#' @param x The result of `shapley()`.
#' @param top How many rows, and how many of the largest columns, to print.
#' @export
print.ogbart_shapley <- function(x, top = 6, ...) {
  top <- check_count(top)
  values <- link_array(x)
  shown <- values[
    utils::head(seq_len(nrow(x)), top), leading_columns(values, top), ,
    drop = FALSE
  ]
  if (is.matrix(x)) shown <- array(shown, dim(shown)[1:2], dimnames(shown)[1:2])
  writeLines(c(
    paste0(
      "Shapley values: ", count_of(nrow(x), "row"), " by ",
      count_of(ncol(x), "column"),
      if (any(dim(shown)[1:2] < dim(x)[1:2])) {
        "; the first rows of the largest columns follow"
      }
    ),
    paste0(
      attr(x, "quantity"), " at the baseline: ",
      link_text(attr(x, "baseline"))
    )
  ))
  print(zapsmall(shown, 4L))
  invisible(x)
}

#' A number for each link, after its class if there are several
#' @noRd
link_text <- function(values) {
  toString(trimws(paste(names(values), signif(values, 3L))))
}

#' Rows by columns by links, even if there is one link
#' @noRd
link_array <- function(x) {
  if (!is.matrix(x)) {
    return(x[, , , drop = FALSE])
  }
  array(x, c(dim(x), 1L), c(dimnames(x), list(NULL)))
}

leading_columns <- function(values, top) {
  utils::head(order(-rowSums(colSums(abs(values)))), top)
}
