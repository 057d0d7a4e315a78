//! Scoring every variable by what a new branch on it would explain of the residual in one leaf.

use std::iter::once;

use super::candidates::{Candidates, Label};
use crate::column::{self, Column, chosen};
use crate::data::{Design, SCAN_SCALE};
use crate::forest::state::State;
use crate::kernels::{add_scaled, dot, total};
use crate::prior::{BranchBlock, Memberships};
use crate::tree::{LeafPosterior, Node, Rows, Tree};

/// Roughly the shares of a straight and of a U-shaped effect that one random cut captures.
const CAPTURED: [f64; 2] = [0.7, 0.3];

pub struct Scores {
    candidates: Candidates,
    smaller: Tree,
    leaves: LeafPosterior,
    /// Twice the same column: the residual within one leaf.
    residuals: [Column; 2],
}

impl Scores {
    pub fn new(design: &Design, memberships: &Memberships) -> Self {
        Self {
            candidates: Candidates::new(design, memberships, |_| true),
            smaller: Tree::default(),
            leaves: LeafPosterior::default(),
            residuals: std::array::from_fn(|_| column::zeros(design.rows)),
        }
    }

    /// For a tree that is out of the fit, and has no other branch.
    pub fn at_root(&mut self, state: &mut State) {
        self.residuals[0].copy_from_slice(state.residual);
        if let Some(term) = &mut state.collapsed {
            // Once for the residual, and once on behalf of the variables.
            (0..2).for_each(|_| term.whiten(&mut self.residuals[0], state.noise_precision));
        }
        self.residuals[1].copy_from_slice(state.cache.reach(Node::ROOT));
        self.score(state);
    }

    /// At one leaf of the smaller tree. Growing and pruning both score from that tree and a fresh
    /// draw of its leaves, so they face the same proposal.
    pub fn at_leaf(&mut self, smaller: &Tree, leaf: usize, state: &mut State) -> Option<()> {
        let features = state.design.features();
        self.smaller.copy_from(smaller);
        state.cache.attach(&mut self.smaller, features).ok()?;
        if state.has_preview() {
            state.preview(&self.smaller, &mut self.leaves);
        }
        state.weigh(&mut self.smaller, &mut self.leaves);
        self.leaves.draw(&mut self.smaller, state.rng);
        let [within, reach] = &mut self.residuals;
        within.copy_from_slice(state.residual);
        let position = smaller.nodes[..leaf].iter().filter(|node| node.rule.is_none()).count();
        state.cache.for_each_tile(once(&self.smaller), features, Rows::ALL, |columns, at, tile| {
            let values = self.smaller.leaves().map(|leaf| -leaf.value);
            add_scaled(&mut within[tile.clone()], chosen(columns, at).zip(values));
            reach[tile.clone()].copy_from_slice(&columns[at[position] as usize][..tile.len()]);
        });
        self.score(state);
        state.cache.release(&self.smaller);
        Some(())
    }

    pub fn draw(&self, state: &mut State) -> Option<u32> {
        Some(self.candidates.draw(state.urn, state.rng)?.membership)
    }

    /// The log of a membership's prior over its proposal probability.
    pub fn log_weight(&self, membership: u32, state: &State) -> f64 {
        // With no odd terms, both ways up are equally likely.
        let label = Label { membership, mirrored: false };
        (0.5 * state.urn.probability(membership, 0)).ln()
            - self.candidates.log_density(label, state.urn)
    }

    /// On entry, `residuals` are the whole residual and the leaf's reach.
    fn score(&mut self, state: &mut State) {
        let [within, reach] = &mut self.residuals;
        let size = dot(reach, reach).max(1e-6);
        let mean = (dot(within, reach) / size) as f32;
        let rows = column::values_mut(within).iter_mut().zip(column::values_mut(reach));
        for (residual, reach) in rows {
            *residual = (*residual - mean * *reach) * *reach;
            *reach = *residual;
        }

        // The log Bayes factor of a slope is half its squared score over its posterior precision.
        let (noise, prior) = (state.noise_precision, state.parameters.typical_leaf_precision());
        let [linear, curved] = CAPTURED.map(|share| (0.5 * share * noise) as f32);
        let ridge = (prior / noise * SCAN_SCALE.powi(2) / 4.0) as f32;
        let (size, curved_ridge) = (size as f32, ridge * SCAN_SCALE.powi(2) as f32 / 15.0);
        let (odd, even) = self.candidates.scores();
        state.design.score(&self.residuals, odd, even);
        let [first, second] = state.design.variances.each_ref().map(|c| column::values(c));
        let scores = column::values_mut(odd).iter_mut().zip(column::values_mut(even));
        for ((odd, even), (first, second)) in scores.zip(first.iter().zip(second)) {
            let straight = linear * *odd * *odd / (size * first + ridge);
            (*odd, *even) = (
                0.0,
                straight
                    .max(0.3 * straight + curved * *even * *even / (size * second + curved_ridge)),
            );
        }
        if state.collapsed.is_some() {
            // Whitening shrinks the variables too, by about as much as their scores fall short.
            let mean = total(even) / state.design.variables() as f64;
            let factor = (0.5 * CAPTURED[0] / mean).clamp(1.0, 1e3) as f32;
            column::values_mut(even).iter_mut().for_each(|score| *score *= factor);
        }
        self.candidates.prepare(BranchBlock::ONE_NEW_BRANCH, &[], state.urn);
    }
}
