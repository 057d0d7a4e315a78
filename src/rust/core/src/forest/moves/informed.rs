//! Growing on a variable that the residual points to, and pruning to match.
//!
//! Among thousands of variables the prior seldom proposes the right one, and a handover can only
//! pass on a shape that the trees already have. These moves find new effects and interactions.

use std::ops::Range;

use rand::RngExt;

use super::scores::Scores;
use super::structure::{Edit, grow_or_prune_with, make_leaf, make_twig};
use crate::forest::state::State;
use crate::prior::Hyperparameter;
use crate::random::{index, uniform};
use crate::tree::{Rule, Test, Tree};

/// A smooth tree is nearly additive, so a pair is proposed with a sharp one.
const PAIR_BANDWIDTH: Hyperparameter = Hyperparameter::LogNormal { median: 0.07, spread: 0.7 };

/// This share of a pair's cuts is proposed within [`MIDDLE`], where an interaction shows best.
const CENTRED: f64 = 0.8;
const MIDDLE: Range<f32> = 0.4..0.6;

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
            centre_cut(tree, 0, state);
            let twig = 1 + index(state.rng, 2);
            log_weight(tree, twig, None, scores, state).map_or(f64::NAN, |(membership, weight)| {
                make_twig(tree, twig, membership, state);
                centre_cut(tree, twig, state);
                weight + log_cut_weight(tree, twig)
            })
        }
        3 => {
            let twig = tree.twigs().next()?;
            let cuts = log_cut_weight(tree, twig);
            let membership = make_leaf(tree, twig, state);
            let weight = log_weight(tree, twig, membership, scores, state);
            make_leaf(tree, 0, state);
            weight.map_or(f64::NAN, |(_, weight)| -weight - cuts)
        }
        _ => return None,
    };
    Some(Edit { node: 0, log_ratio })
}

/// The cut of branch `i`, if its prior is uniform on the whole of [0, 1].
fn free_cut(tree: &mut Tree, i: usize) -> Option<&mut f32> {
    let is_free = tree.open_interval(i, tree.nodes[i].rule?.variable) == (0.0, 1.0);
    match &mut tree.nodes[i].rule {
        Some(Rule { test: Test::Cut(cut), .. }) if is_free => Some(cut),
        _ => None,
    }
}

fn centre_cut(tree: &mut Tree, i: usize, state: &mut State) {
    if let Some(cut) = free_cut(tree, i).filter(|_| uniform(state.rng) < CENTRED) {
        *cut = state.rng.random_range(MIDDLE);
    }
}

/// The log of prior over proposal for the cuts of the root and of `twig`.
fn log_cut_weight(tree: &mut Tree, twig: usize) -> f64 {
    let density = |cut: &mut f32| {
        1.0 - CENTRED
            + f64::from(MIDDLE.contains(cut)) * CENTRED / f64::from(MIDDLE.end - MIDDLE.start)
    };
    -[0, twig].map(|i| free_cut(tree, i).map_or(1.0, density)).iter().product::<f64>().ln()
}
