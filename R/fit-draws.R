# The stored draws: chain 1's first, then chain 2's. `forests` holds their trees
# one after another, in preorder; docs/format.md gives the layout.

#' Append each chain's new draws to its old ones, and note where it stopped
#' @noRd
add_draws <- function(fit, chains) {
  roles <- chains[[1L]]$roles
  names <- names(chains[[1L]]$draws)[seq_along(roles)]
  added <- length(chains[[1L]]$draws$branches)
  chain_of <- rep(rep(seq_along(chains), 2L), rep(
    c(fit$run$draws, added),
    each = length(chains)
  ))
  joined <- function(name) {
    unlist(lapply(chains, function(chain) chain$draws[[name]]))
  }
  for (part in c("node", "value", "bandwidth")) {
    fit$forests[[part]] <- c(fit$forests[[part]], joined(part))
  }
  draws <- lapply(rlang::set_names(names), function(name) {
    matrix(joined(name), added * length(chains), byrow = TRUE)
  })
  is_effect <- roles == "Effect"
  fit$parameters <- rbind(
    fit$parameters, user_parameters(draws[!is_effect], roles[!is_effect], fit)
  )
  for (name in names[is_effect]) {
    fit$effects[[name]] <- rbind(fit$effects[[name]], draws[[name]])
  }
  fit["coefficients"] <- list(user_coefficients(fit))
  moves <- lapply(chains, function(chain) do.call(rbind, chain$moves))
  fit$moves <- Reduce(`+`, moves, fit$moves %||% 0)
  colnames(fit$moves) <- c("proposed", "accepted")
  fit$states <- lapply(chains, `[[`, "state")
  fit$run$draws <- fit$run$draws + added
  if (is.unsorted(chain_of)) take_draws(fit, order(chain_of)) else fit
}

#' The number of trees in a draw
#' @noRd
trees_per_draw <- function(fit) fit$prior$trees * n_links(fit)

take_draws <- function(fit, draws) {
  trees <- trees_per_draw(fit)
  sizes <- 2 * fit$parameters[, "branches"] + trees
  nodes <- sequence(sizes[draws], from = (cumsum(sizes) - sizes + 1)[draws])
  fit$forests <- list(
    node = fit$forests$node[nodes],
    value = fit$forests$value[nodes],
    bandwidth = as.vector(matrix(fit$forests$bandwidth, trees)[, draws])
  )
  by_draw <- c("parameters", "coefficients")
  fit[by_draw] <- take_rows(fit[by_draw], draws)
  fit$effects <- take_rows(fit$effects, draws)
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
  forest <- (branches$tree - 1L) %/% fit$prior$trees
  list2DF(list(
    draw = forest %/% n_links(fit) + 1L,
    link = forest %% n_links(fit) + 1L,
    tree = branches$tree - forest * fit$prior$trees,
    parent = branches$parent,
    membership = branches$membership,
    variable = fit$membership$variable[branches$membership],
    group = fit$membership$group[branches$membership]
  ))
}
