//! Finding the posterior of one tree's leaves, and with it the evidence for the tree.
//!
//! By tiles, the sums are taken about leaf values near the mode, which keeps them small and so
//! accurate. Those are the tree's own values, or for a proposal the mode on a sample of the rows.

use std::iter::{once, repeat_n};

use super::state::State;
use crate::column::{self, BLOCK, Block, Column, chosen};
use crate::kernels::{TILE, add_moments, add_scaled};
use crate::random::uniform;
use crate::tree::{LeafPosterior, Rows, Tree, is_too_large};

pub struct Workspace {
    /// Some rows, and what the tree in hand has to explain in them.
    sample: Rows,
    sampled: Vec<Block>,
    /// The residual at the origin, in one tile.
    remainder: Column,
    /// Whitened copies of a tree's reaches, their indices, and a whitened residual.
    whitened: Vec<Column>,
    indices: Vec<u32>,
    residual: Column,
    /// Inner products that are not worth keeping with the tree.
    gram: Vec<f64>,
}

impl Default for Workspace {
    fn default() -> Self {
        Self {
            sample: Rows::ALL,
            sampled: Vec::new(),
            remainder: column::zeros(TILE * BLOCK),
            whitened: Vec::new(),
            indices: Vec::new(),
            residual: Column::default(),
            gram: Vec::new(),
        }
    }
}

impl State<'_, '_, '_> {
    /// Whether trees are weighed by tiles, and can be previewed.
    #[inline]
    pub fn has_preview(&self) -> bool {
        self.cache.is_tiled() && self.collapsed.is_none()
    }

    /// Takes a tree out of the fit, and finds the posterior of its leaves.
    #[inline]
    pub fn take_out(&mut self, tree: &mut Tree, leaves: &mut LeafPosterior) {
        if !self.has_preview() {
            self.add_to_residual(tree, 1.0);
            return self.weigh(tree, leaves);
        }
        let precisions = self.parameters.precisions(tree, self.noise_precision);
        let Self { cache, design, residual, workspace, .. } = self;
        leaves.set_origin(tree.leaves().map(|leaf| leaf.value));
        let gain =
            leaves.update_about_origin(&mut workspace.gram, precisions, |origin, moments| {
                cache.for_each_tile(
                    once(&*tree),
                    design.features(),
                    Rows::ALL,
                    |columns, at, tile| {
                        let residual = &mut residual[tile];
                        add_moments(columns, at, residual, moments);
                        add_scaled(residual, chosen(columns, at).zip(origin.iter().copied()));
                    },
                );
            });
        self.settle(gain, tree, leaves);
    }

    /// Draws a sample of rows, and keeps what a tree that is still in the fit has to explain there.
    /// Returns its [`Self::preview`].
    pub fn draw_sample(&mut self, tree: &Tree, leaves: &mut LeafPosterior) -> f64 {
        self.workspace.sample = Rows::sample(self.residual.len(), uniform(self.rng));
        self.workspace.sampled.clear();
        self.preview(tree, leaves)
    }

    /// Half the sum of squares that a tree explains in the sample, in units of σ².
    pub fn preview(&mut self, tree: &Tree, leaves: &mut LeafPosterior) -> f64 {
        let precisions = self.parameters.precisions(tree, self.noise_precision);
        let Self { cache, design, residual, workspace, .. } = self;
        let Workspace { sample, sampled, gram, .. } = workspace;
        leaves.set_origin(repeat_n(0.0, tree.leaf_count()));
        let explained = leaves.update_about_origin(gram, precisions, |_, moments| {
            let mut done = 0;
            cache.for_each_tile(once(tree), design.features(), *sample, |columns, at, tile| {
                let part = done..done + tile.len();
                done = part.end;
                if sampled.len() < done {
                    sampled.extend_from_slice(&residual[tile]);
                    let values = tree.leaves().map(|leaf| leaf.value);
                    add_scaled(&mut sampled[part.clone()], chosen(columns, at).zip(values));
                }
                add_moments(columns, at, &sampled[part], moments);
            });
        });
        leaves.recentre();
        0.5 * explained
    }

    /// Finds the posterior of the leaves of an attached tree that is out of the fit. If there is a
    /// preview, `leaves` must come from one.
    #[inline]
    pub fn weigh(&mut self, tree: &mut Tree, leaves: &mut LeafPosterior) {
        if self.has_preview() {
            let gain = self.measure(tree, leaves);
            return self.settle(gain, tree, leaves);
        }
        let precisions = self.parameters.precisions(tree, self.noise_precision);
        let Workspace { whitened, indices, residual, gram, .. } = &mut *self.workspace;
        indices.clear();
        let Some(term) = &mut self.collapsed else {
            indices.extend(tree.leaves().map(|leaf| leaf.reach));
            let reaches = (self.cache.columns(), &indices[..]);
            return leaves.update(&mut tree.gram, reaches, self.residual, precisions);
        };
        residual.clone_from(self.residual);
        indices.extend(0..tree.leaf_count() as u32);
        whitened.resize_with(whitened.len().max(indices.len()), || residual.clone());
        let features = self.design.features();
        self.cache.for_each_tile(once(&*tree), features, Rows::ALL, |columns, at, tile| {
            for (copy, reach) in whitened.iter_mut().zip(chosen(columns, at)) {
                copy[tile.clone()].copy_from_slice(&reach[..tile.len()]);
            }
        });
        for column in whitened[..indices.len()].iter_mut().chain([&mut *residual]) {
            term.whiten(column, precisions.noise);
        }
        gram.clear();
        leaves.update(gram, (whitened, indices), residual, precisions);
    }

    /// Measures again from the mode, if the origin was far from it.
    fn settle(&mut self, gain: f64, tree: &Tree, leaves: &mut LeafPosterior) {
        if is_too_large(gain, 0) {
            leaves.recentre();
            self.measure(tree, leaves);
        }
    }

    fn measure(&mut self, tree: &Tree, leaves: &mut LeafPosterior) -> f64 {
        let precisions = self.parameters.precisions(tree, self.noise_precision);
        let Self { cache, design, residual, workspace, .. } = self;
        let Workspace { remainder, gram, .. } = workspace;
        leaves.update_about_origin(gram, precisions, |origin, moments| {
            cache.for_each_tile(once(tree), design.features(), Rows::ALL, |columns, at, tile| {
                let remainder = &mut remainder[..tile.len()];
                remainder.copy_from_slice(&residual[tile]);
                add_scaled(remainder, chosen(columns, at).zip(origin.iter().map(|value| -value)));
                add_moments(columns, at, remainder, moments);
            });
        })
    }
}
