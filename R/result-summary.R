#' Summarise a fit
#'
#' `print()` describes the model and the run, and lists the [credible_sets()]
#' and the leading variables and groups. `summary()` lists more of them, and
#' adds the covariate coefficients, the other parameters and any outliers. Both
#' say whether the run was long enough; if not, continue it with [extend()].
#'
#' Variables are in order of probability, and groups of [evidence][inclusion].
#' Identical groups are listed once, with the probability that any of them is
#' included. Variables that were in no group are not listed among the groups.
#'
#' @param object,x A fit from [ogbart()], or for `print()` its summary.
#' @param top How many variables, and how many groups, to list.
#' @param ... Must be empty for `summary()`. `print()` ignores it, because R
#'   passes on printing options when a fit is part of a list.
#' @return `print()` returns `x` invisibly. `summary()` returns a list of class
#'   `summary.ogbart`:
#'
#'   * `credible_sets`, `credible_group_sets`: [credible_sets()] at each level.
#'     The second is `NULL` for a fit without groups.
#'   * `model`: the `family`, the `event` and `non_event` labels (probit), the
#'     number of `events` (probit and survival), the sizes of three or more
#'     `classes`, and the numbers of `rows`, `variables`, `groups`, `singletons`
#'     and `trees`.
#'   * `run`: the sampler's settings, and whether it `converged` (`NA` if
#'     `draws` was given).
#'   * `background`: whether predictions also use a small effect of every
#'     variable; see [ogbart_prior()].
#'   * `worst_mcse`: the largest Monte Carlo error of the inclusion probability
#'     of any variable or set of identical groups.
#'   * `variables`, `groups`: the leading rows, with columns as in
#'     [inclusion()]. `groups` is `NULL` for a fit without groups. Variables
#'     also have a `direction`: whether the link goes `"up"` or `"down"` as they
#'     rise, or `"unclear"` if the 95% interval of [effect_sizes()] has both
#'     signs or rests on few draws. It is `NA` for a factor of three or more
#'     levels.
#'   * `coefficients` (`NULL` without covariates), `intercepts` (the standard
#'     deviations of any random intercepts) and `parameters` (the others that
#'     are not fixed): the posterior `mean` and `sd`, the `lower` and `upper`
#'     ends of the central 95% interval, [posterior::rhat()] and
#'     [posterior::ess_bulk()].
#'   * `outliers`: the rows that the model sets aside, because their noise is
#'     more likely than not of a wider kind. It has their `row`, `name`,
#'     response, `residual` and that `probability`, and is `NULL` if the model
#'     allows no outliers.
#'   * `moves`: how often each of the sampler's moves was `proposed` and
#'     `accepted`, and their ratio `rate`.
#' @examples
#' set.seed(1)
#' X <- matrix(runif(600), 60, dimnames = list(NULL, paste0("g", 1:10)))
#' y <- 4 * X[, 1] + 3 * X[, 2] + rnorm(60, sd = 0.3)
#' groups <- list(a = 1:3, b = 2:6, c = 6:10)
#' fit <- ogbart(X, y, groups, draws = 100, chains = 2, seed = 1)
#'
#' fit
#' summary(fit, top = 4)
#' @export
summary.ogbart <- function(object, top = 10, ...) {
  object <- open_fit(object)
  check_no_dots(...)
  coefficients <- if (!is.null(object$coefficients)) {
    parameter_table(object, object$coefficients)
  }
  parameters <- parameter_table(object, drop_fixed(object$parameters))
  is_sd <- startsWith(parameters$name, "sd[") &
    !grepl("^sd\\[(background|curves)[],]", parameters$name)
  moves <- object$moves %||% cbind(proposed = 0, accepted = 0)[0L, ]
  overview <- fit_overview(object, top)
  overview$variables$direction <- effect_directions(
    sparse_fit(object), overview$variables$name
  )
  structure(
    c(overview, list(
      coefficients = coefficients,
      intercepts = if (any(is_sd)) new_result(parameters[is_sd, ]),
      parameters = new_result(parameters[!is_sd, ]),
      outliers = outlying_rows(object),
      moves = cbind(moves, rate = moves[, "accepted"] / moves[, "proposed"])
    )),
    class = "summary.ogbart"
  )
}

#' The part of a summary that `print()` shows too
#' @param ... For `inclusion_table()`.
#' @noRd
fit_overview <- function(fit, top, ...) {
  top <- check_count(top)
  converged <- fit$run$converged
  has_background <- !is.null(fit$background)
  fit <- sparse_fit(fit)
  branches <- branch_table(fit)
  variables <- summarise_level(fit, branches, "variable", top, ...)
  groups <- if (!all(fit$data$group_info$singleton)) {
    summarise_level(fit, branches, "group", top, ...)
  }
  list(
    credible_sets = variables$sets,
    credible_group_sets = groups$sets,
    model = model_facts(fit),
    run = replace(fit$run, "converged", converged),
    background = has_background,
    worst_mcse = max(variables$worst_mcse, groups$worst_mcse),
    variables = variables$table,
    groups = groups$table
  )
}

summarise_level <- function(fit, branches, level, top, ...) {
  items <- reported_items(fit, level)
  estimates <- item_estimates(fit, branches, items)
  estimates$prior <- item_priors(fit, items)
  estimates$evidence <- evidence_of(estimates$probability, estimates$prior)
  by <- if (level == "group") "evidence" else "probability"
  rows <- utils::head(rank_items(estimates, items, by), top)
  list(
    sets = credible_table(fit, branches, finding_items(fit, level)),
    table = inclusion_table(fit, branches, items, estimates, rows, ...),
    worst_mcse = max(estimates$mcse)
  )
}

model_facts <- function(fit) {
  response <- fit$data$response
  singleton <- fit$data$group_info$singleton
  c(family = response$family, family_of(fit$data)$facts(response), list(
    rows = length(response$y),
    variables = nrow(fit$data$variables),
    groups = sum(!singleton),
    singletons = sum(singleton),
    trees = fit$prior$trees
  ))
}
