#' Draws for rstantools and bayesplot
#'
#' Methods for rstantools' generics, whose results go straight into bayesplot's
#' posterior predictive checks.
#'
#' * `posterior_epred()` is `predict(type = "draws")`: the mean response, the
#'   probability of the event or of each class, or the median survival time.
#' * `posterior_predict()` draws one new observation for each draw and row. A
#'   binary one is 0 or 1, one of several classes is its position among them,
#'   and a survival time is never censored.
#' * `log_lik()` is [pointwise_log_likelihood()], for new rows too.
#'
#' @inheritParams predict.ogbart
#' @param ... `covariates`, `offset`, `assay` and `rescale`, as in
#'   [predict.ogbart()].
#' @param draws How many draws to return, spread evenly; by default all.
#' @param seed Fixes the noise and leaves R's random stream alone. By default it
#'   is drawn from that stream.
#' @param y The response of `newdata`, unless the fit's formula finds it there.
#' @return A draws by rows matrix. With several classes, `posterior_epred()` has
#'   a third dimension for them.
#' @examplesIf requireNamespace("rstantools", quietly = TRUE)
#' data <- simulate_grouped(n = 60, p = 10, seed = 1)
#' fit <- ogbart(data$X, data$y, draws = 100, chains = 2, seed = 1)
#' replicates <- rstantools::posterior_predict(fit, draws = 20, seed = 1)
#' if (requireNamespace("bayesplot", quietly = TRUE)) {
#'   bayesplot::ppc_dens_overlay(data$y, replicates)
#' }
#' @name ogbart-rstantools
NULL

# nolint start: object_name_linter.

#' @rdname ogbart-rstantools
#' @exportS3Method rstantools::posterior_epred
posterior_epred.ogbart <- function(object, newdata = NULL, ..., draws = NULL) {
  predict(spread_draws(open_fit(object), draws), newdata, type = "draws", ...)
}

#' @rdname ogbart-rstantools
#' @exportS3Method rstantools::posterior_predict
posterior_predict.ogbart <- function(object, newdata = NULL, ..., draws = NULL,
                                     weights = NULL, seed = NULL) {
  fit <- open_fit(object)
  family <- family_of(fit$data)
  rows <- rows_to_predict(fit, newdata, ...)
  n <- nrow(rows$x)
  weights <-
    weights_to_predict(fit, weights, n, is.null(newdata), !family$discrete)
  fit <- spread_draws(fit, draws)
  check_draws_memory(fit, n, copies = 5 * n_links(fit))
  link <- link_draws(fit, rows)
  latent <- with_fixed_seed(settle_seed(seed), add_noise(fit, link, weights))
  y <- family$observe(fit, latent)
  matrix(y, n_draws(fit), n, dimnames = list(NULL, rows$names))
}

#' @rdname ogbart-rstantools
#' @exportS3Method rstantools::log_lik
log_lik.ogbart <- function(object, newdata = NULL, ..., y = NULL,
                           weights = NULL) {
  fit <- open_fit(object)
  new <- rows_with_response(fit, newdata, y, ..., weights = weights)
  log_likelihood_of(fit, new$rows, new)
}

# nolint end

#' The fit with exactly `draws` of its draws, as one chain
#' @noRd
spread_draws <- function(fit, draws) {
  if (is.null(draws)) {
    return(fit)
  }
  draws <- check_count(draws, max = n_draws(fit))
  as_one_chain(fit, spread_sample(seq_len(n_draws(fit)), draws))
}
