#' `fit` in today's format, or an error. Every entry point starts with this.
#'
#' Only the sizes that tie its parts together are checked here, since R would
#' silently recycle a part of the wrong length. Rust checks all that it reads.
#' @noRd
open_fit <- function(fit) {
  if (!inherits(fit, "ogbart") || !is.list(fit)) {
    abort_ogbart("Expected a fit from {.fn ogbart}.", "fit")
  }
  version <- fit$format_version
  check_part("format version", rlang::is_scalar_integer(version), version > 0L)
  if (version > FORMAT_VERSION) {
    abort_ogbart(c(
      "This fit has format {version}, from a later version of ogbart.",
      i = "Update the package to open it."
    ), "fit")
  }
  check_sizes(fit)
  if (!is.null(fit$sparse)) {
    check_part("draws for findings", is.list(fit$sparse))
    check_sizes(sparse_fit(fit))
  }
  if (version == 1L) from_format_1(fit) else fit
}

check_sizes <- function(fit) {
  for (part in c("data", "prior", "membership", "scaling", "run", "forests")) {
    check_part(part, is.list(fit[[part]]))
  }
  data <- fit$data
  by_row <- list(data$response$y, data$weights, data$offset, data$covariates)
  check_part(
    "data",
    rlang::is_string(data$response$family, names(families())),
    vapply(by_row, NROW, 1L) %in% c(0L, nrow(data$x)),
    NROW(data$variables) == ncol(data$x)
  )
  counts <- c(fit$run[c("chains", "draws", "thin")], fit$prior["trees"])
  check_part("run settings", vapply(counts, rlang::is_scalar_integer, NA))
  draws <- as.double(fit$run$chains) * fit$run$draws
  check_part("chain states", length(fit$states) == fit$run$chains)
  check_part(
    "parameter draws",
    nrow(fit$parameters) == draws, "branches" %in% colnames(fit$parameters),
    vapply(c(fit$effects, fit["coefficients"]), NROW, 1L) %in% c(0, draws)
  )
  trees <- draws * trees_per_draw(fit)
  nodes <- 2 * sum(fit$parameters[, "branches"]) + trees
  check_part(
    "trees",
    lengths(fit$forests[c("node", "value")]) == nodes,
    length(fit$forests$bandwidth) == trees
  )
}

#' Stop unless each condition in `...` holds, taking them in turn
#' @noRd
check_part <- function(part, ...) {
  for (i in seq_len(...length())) {
    if (length(...elt(i)) == 0L || !isTRUE(all(...elt(i)))) {
      abort_ogbart("The fit is damaged: its {part} cannot be used.", "fit")
    }
  }
}
