#' Stop unless `fit` is a whole fit in a format that this version reads
#'
#' Rust checks the trees themselves whenever it reads them.
#' @noRd
check_fit <- function(fit) {
  if (!inherits(fit, "ogbart") || !is.list(fit)) {
    abort_ogbart("Expected a fit from {.fn ogbart}.", "fit")
  }
  version <- fit$format_version
  if (rlang::is_scalar_integerish(version) && isTRUE(version > FORMAT_VERSION)) {
    abort_ogbart(c(
      "This fit has format {version}, from a later version of ogbart.",
      i = "Update the package to open it."
    ), "fit")
  }
  for (part in names(FIT_CHECKS)) {
    holds <- tryCatch(
      all(FIT_CHECKS[[part]](fit)),
      error = function(error) FALSE
    )
    if (!isTRUE(holds)) {
      abort_ogbart("The fit is damaged: its {part} cannot be used.", "fit")
    }
  }
  invisible(fit)
}

is_index <- function(x, n) is.integer(x) && min(x) >= 1L && max(x) <= n

FIT_CHECKS <- list(
  "format version" = function(fit) {
    identical(fit$format_version, FORMAT_VERSION)
  },
  "run settings" = function(fit) {
    counts <- unlist(fit$run[c("chains", "draws", "thin")])
    c(length(counts) == 3L, counts >= 1L, is.numeric(fit$run$seed))
  },
  data = function(fit) {
    data <- fit$data
    c(
      is.matrix(data$x), is.double(data$x),
      isTRUE(nrow(data$variables) == ncol(data$x)),
      isTRUE(nrow(data$group_info) == length(data$groups)),
      length(data$response$y) == nrow(data$x),
      isTRUE(data$response$family %in% names(FAMILIES))
    )
  },
  prior = function(fit) {
    c(inherits(fit$prior, "ogbart_prior"), is_index(fit$prior$trees, Inf))
  },
  "group memberships" = function(fit) {
    membership <- fit$membership
    c(
      is_index(membership$group, length(fit$data$groups)),
      is_index(membership$variable, ncol(fit$data$x)),
      lengths(membership[c("group", "variable")]) == length(membership$q),
      length(membership$lambda) == length(fit$data$groups)
    )
  },
  scaling = function(fit) {
    values <- unlist(fit$scaling[c("center", "scale", "weight")])
    c(length(values) == 3L, is.finite(values))
  },
  "parameter draws" = function(fit) {
    has_covariates <- !is.null(fit$data$covariates)
    c(
      isTRUE(nrow(fit$parameters) == n_draws(fit)), !anyNA(fit$parameters),
      NROW(fit$coefficients) == n_draws(fit) * has_covariates
    )
  },
  trees = function(fit) {
    trees <- n_draws(fit) * fit$prior$trees
    nodes <- 2 * sum(fit$parameters[, "branches"]) + trees
    sizes <- lengths(fit$forests[c("node", "value", "bandwidth")])
    c(length(sizes) == 3L, sizes == c(nodes, nodes, trees))
  },
  "chain states" = function(fit) {
    c(length(fit$states) == fit$run$chains, vapply(fit$states, is.list, NA))
  }
)
