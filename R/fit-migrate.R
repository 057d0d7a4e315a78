# Opening fits that earlier releases saved. They keep the model that they were
# fitted with, so they predict as before and can be extended.

from_format_1 <- function(fit) {
  fit$format_version <- 2L
  fit$prior[c("preset", "background", "outliers")] <-
    list("paper", FALSE, FALSE)
  fit$scaling$outliers <- FALSE
  fit$effects <- list()
  fit$data["design"] <- list(design_from_format_1(fit$data$design))
  fit["moves"] <- list(NULL)
  if (!is.null(fit$coefficients)) fit <- covariates_from_format_1(fit)
  fit$scaling$covariate_scale <- NULL
  fit
}

#' Their prior was independent, about zero, on each standardised covariate
#' @noRd
covariates_from_format_1 <- function(fit) {
  prior_sd <- family_of(fit$data)$prior$coefficient_sd
  units <- prior_sd / fit$scaling$covariate_scale
  check_part("scaling", length(units) == ncol(fit$coefficients))
  fit$scaling$covariate_basis <- diag(units, length(units))
  fit$scaling$covariate_slope <- 0 * units
  fit$effects$covariates <-
    unname(t(t(fit$coefficients) / (units * fit$scaling$scale)))
  fit$states <- lapply(fit$states, function(state) {
    state$covariates <- state$coefficients / prior_sd
    state
  })
  fit
}

#' It also kept the coding of each effect, which `terms()` works out
#' @noRd
design_from_format_1 <- function(design) {
  if (is.list(design)) design$effects <- lapply(design$effects, `[[`, 1L)
  design
}
