//! Growing on a variable that the residual points to, and pruning to match.
//!
//! Among thousands of variables the prior seldom proposes the right one, and a handover can only
//! pass on a shape that the trees already have. These moves find new effects and interactions.

use super::scores::Scores;
use super::structure::{Edit, grow_or_prune_with, make_leaf, make_twig};
use crate::forest::state::State;
use crate::prior::Hyperparameter;
use crate::random::index;
use crate::tree::Tree;

/// A smooth tree is nearly additive, so a pair is proposed with a sharp one.
const PAIR_BANDWIDTH: Hyperparameter = Hyperparameter::LogNormal { median: 0.07, spread: 0.7 };

/// Grows or prunes one twig.
pub fn informed_growth(tree: &mut Tree, scores: &mut Scores, state: &mut State) -> Option<Edit> {
    grow_or_prune_with(tree, state, |smaller, leaf, pruned, state| {
        scores.at_leaf(smaller, leaf, state)?;
        let membership = pruned.or_else(|| scores.draw(state))?;
        Some((membership, scores.log_weight(membership, state)))
    })
}

/// Passes between a lone leaf and two branches: a root from the prior, and under it an informed
/// twig. Neither need have an effect alone, so this finds pure interactions.
pub fn pair(tree: &mut Tree, scores: &mut Scores, state: &mut State) -> Option<Edit> {
    let law = state.parameters.bandwidth_law();
    let proposal = if state.parameters.prior.effects.is_some() && law.is_learned() {
        Some(PAIR_BANDWIDTH)
    } else {
        None
    };
    // Prior over proposal for the larger tree; its twig is on either side.
    let log_weight =
        |tree: &mut Tree, twig, membership: Option<u32>, scores: &mut Scores, state: &mut State| {
            scores.at_leaf(tree, twig, state)?;
            let membership = membership.or_else(|| scores.draw(state))?;
            let shape = 2.0 * state.parameters.twig_odds(0) * state.parameters.twig_odds(1);
            let sharpness = proposal.map_or(0.0, |sharp| {
                law.log_density(tree.bandwidth) - sharp.log_density(tree.bandwidth)
            });
            Some((membership, shape.ln() + sharpness + scores.log_weight(membership, state)))
        };
    let log_ratio = match tree.leaf_count() {
        1 => {
            tree.bandwidth = proposal.map_or(tree.bandwidth, |sharp| sharp.draw(state.rng));
            make_twig(tree, 0, state.draw_membership(), state);
            let twig = 1 + index(state.rng, 2);
            log_weight(tree, twig, None, scores, state).map_or(f64::NAN, |(membership, weight)| {
                make_twig(tree, twig, membership, state);
                weight
            })
        }
        3 => {
            let twig = tree.twigs().next()?;
            let membership = make_leaf(tree, twig, state);
            let weight = log_weight(tree, twig, membership, scores, state);
            make_leaf(tree, 0, state);
            weight.map_or(f64::NAN, |(_, weight)| -weight)
        }
        _ => return None,
    };
    Some(Edit { node: 0, log_ratio })
}
