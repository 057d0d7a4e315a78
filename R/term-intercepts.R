# Random intercepts, a term for each of `data$clusters`.

intercept_terms <- function(fit) {
  clusters <- as.character(names(fit$data$clusters))
  terms <- lapply(clusters, function(name) {
    list(clusters = name, for_sampler = function(rows) {
      of_row <- rows$clusters[[name]]
      list(
        of_row = as.integer(of_row), levels = nlevels(of_row),
        scale = size_law(INTERCEPT_SD, fit), absent = 0
      )
    })
  })
  rlang::set_names(terms, intercept_names(clusters))
}

# Half-Cauchy for a measured response. Classes that never differ within a level
# put no upper limit on the spread, so there the prior has to.
INTERCEPT_SD <- list(
  measured = list(scale = 1), class = list(median = 0.8, spread = 1)
)

#' A cluster may be called anything, even what the sampler calls something else
#' @noRd
intercept_names <- function(clusters) {
  taken <- c(
    "covariates", "curves", "background", "node", "value", "bandwidth", "rng",
    "sigma", "outlier_rate", "cutpoint", "leaf_scale", "gamma", "delta",
    "median_bandwidth", "intercept", "tree_size", "alpha", "psi", "branches",
    "log_likelihood"
  )
  utils::tail(make.unique(c(taken, clusters)), length(clusters))
}

#' What Rust needs to add a term's intercepts at `rows`
#'
#' A new level is one more, drawn from the population. Its draws are fixed
#' normal scores with a mean of zero, so predictions need no seed.
#' @noRd
intercepts_at <- function(fit, name, of_row, link) {
  intercepts <- term_draws(fit, name, link)
  of_row <- as.integer(of_row)
  if (anyNA(of_row)) {
    links <- n_links(fit)
    sd <- indexed_names(sprintf("sd[%s]", name), links, link_columns(fit))[link]
    seed <- match(name, names(fit$effects)) * links + link
    scores <- stats::qnorm(stats::ppoints(n_draws(fit)))
    new <- with_fixed_seed(seed, scores[sample.int(length(scores))]) *
      fit$parameters[, sd] / fit$scaling$scale
    intercepts <- cbind(intercepts, new - mean(new))
    of_row[is.na(of_row)] <- ncol(intercepts)
  }
  list(of_row = of_row, intercepts = intercepts)
}
