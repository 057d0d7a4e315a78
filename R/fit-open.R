#' Stop unless `fit` is a whole fit in a format that this version reads
#'
#' Rust checks the trees themselves whenever it reads them. The values of X are
#' not checked, since that would take longer than most results.
#' @noRd
check_fit <- function(fit) {
  if (!inherits(fit, "ogbart") || !is.list(fit)) {
    abort_ogbart("Expected a fit from {.fn ogbart}.", "fit")
  }
  version <- fit$format_version
  if (is_counts(version) && version > FORMAT_VERSION) {
    abort_ogbart(c(
      "This fit has format {version}, from a later version of ogbart.",
      i = "Update the package to open it."
    ), "fit")
  }
  for (part in names(FIT_CHECKS)) {
    holds <- tryCatch(
      all(FIT_CHECKS[[part]](fit)),
      error = function(error) FALSE, warning = function(warning) FALSE
    )
    if (!isTRUE(holds)) {
      abort_ogbart("The fit is damaged: its {part} cannot be used.", "fit")
    }
  }
  invisible(fit)
}

# Each of these is TRUE if `x` has that type, `n` elements and no NA.

is_within <- function(x, n, min, max) {
  length(x) == n && !anyNA(x) && (n == 0L || (min(x) >= min && max(x) <= max))
}

is_counts <- function(x, n = 1L, min = 1L, max = .Machine$integer.max) {
  is.integer(x) && is_within(x, n, min, max)
}

is_index <- function(x, max, n = length(x)) is_counts(x, n, 1L, max)

is_numbers <- function(x, n = 1L, min = -.Machine$double.xmax,
                       max = .Machine$double.xmax) {
  is.double(x) && is_within(x, n, min, max)
}

is_positive <- function(x, n = 1L, max = .Machine$double.xmax) {
  is_numbers(x, n, 0, max) && all(x > 0)
}

is_flags <- function(x, n = 1L) is.logical(x) && is_within(x, n, FALSE, TRUE)

is_text <- function(x, n = length(x)) {
  is.character(x) && length(x) == n && !anyNA(x)
}

is_frame <- function(x, n = nrow(x)) {
  is.data.frame(x) && nrow(x) == n && all(lengths(x) == n)
}

is_number_matrix <- function(x, rows, columns) {
  is.matrix(x) && all(dim(x) == c(rows, columns)) &&
    is_numbers(x, length(x)) && is_text(colnames(x), columns)
}

#' Whether `x` is a list whose elements all pass `test`
#' @noRd
is_list_of <- function(x, test) {
  rlang::is_bare_list(x) && all(vapply(x, function(part) all(test(part)), NA))
}

is_terms <- function(terms) {
  is.null(terms) || is_list_of(terms, function(term) {
    c(
      is.language(term$call), is_text(term$label, 1L), is_text(term$variables),
      is.environment(term$env)
    )
  })
}

run_is_whole <- function(fit) {
  run <- fit$run
  c(
    rlang::is_string(run$sampler, c("collapsed", "gibbs")),
    is_counts(run$chains), is_counts(run$draws),
    is_counts(run$warmup, min = 0L), is_counts(run$thin, max = 1e8),
    is_counts(run$seed, min = -Inf), is_flags(run$self_set),
    is.logical(run$converged), length(run$converged) == 1L,
    is_positive(run$target, max = 0.5)
  )
}

predictors_are_whole <- function(fit) {
  data <- fit$data
  p <- ncol(data$x)
  n_levels <- data$variables$n_levels
  layout <- data$layout
  c(
    is.matrix(data$x), is.double(data$x), is_frame(data$variables, p),
    is_text(data$variables$name, p), is_text(data$variables$column, p),
    is.list(data$levels), length(data$levels) == p, is_counts(n_levels, p, 0L),
    n_levels == 0L | n_levels == lengths(data$levels),
    is_list_of(data$levels[lengths(data$levels) > 0L], is.character),
    is.null(data$row_names) || is.character(data$row_names),
    length(data$row_names) %in% c(0L, nrow(data$x)),
    is_text(layout$columns), is_flags(layout$named),
    is_index(layout$trees, length(layout$columns), p),
    is_index(layout$linear, length(layout$columns)),
    is_terms(data$recipe$predictors), is_terms(data$recipe$offset)
  )
}

response_is_whole <- function(fit) {
  data <- fit$data
  response <- data$response
  n <- nrow(data$x)
  is_binary <- function(x) is_numbers(x, n) && all(x == 0 | x == 1)
  c(
    rlang::is_string(response$family, names(FAMILIES)),
    is_numbers(response$y, n),
    is.null(data$weights) || is_positive(data$weights, n),
    is.null(data$offset) || is_numbers(data$offset, n),
    switch(response$family,
      probit = c(
        is_binary(response$y), is.atomic(response$labels),
        length(response$labels) == 2L, !anyNA(response$labels),
        sum(data$weights) <= MOST_COUNTED_ROWS
      ),
      survival = c(is_positive(response$y, n), is_binary(response$status))
    )
  )
}

covariates_are_whole <- function(fit) {
  plan <- fit$data$design
  k <- length(plan$kept)
  if (k == 0L) {
    return(is.null(fit$data$covariates) && is.null(fit$coefficients))
  }
  values <- length(plan$terms) + length(fit$data$layout$linear)
  c(
    is_number_matrix(fit$data$covariates, nrow(fit$data$x), k),
    is_number_matrix(fit$coefficients, n_draws(fit), k),
    is_terms(plan$terms), is_text(plan$columns),
    is_index(plan$kept, length(plan$columns)), length(plan$levels) == values,
    is_list_of(plan$levels, function(x) is.null(x) || is_text(x)),
    length(plan$effects) > 0L,
    is_list_of(plan$effects, function(effect) {
      n <- max(length(effect$variables), 1L)
      is_index(effect$variables, values, n) && is_index(effect$coding, 2L, n)
    })
  )
}

groups_are_whole <- function(fit) {
  info <- fit$data$group_info
  membership <- fit$membership
  n <- length(fit$data$groups)
  members <- length(membership$q)
  c(
    is_flags(fit$data$grouped), is_frame(info, n), is_text(info$name, n),
    identical(info$size, unname(lengths(fit$data$groups))),
    is_flags(info$singleton, n), is_index(info$set, n, n),
    info$set[info$set] == info$set,
    members > 0L, is_index(membership$group, n, members),
    !is.unsorted(membership$group),
    is_index(membership$variable, ncol(fit$data$x), members),
    is_numbers(membership$q, members, 0, 1),
    is_numbers(membership$lambda, n, 0, 1),
    abs(sum(membership$lambda) - 1) < 1e-6,
    abs(sum(membership$q) - sum(membership$lambda > 0)) < 1e-3
  )
}

audit_is_whole <- function(fit) {
  audit <- fit$data$audit
  lists <- c(
    "absent", "ambiguous", "emptied", "ungrouped", "covariates",
    "dropped_covariates"
  )
  c(
    inherits(audit, "ogbart_audit"), is_flags(audit$grouped),
    is_frame(audit$groups), is_frame(audit$inexact),
    is_counts(audit$n_members, min = 0L), is_counts(audit$n_matched, min = 0L),
    is_list_of(unclass(audit)[lists], is.character),
    is_list_of(audit$identical, is_text),
    rlang::is_string(audit$rule, c("singleton", "pool", "drop"))
  )
}

prior_is_whole <- function(fit) {
  prior <- fit$prior
  remade <- lapply(prior, function(x) {
    if (is_exp_prior(x)) exp_prior(x$mean) else x
  })
  # The weights may be many, and the memberships have taken their place.
  remade[c("lambda", "q")] <- NULL
  remade <- do.call(ogbart_prior, remade)
  remade[c("lambda", "q")] <- prior[c("lambda", "q")]
  identical(prior, remade)
}

scaling_is_whole <- function(fit) {
  scaling <- fit$scaling
  k <- length(fit$data$design$kept)
  c(
    is_numbers(scaling$center), is_positive(scaling$scale),
    is_positive(scaling$weight),
    is.null(scaling[["sigma"]]) || is_positive(scaling[["sigma"]]),
    k == 0L || is_numbers(scaling$covariate_center, k),
    k == 0L || is_positive(scaling$covariate_scale, k)
  )
}

parameters_are_whole <- function(fit) {
  draws <- fit$parameters
  n <- n_draws(fit)
  scales <- c(if (fit$data$response$family != "probit") "sigma", "leaf_scale")
  branches <- draws[, "branches"]
  c(
    is_text(colnames(draws)),
    is_positive(draws[, scales], n * length(scales)),
    is_positive(draws[, c("alpha", "psi")], 2 * n, Inf),
    is_numbers(branches, n, 0), branches == round(branches),
    is_numbers(draws[, "log_likelihood"], n, -Inf, Inf)
  )
}

trees_are_whole <- function(fit) {
  forests <- fit$forests
  trees <- as.double(n_draws(fit)) * fit$prior$trees
  nodes <- 2 * sum(fit$parameters[, "branches"]) + trees
  c(
    is.integer(forests$node), length(forests$node) == nodes,
    is.double(forests$value), length(forests$value) == nodes,
    is.double(forests$bandwidth), length(forests$bandwidth) == trees
  )
}

states_are_whole <- function(fit) {
  length(fit$states) == fit$run$chains &&
    is_list_of(fit$states, function(state) {
      scales <- state[c("sigma", "leaf_scale", "alpha", "psi")]
      is_list_of(scales, is_positive) && is.raw(state$rng)
    })
}

# In order, since each may rely on those before it.
FIT_CHECKS <- list(
  "format version" = function(fit) {
    identical(fit$format_version, FORMAT_VERSION)
  },
  "run settings" = run_is_whole,
  predictors = predictors_are_whole,
  response = response_is_whole,
  covariates = covariates_are_whole,
  groups = groups_are_whole,
  "group audit" = audit_is_whole,
  prior = prior_is_whole,
  scaling = scaling_is_whole,
  "parameter draws" = parameters_are_whole,
  trees = trees_are_whole,
  "chain states" = states_are_whole
)
