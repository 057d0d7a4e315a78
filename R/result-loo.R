#' Pointwise log likelihood and approximate leave-one-out cross-validation
#'
#' `pointwise_log_likelihood()` evaluates each training row under each draw.
#' The method for [loo::loo()] passes that matrix to Pareto smoothed importance
#' sampling, with the relative efficiency of the chains.
#'
#' Survival densities are those of the time, not of its log, and a censored row
#' contributes the probability of surviving past its time. A class of
#' weight `w` contributes `w` times its log probability, so its copies are left
#' out together.
#'
#' Trees can follow single rows closely, above all when predictors outnumber
#' rows. If `loo()` reports high Pareto k values, use [cv_ogbart()], which
#' refits the model. Do so too with random intercepts, where `loo()` leaves out
#' one row and keeps the others of its patient.
#'
#' @param fit,x A fit from [ogbart()].
#' @param ... Must be empty.
#' @param save_psis,cores As in [loo::loo()].
#' @return `pointwise_log_likelihood()` gives a draws by rows matrix, with the
#'   first chain's draws first. `loo()` gives a `psis_loo` object.
#' @examples
#' set.seed(1)
#' X <- matrix(runif(300), 60)
#' y <- 3 * X[, 1] + rnorm(60, sd = 0.3)
#' fit <- ogbart(X, y, draws = 100, chains = 2, seed = 1)
#'
#' dim(pointwise_log_likelihood(fit))
#' if (requireNamespace("loo", quietly = TRUE)) loo::loo(fit)
#' @export
pointwise_log_likelihood <- function(fit) {
  fit <- open_fit(fit)
  log_likelihood_of(fit, training_rows(fit$data), fit$data)
}

#' @param data The `response` and `weights` of `rows`.
#' @noRd
log_likelihood_of <- function(fit, rows, data) {
  check_draws_memory(fit, nrow(rows$x), copies = 2)
  counts <- row_counts(data)
  draws <- do.call(cbind, map_link_chunks(fit, rows, function(link, index) {
    log_density_draws(fit, link, data, index) *
      rep(counts[index], each = nrow(link))
  }))
  colnames(draws) <- rows$names
  draws
}

#' @rdname pointwise_log_likelihood
#' @exportS3Method loo::loo
loo.ogbart <- function(x, ..., save_psis = FALSE, # nolint: object_name_linter.
                       cores = getOption("mc.cores", 1L)) {
  x <- open_fit(x)
  check_no_dots(...)
  check_draws_memory(x, nobs(x), copies = if (check_flag(save_psis)) 4 else 2)
  log_likelihood <- unname(pointwise_log_likelihood(x))
  # Row by row, since loo's methods for a matrix copy it many times.
  efficiency <- vapply(seq_len(ncol(log_likelihood)), function(row) {
    # Scaling changes no efficiency, and avoids underflow.
    likelihood <- exp(log_likelihood[, row] - max(log_likelihood[, row]))
    dim(likelihood) <- c(x$run$draws, x$run$chains, 1L)
    loo::relative_eff(likelihood, cores = 1L)
  }, 0)
  result <- warn_once(loo::loo(
    function(data_i, draws) draws[, data_i[[1L]]],
    data = cbind(row = seq_along(efficiency)), draws = log_likelihood,
    r_eff = replace(efficiency, !is.finite(efficiency), 1),
    save_psis = save_psis, cores = check_count(cores)
  ))
  # With it, loo_compare() warns about fits to different responses.
  structure(result, yhash = response_hash(x$data$response))
}

#' Which class is the event, and how the classes are ordered, changes no density
#' @noRd
response_hash <- function(response) {
  y <- response$y
  if (!is.null(response$labels)) y <- match(y, unique(y))
  rlang::hash(c(y, response$status) + 0)
}
