//! Finding variables during warm-up.
//!
//! Among thousands of variables the prior seldom proposes the right one, and a U-shaped effect
//! escapes a handover's linear score too. Scouting only picks a starting point: it is not
//! reversible, and no kept draw follows it without exact sweeps in between.

use super::structure::{Edit, random_leaf, split_leaf};
use super::tree_update::TreeUpdate;
use crate::chain::State;
use crate::column::{self, Block};
use crate::data::SCAN_SCALE;
use crate::error::Result;
use crate::kernels::{add_scaled, dot, multiply};
use crate::random::{exponential, index};

/// Trees in which each scouted variable is tried.
const TRIES: usize = 4;

pub fn scout(state: &mut State, update: &mut TreeUpdate) -> Result<()> {
    let (design, root) = (state.model.design, &state.model.response.root_weights);
    let mut residual = state.residual.clone();
    let mean = dot(&residual, root) / dot(root, root);
    add_scaled(&mut residual, std::iter::once((&**root, -mean)));
    multiply(&mut residual, root, 1.0);
    let squares = dot(&residual, &residual);
    let mut scores = design.per_variable(|_| 0.0);

    // For uniform ranks, x − ½ has variance 1/12 and its square 1/180.
    design.score(&residual, false, &mut scores);
    let linear = promising(&scores, squares * SCAN_SCALE.powi(2) / 12.0, state);
    design.score(&residual, true, &mut scores);
    let curved = promising(&scores, squares * SCAN_SCALE.powi(4) / 180.0, state);

    for variable in [linear, curved].into_iter().flatten() {
        for _ in 0..TRIES {
            try_variable(variable, state, update)?;
        }
    }
    Ok(())
}

/// Draws a variable in proportion to its prior share times its approximate Bayes factor, by adding
/// Gumbel noise to their logarithms.
fn promising(scores: &[Block], null_variance: f64, state: &mut State) -> Option<u32> {
    // Scores within two standard errors of zero are not worth a logarithm.
    const SMALLEST_EVIDENCE: f64 = 2.0;
    let terms = column::values(scores).iter().zip(&state.urn.memberships.share).zip(0..);
    terms
        .map(|((&score, &share), j)| (0.5 * f64::from(score).powi(2) / null_variance, share, j))
        .filter(|&(evidence, share, _)| evidence > SMALLEST_EVIDENCE && share > 0.0)
        .map(|(evidence, share, j)| (evidence + (share / exponential(&mut state.rng)).ln(), j))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, j)| j)
}

/// Grows a random leaf on `variable`, at half the usual prior penalty for a new variable.
fn try_variable(variable: u32, state: &mut State, update: &mut TreeUpdate) -> Result<()> {
    let tree = index(&mut state.rng, state.trees.len());
    update.begin(state, tree);
    update.try_structure(state, |tree, state| {
        let node = random_leaf(tree, state)?;
        let membership = state.urn.memberships.draw_for_variable(variable, &mut state.rng);
        let odds = state.model.prior.tree.twig_odds(tree.nodes[node].depth);
        let log_ratio = odds.ln() + 0.5 * state.urn.probability(membership, 0).ln();
        state.urn.add(membership);
        split_leaf(tree, node, membership, state);
        Some(Edit { node, log_ratio })
    })?;
    update.finish(state, tree);
    Ok(())
}
