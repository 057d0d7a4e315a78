# Summaries of the posterior predictive distribution. Throughout, `link` is a
# draws by rows matrix from link_draws(). It is only ever built for a chunk of
# rows, which bounds the memory that a prediction takes.

#' Call `fun(link, index)` on blocks of rows; `index` places them in `rows`
#' @noRd
map_link_chunks <- function(fit, rows, fun) {
  if (nrow(rows$x) == 0L) {
    return(list(fun(matrix(0, n_draws(fit), 0L), integer())))
  }
  chunks <- row_chunks(fit, rows)
  sizes <- vapply(chunks, function(chunk) nrow(chunk$x), integer(1L))
  # The summaries make several copies of `link`, so they get it in small blocks.
  width <- max(1, block_cells %/% n_draws(fit))
  map_blocks <- function(chunk, before) {
    link <- link_draws(fit, chunk)
    lapply(index_runs(ncol(link), width), function(block) {
      fun(link[, block, drop = FALSE], before + block)
    })
  }
  do.call(c, Map(map_blocks, chunks, cumsum(sizes) - sizes))
}

block_cells <- 1e5

#' Stack the results of `fun`, which has a row for each column of `link`
#' @noRd
summarise_link <- function(fit, rows, fun) {
  do.call(rbind, map_link_chunks(fit, rows, fun))
}

check_draws_memory <- function(fit, rows, copies) {
  check_memory(
    copies * n_draws(fit) * rows,
    paste(count_of(n_draws(fit), "draw"), "of", count_of(rows, "row")),
    "Use fewer rows at a time, or a fit with fewer draws."
  )
}

#' The weight of each row of `data`, 1 if it has none
#' @noRd
row_weights <- function(data) {
  if (is.null(data$weights)) rep(1, nrow(data$x)) else data$weights
}

#' How many observations each row stands for: only probit weights are counts
#' @noRd
row_counts <- function(data) {
  if (data$response$family != "probit") data$weights <- NULL
  row_weights(data)
}

#' Draws by rows matrix of the standard deviation of the noise around the link
#' @noRd
noise_draws <- function(fit, weights) {
  if (fit$data$response$family == "probit") {
    return(matrix(1, n_draws(fit), length(weights)))
  }
  outer(fit$parameters[, "sigma"], 1 / sqrt(weights))
}

#' Each column less its element of `values`
#' @noRd
subtract_by_column <- function(x, values) {
  x - rep.int(values, rep.int(nrow(x), ncol(x)))
}

#' The standard deviation of link plus noise, for each row
#' @noRd
predictive_sd <- function(link, noise) {
  sqrt(colMeans(subtract_by_column(link, colMeans(link))^2 + noise^2))
}

#' A row of quantiles for each column of `draws`
#' @noRd
column_quantiles <- function(draws, probs) {
  quantiles <- vapply(
    seq_len(ncol(draws)),
    function(j) stats::quantile(draws[, j], probs, names = FALSE),
    numeric(length(probs))
  )
  matrix(quantiles, ncol = length(probs), byrow = TRUE)
}

#' Quantiles of link plus noise: a row for each column of `link`
#' @noRd
predictive_quantiles <- function(fit, link, weights, probs) {
  noise <- noise_draws(fit, weights)
  spread <- predictive_sd(link, noise)
  quantiles <- lapply(probs, mixture_quantile, link, noise, spread)
  matrix(unlist(quantiles), ncol = length(probs))
}

#' The `p` quantile of each column's equal mixture of N(`means`, `sds`^2)
#'
#' Halley's method starts from the normal of the same mean and `spread`, which
#' is so close that most columns need one step. A step that leaves the bracket
#' is replaced by bisection. Each column stops by itself, so its result does
#' not depend on the others.
#' @noRd
mixture_quantile <- function(p, means, sds, spread) {
  centre <- colMeans(means)
  value <- centre + spread * stats::qnorm(p)
  # Cantelli's inequality brackets the quantile of any distribution.
  lower <- centre - spread * sqrt((1 - p) / p)
  upper <- centre + spread * sqrt(p / (1 - p))
  # Near the root, the error left by a step is about the cube of its size.
  small_step <- 0.02 / colMeans(1 / sds)
  open <- seq_along(value)
  for (iteration in seq_len(60L)) {
    if (length(open) == 0L) break
    move <- halley_move(p, value[open], means, sds)
    lower[open] <- ifelse(move$excess < 0, value[open], lower[open])
    upper[open] <- ifelse(move$excess > 0, value[open], upper[open])
    proposal <- value[open] + move$step
    inside <- !is.na(proposal) & proposal >= lower[open] &
      proposal <= upper[open]
    value[open] <- ifelse(inside, proposal, (lower[open] + upper[open]) / 2)
    going <- !(inside & abs(move$step) < small_step[open])
    open <- open[going]
    means <- means[, going, drop = FALSE]
    sds <- sds[, going, drop = FALSE]
  }
  value
}

#' The mixtures' distribution functions at `value` less `p`, and Halley's step
#' @noRd
halley_move <- function(p, value, means, sds) {
  z <- subtract_by_column(means, value) / sds
  excess <- colMeans(stats::pnorm(z, lower.tail = FALSE)) - p
  kernel <- exp(-0.5 * z * z) / sds
  density <- colMeans(kernel) / sqrt(2 * pi)
  slope <- colMeans(kernel * z / sds) / sqrt(2 * pi)
  newton <- -excess / density
  # Far from the root the correction could shrink a long step to nothing.
  correction <- pmin(pmax(1 + newton * slope / (2 * density), 0.5), 2)
  list(excess = excess, step = newton / correction)
}

#' The log density of one observation of each of the rows `index` of `data`
#'
#' A censored time contributes the probability of surviving past it.
#' @noRd
log_density_draws <- function(fit, link, data, index) {
  response <- data$response
  y <- rep(response$y[index], each = nrow(link))
  if (response$family == "probit") {
    return(stats::pnorm((2 * y - 1) * link, log.p = TRUE))
  }
  noise <- noise_draws(fit, row_weights(data)[index])
  if (response$family == "gaussian") {
    link[] <- stats::dnorm(y, link, noise, log = TRUE)
    return(link)
  }
  died <- rep(response$status[index] == 1, each = nrow(link))
  link[died] <- stats::dlnorm(y[died], link[died], noise[died], log = TRUE)
  link[!died] <- stats::plnorm(
    y[!died], link[!died], noise[!died],
    lower.tail = FALSE, log.p = TRUE
  )
  link
}

#' `log(colMeans(exp(x)))` without underflow
#' @noRd
column_log_mean_exp <- function(x) {
  largest <- apply(x, 2L, max)
  largest + log(colMeans(exp(subtract_by_column(x, largest))))
}

#' At most `size` elements of `x`, evenly spread, each counted `counts` times
#' @noRd
spread_sample <- function(x, size, counts = rep(1, length(x))) {
  total <- sum(counts)
  size <- min(size, total)
  positions <- (seq_len(size) - 0.5) * total / size
  x[findInterval(positions, cumsum(counts)) + 1L]
}

#' The fit, thinned to about `draws` draws if it has more
#' @noRd
thin_to <- function(fit, draws) {
  every <- min(ceiling(n_draws(fit) / draws), fit$run$draws)
  if (every > 1L) thin_fit(fit, every) else fit
}
