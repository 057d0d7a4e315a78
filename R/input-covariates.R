#' Read any form of `covariates`
#'
#' @return `values`, a named list of variables; the `terms` that find them in
#'   new rows; `effects`, a list with the variables that each effect multiplies
#'   and their coding (1 for contrasts, 2 for all levels, as in `terms.object`);
#'   and the names `taken` from the features, which leave the trees.
#' @noRd
read_covariates <- function(covariates, samples) {
  if (is.null(covariates) || inherits(covariates, "ogbart_covariates")) {
    covariates
  } else if (inherits(covariates, "formula")) {
    covariates_from_formula(covariates, samples)
  } else if (names_columns(covariates, samples)) {
    terms <- lapply(setdiff(covariates, c(NA, "")), column_term)
    values <- evaluate_terms(
      terms, samples, "{.arg covariates} was read as column names."
    )
    new_covariates(values, terms, taken = covariates)
  } else {
    covariates_from_values(covariates, samples)
  }
}

new_covariates <- function(values, terms, taken,
                           effects = main_effects(seq_along(values))) {
  structure(
    list(values = values, terms = terms, effects = effects, taken = taken),
    class = "ogbart_covariates"
  )
}

main_effects <- function(variables) {
  lapply(variables, function(i) list(variables = i, coding = 1L))
}

names_columns <- function(covariates, samples) {
  is.character(covariates) && is.null(dim(covariates)) &&
    (length(covariates) != samples$n ||
       all(covariates %in% variable_names(samples)))
}

covariates_from_formula <- function(formula, samples) {
  if (length(formula) != 2L || "." %in% all.vars(formula)) {
    abort_ogbart(paste(
      "A formula for {.arg covariates} must be one-sided and name its terms,",
      "as {.code ~ age + sex} does."
    ))
  }
  parsed <- stats::terms(formula)
  lapply(as.list(attr(parsed, "variables"))[-1L], check_not_special)
  if (!is.null(attr(parsed, "offset"))) {
    abort_ogbart("Give an offset in {.arg offset}, not in {.arg covariates}.")
  }
  coding <- attr(parsed, "factors")
  if (length(coding) == 0L) {
    return(NULL)
  }
  used <- rowSums(coding) > 0L
  coding <- unname(coding[used, , drop = FALSE])
  calls <- as.list(attr(parsed, "variables"))[-1L][used]
  compiled <- compile_terms(calls, samples, environment(formula))
  effects <- lapply(seq_len(ncol(coding)), function(k) {
    variables <- which(coding[, k] > 0L)
    list(variables = variables, coding = coding[variables, k])
  })
  new_covariates(
    compiled$values, compiled$terms, term_variables(compiled$terms), effects
  )
}

covariates_from_values <- function(covariates, samples) {
  values <- covariate_columns(covariates, samples)
  # A copy of one of the features leaves the trees, as if it had been named.
  position <- match(names(values), feature_names(samples$features))
  shared <- which(!is.na(position))
  twins <- feature_list(samples$features, position[shared])
  same <- as.logical(Map(same_values, values[shared], twins))
  new_covariates(values, lapply(names(values), column_term), names(twins)[same])
}

#' A vector, matrix or data frame as a named list of columns
#' @param unnamed The names to use if it has none.
#' @noRd
covariate_columns <- function(covariates, samples, unnamed = NULL) {
  covariates <- plain_values(covariates)
  if (!rlang::is_bare_list(covariates)) {
    check_aligned(covariates, samples, "covariates")
  }
  if (is.atomic(covariates) && length(dim(covariates)) < 2L) {
    covariates <- list(covariates)
  } else if (is.character(covariates)) {
    covariates <- feature_list(covariates, seq_len(ncol(covariates)))
  }
  given <- read_samples(covariates, NULL, "covariates")
  check_aligned(seq_len(given$n), samples, "covariates")
  names <- feature_names(given$features)
  if (!given$named) {
    names <- fill_names(
      if (length(unnamed) == length(names)) unnamed, length(names), "covariate"
    )
  }
  stats::setNames(
    feature_list(given$features, seq_along(names)), distinct_labels(names)
  )
}

#' The full-rank covariate matrix, and the `plan` that builds it for new rows
#' @param linear Further columns: those of X that had group label 0.
#' @noRd
design_covariates <- function(covariates, linear, samples) {
  values <- c(covariates$values, linear)
  if (length(values) == 0L) {
    return(list(dropped = character()))
  }
  plan <- list(
    terms = covariates$terms,
    effects = c(
      covariates$effects,
      main_effects(length(covariates$values) + seq_along(linear))
    ),
    levels = unname(Map(covariate_levels, values, names(values)))
  )
  check_covariate_count(plan, values, samples$n)
  full <- covariate_matrix(values, plan, samples$n)
  plan$columns <- colnames(full)
  plan$kept <- independent_columns(full)
  dropped <- colnames(full)[setdiff(seq_len(ncol(full)), plan$kept)]
  if (length(dropped) > 0L) {
    inform_ogbart(paste(
      "Dropped {count_of(length(dropped), 'covariate')} as constant or",
      "collinear with the others: {list_few(dropped, 20)}."
    ), "covariates")
  }
  list(matrix = kept_covariates(full, plan), plan = plan, dropped = dropped)
}

kept_covariates <- function(full, plan) {
  if (length(plan$kept) > 0L) full[, plan$kept, drop = FALSE]
}

#' A factor keeps its order, since its first level is the reference
#' @noRd
covariate_levels <- function(value, label) {
  if (!is.numeric(value)) check_encoding(unique(value), label)
  if (is.factor(value)) {
    levels(factor(value))
  } else if (is.character(value)) {
    levels <- sorted_values(value)
    check_text_column(levels, length(value), label)
    levels
  }
}

check_covariate_count <- function(plan, values, n) {
  width <- pmax(lengths(plan$levels) - 1L, vapply(values, NCOL, numeric(1L)))
  count <- sum(vapply(plan$effects, function(e) prod(width[e$variables]), 0))
  if (count >= n || count > 1000) {
    abort_ogbart(c(
      "The covariates make {count_of(count, 'column')} for {n} rows.",
      i = "There must be fewer columns than rows, and at most 1,000.",
      i = "They are always in the model, so keep them few; the rest go in X."
    ))
  }
  check_input_size(c(n, count), "covariates")
}

covariate_matrix <- function(values, plan, n) {
  blocks <- Map(covariate_block, values, names(values), plan$levels, n)
  effects <- lapply(plan$effects, function(effect) {
    Reduce(multiply_blocks, Map(
      function(block, levels, coding) {
        contrasts <- length(levels) > 1L && coding == 1L
        if (contrasts) block[, -1L, drop = FALSE] else block
      },
      blocks[effect$variables], plan$levels[effect$variables], effect$coding
    ))
  })
  full <- do.call(cbind, effects)
  colnames(full) <- distinct_labels(colnames(full))
  full
}

#' One variable as columns: its numbers, or an indicator for each level
#' @noRd
covariate_block <- function(value, label, levels, n) {
  columns <- spread_column(value, label)
  missing <- if (is.factor(value)) is.na(as.character(value)) else is.na(value)
  check_each_row(
    rowSums(matrix(missing, n)) > 0L, label, "is missing",
    "Covariates must be complete. Columns of X may have missing values."
  )
  block <- encode_features(
    columns, rep(list(levels), length(columns)), names(columns), "covariates"
  )
  if (length(levels) > 0L) {
    block <- 1 * outer(block[, 1L], seq_along(levels), `==`)
    colnames(block) <- if (length(levels) > 1L) paste0(label, levels) else label
  }
  block
}

multiply_blocks <- function(a, b) {
  i <- rep(seq_len(ncol(a)), times = ncol(b))
  j <- rep(seq_len(ncol(b)), each = ncol(a))
  product <- a[, i, drop = FALSE] * b[, j, drop = FALSE]
  colnames(product) <- paste(colnames(a)[i], colnames(b)[j], sep = ":")
  product
}

#' Columns that an intercept and earlier columns do not explain
#' @noRd
independent_columns <- function(x) {
  # Without centring, a large mean (a date in seconds) would look constant.
  centred <- sweep(x, 2L, colMeans(x))
  rounding <- colSums(abs(centred)) <= 1e-13 * colSums(abs(x))
  centred[, rounding] <- 0
  decomposition <- qr(centred)
  sort(decomposition$pivot[seq_len(decomposition$rank)])
}
