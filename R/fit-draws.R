# The stored draws: chain 1's first, then chain 2's. `forests` holds their trees
# one after another, in preorder; docs/format.md gives the layout.

#' Append each chain's new draws to its old ones, and note where it stopped
#' @noRd
add_draws <- function(fit, chains) {
  added <- length(chains[[1L]]$sigma)
  is_first <- fit$run$draws == 0L
  chain_of <- c(
    rep(seq_along(chains), each = fit$run$draws),
    rep(seq_along(chains), each = added)
  )
  for (part in c("node", "value", "bandwidth")) {
    new <- lapply(chains, `[[`, part)
    fit$forests[[part]] <- c(fit$forests[[part]], unlist(new))
  }
  stack <- function(old, convert) {
    do.call(rbind, c(list(old), lapply(chains, convert, fit)))
  }
  fit$parameters <- stack(fit$parameters, user_parameters)
  fit["coefficients"] <- list(stack(fit$coefficients, user_coefficients))
  fit$states <- lapply(chains, final_state, fit$prior$trees)
  fit$run$draws <- fit$run$draws + added
  if (is_first) fit else take_draws(fit, order(chain_of))
}

final_state <- function(chain, trees) {
  draws <- length(chain$sigma)
  last <- function(x, n) x[seq.int(to = length(x), length.out = n)]
  nodes <- 2 * chain$branches[draws] + trees
  c(
    lapply(chain[c("sigma", "leaf_scale", "alpha", "psi")], last, 1L),
    lapply(chain[c("node", "value")], last, nodes),
    list(
      bandwidth = last(chain$bandwidth, trees),
      coefficients = last(
        chain$coefficients, length(chain$coefficients) / draws
      ),
      rng = chain$rng
    )
  )
}

take_draws <- function(fit, draws) {
  trees <- fit$prior$trees
  sizes <- 2 * fit$parameters[, "branches"] + trees
  nodes <- sequence(sizes[draws], from = (cumsum(sizes) - sizes + 1)[draws])
  fit$forests <- list(
    node = fit$forests$node[nodes],
    value = fit$forests$value[nodes],
    bandwidth = as.vector(matrix(fit$forests$bandwidth, trees)[, draws])
  )
  fit$parameters <- fit$parameters[draws, , drop = FALSE]
  fit["coefficients"] <- list(fit$coefficients[draws, , drop = FALSE])
  fit
}

#' Keep the last draw of each chain and every `every`th before it
#' @noRd
thin_fit <- function(fit, every) {
  kept <- rev(seq.int(fit$run$draws, 1L, by = -every))
  starts <- (seq_len(fit$run$chains) - 1L) * fit$run$draws
  fit <- take_draws(fit, as.vector(outer(kept, starts, `+`)))
  fit$run$draws <- length(kept)
  fit$run$thin <- fit$run$thin * as.integer(every)
  fit
}

#' A row for every branch of every draw
#' @noRd
branch_table <- function(fit) {
  branches <- call_rust(
    "branches",
    forests = fit$forests, variable = fit$membership$variable,
    levels = fit$data$variables$n_levels
  )
  trees <- fit$prior$trees
  list2DF(list(
    draw = (branches$tree - 1L) %/% trees + 1L,
    tree = (branches$tree - 1L) %% trees + 1L,
    parent = branches$parent,
    membership = branches$membership,
    variable = fit$membership$variable[branches$membership],
    group = fit$membership$group[branches$membership]
  ))
}
