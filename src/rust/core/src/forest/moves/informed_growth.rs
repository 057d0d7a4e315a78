//! Growing a twig on a variable that the residual points to, and pruning one to match.
//!
//! Among thousands of variables the prior seldom proposes the right one, and a handover can only
//! pass on a shape that the trees already have. This move finds new effects and interactions.

use super::candidates::{Candidates, Label};
use super::structure::{Edit, grow_or_prune_with};
use crate::column::{self, Column};
use crate::data::{Design, SCAN_SCALE};
use crate::forest::state::State;
use crate::kernels::dot;
use crate::prior::{BranchBlock, Memberships};
use crate::tree::{LeafPosterior, Tree};

/// Roughly the shares of a straight and of a U-shaped effect that one random cut captures.
const CAPTURED: [f64; 2] = [0.7, 0.3];
/// The variances of x − ½ and of its square, for uniform ranks.
const VARIANCES: [f64; 2] = [1.0 / 12.0, 1.0 / 180.0];

pub struct InformedGrowth {
    candidates: Candidates,
    smaller: Tree,
    leaves: LeafPosterior,
    /// Twice the same column: the residual of the smaller tree within one leaf.
    residuals: [Column; 2],
}

impl InformedGrowth {
    pub fn new(design: &Design, memberships: &Memberships) -> Self {
        Self {
            candidates: Candidates::new(design, memberships, |_| true),
            smaller: Tree::default(),
            leaves: LeafPosterior::default(),
            residuals: std::array::from_fn(|_| column::zeros(design.rows)),
        }
    }

    pub fn propose(&mut self, tree: &mut Tree, state: &mut State) -> Option<Edit> {
        grow_or_prune_with(tree, state, |smaller, leaf, pruned, state| {
            self.prepare(smaller, leaf, state);
            let membership = match pruned {
                Some(membership) => membership,
                None => self.candidates.draw(state.urn, state.rng)?.membership,
            };
            // With no odd terms, both ways up are equally likely.
            let label = Label { membership, mirrored: false };
            let log_proposal = self.candidates.log_density(label, state.urn) + 2f64.ln();
            Some((membership, state.urn.probability(membership, 0).ln() - log_proposal))
        })
    }

    /// Scores every variable at one leaf of the smaller tree. Growing and pruning both do so from
    /// that tree and a fresh draw of its leaves, so they face the same proposal.
    fn prepare(&mut self, smaller: &Tree, leaf: usize, state: &mut State) {
        let precisions = state.precisions();
        self.smaller.copy_from(smaller);
        self.leaves.update(&mut self.smaller, state.cache, state.residual, precisions);
        self.leaves.draw(&mut self.smaller, state.rng);
        let [within, copy] = &mut self.residuals;
        within.copy_from_slice(state.residual);
        state.cache.add_fit(&self.smaller, -1.0, within);

        let reach = state.cache.reach(smaller.nodes[leaf].reach);
        let size = dot(reach, reach).max(1e-6);
        let mean = (dot(within, reach) / size) as f32;
        for (residual, reach) in column::values_mut(within).iter_mut().zip(column::values(reach)) {
            *residual = (*residual - mean * reach) * reach;
        }
        copy.copy_from_slice(within);

        // The log Bayes factor of a slope is half its squared score over its posterior precision.
        let [linear, curved] = [0, 1].map(|power| {
            let precision = VARIANCES[power] * (size * precisions.noise + 3.0 * precisions.leaf);
            let unit = precisions.noise / SCAN_SCALE.powi(power as i32 + 1);
            (0.5 * CAPTURED[power] * unit * unit / precision) as f32
        });
        let (odd, even) = self.candidates.scores();
        state.design.score(&self.residuals, odd, even);
        for (odd, even) in column::values_mut(odd).iter_mut().zip(column::values_mut(even)) {
            (*odd, *even) = (0.0, linear * *odd * *odd + curved * *even * *even);
        }
        self.candidates.prepare(BranchBlock::ONE_NEW_BRANCH, &[], state.urn);
    }
}
