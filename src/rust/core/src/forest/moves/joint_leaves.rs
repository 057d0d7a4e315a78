//! Drawing the leaves of all trees at once.
//!
//! Where the data pin the sum of the trees, one tree at a time can hardly trade with another, and
//! the leaf scale then mixes slowly.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place, solve_upper_triangular_in_place,
};
use faer::{MatMut, MatRef, Par};

use crate::column::{self, Column};
use crate::data::Design;
use crate::forest::prior::ForestPrior;
use crate::forest::state::State;
use crate::kernels::{add_scaled, dot, leaf_moments};
use crate::moves::Move;
use crate::random::{accept, normal};
use crate::tree::{Precisions, Tree, reset};

/// Larger systems are not worth their memory, and count as rejections.
const MOST_LEAVES: usize = 1024;

pub struct JointLeaves {
    /// Sweeps between draws, set so that they take a small part of the trees' time.
    pub interval: u64,
    reaches: Vec<u32>,
    values: Vec<f64>,
    gram: Vec<f64>,
    /// The Cholesky factor L of the posterior precision.
    factor: Vec<f64>,
    /// L⁻¹ times the gradient of the log posterior.
    whitened: Vec<f64>,
    /// L' times the step.
    forward: Vec<f64>,
    step: Vec<f64>,
    residual: Column,
    workspace: MemBuffer,
}

impl JointLeaves {
    pub fn new(design: &Design, prior: &ForestPrior) -> Self {
        let (rows, leaves) = (design.rows, 2.5 * prior.trees as f64);
        let work = leaves.powi(2) * (3.0 + rows as f64 / 80.0) + leaves.powi(3) / 30.0 + 2000.0;
        let workspace = cholesky_in_place_scratch::<f64>(MOST_LEAVES, Par::Seq, Default::default());
        Self {
            interval: (15.0 * work / prior.work(rows)).ceil() as u64,
            reaches: Vec::new(),
            values: Vec::new(),
            gram: Vec::new(),
            factor: Vec::new(),
            whitened: Vec::new(),
            forward: Vec::new(),
            step: Vec::new(),
            residual: column::zeros(rows),
            workspace: MemBuffer::new(workspace),
        }
    }

    /// Proposes from the normal conditional, as a Newton step plus noise. The precision is nearly
    /// singular and comes from single-precision sums, so the draw is still put to the
    /// Metropolis-Hastings test; with exact sums the ratio would be 1.
    pub fn run(&mut self, state: &mut State) {
        let leaves = || state.trees.iter().flat_map(Tree::leaves);
        self.reaches.clear();
        self.reaches.extend(leaves().map(|leaf| leaf.reach));
        self.values.clear();
        self.values.extend(leaves().map(|leaf| leaf.value));
        let count = self.values.len();
        if count > MOST_LEAVES || !self.factorise(state) {
            state.moves.count(Move::JointLeaves, false);
            return;
        }
        self.residual.copy_from_slice(state.residual);
        let before = self.assess(state);

        self.forward.clear();
        let mut noise_squares = 0.0;
        for whitened in &self.whitened {
            let noise = normal(state.rng);
            noise_squares += noise * noise;
            self.forward.push(whitened + noise);
        }
        self.step.clone_from(&self.forward);
        let factor = MatRef::from_column_major_slice(&self.factor, count, count);
        solve_upper_triangular_in_place(factor.transpose(), as_column(&mut self.step), Par::Seq);
        self.values.iter_mut().zip(&self.step).for_each(|(value, step)| *value += step);
        let reaches = self.reaches.iter().map(|&reach| state.cache.reach(reach));
        add_scaled(&mut self.residual, reaches.zip(self.step.iter().map(|step| -step)));

        let after = self.assess(state);
        let back_squares: f64 =
            self.forward.iter().zip(&self.whitened).map(|(a, b)| (a + b).powi(2)).sum();
        let log_ratio = after - before + 0.5 * (noise_squares - back_squares);
        if state.moves.count(Move::JointLeaves, accept(state.rng, log_ratio)) {
            std::mem::swap(state.residual, &mut self.residual);
            let nodes = state.trees.iter_mut().flat_map(|tree| &mut tree.nodes);
            for (leaf, &value) in nodes.filter(|node| node.rule.is_none()).zip(&self.values) {
                leaf.value = value;
            }
        }
    }

    /// Whether the precision, which no leaf value affects, could be factored.
    fn factorise(&mut self, state: &State) -> bool {
        let (count, Precisions { noise, leaf }) = (self.reaches.len(), state.precisions());
        reset(&mut self.gram, count * (count + 1) / 2);
        reset(&mut self.whitened, count);
        reset(&mut self.factor, count * count);
        leaf_moments(
            state.cache.columns(),
            &self.reaches,
            state.residual,
            &mut self.whitened,
            Some(&mut self.gram),
        );
        for i in 0..count {
            for j in 0..=i {
                self.factor[i + j * count] = noise * self.gram[i * (i + 1) / 2 + j];
            }
            self.factor[i + i * count] += leaf;
        }
        let precision = MatMut::from_column_major_slice_mut(&mut self.factor, count, count);
        let stack = MemStack::new(&mut self.workspace);
        cholesky_in_place(precision, Default::default(), Par::Seq, stack, Default::default())
            .is_ok()
    }

    /// Returns the log posterior of `values` and `residual`, and sets `whitened` for them.
    fn assess(&mut self, state: &State) -> f64 {
        let (count, Precisions { noise, leaf }) = (self.reaches.len(), state.precisions());
        reset(&mut self.whitened, count);
        leaf_moments(
            state.cache.columns(),
            &self.reaches,
            &self.residual,
            &mut self.whitened,
            None,
        );
        for (gradient, value) in self.whitened.iter_mut().zip(&self.values) {
            *gradient = noise * *gradient - leaf * value;
        }
        let factor = MatRef::from_column_major_slice(&self.factor, count, count);
        solve_lower_triangular_in_place(factor, as_column(&mut self.whitened), Par::Seq);
        let squares: f64 = self.values.iter().map(|value| value * value).sum();
        -0.5 * (noise * dot(&self.residual, &self.residual) + leaf * squares)
    }
}

fn as_column(values: &mut [f64]) -> MatMut<'_, f64> {
    let len = values.len();
    MatMut::from_column_major_slice_mut(values, len, 1)
}
