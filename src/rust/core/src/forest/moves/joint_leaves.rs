//! Drawing the leaves of all trees at once.
//!
//! Where the data pin the sum of the trees, one tree at a time can hardly trade with another, and
//! the leaf scale then mixes slowly.

use std::ops::Range;

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place, solve_upper_triangular_in_place,
};
use faer::{MatMut, MatRef, Par};

use crate::column::{self, Block, Column, chosen};
use crate::data::Design;
use crate::forest::prior::ForestPrior;
use crate::forest::state::State;
use crate::kernels::{add_moments, add_scaled, dot, project, triangle};
use crate::moves::Move;
use crate::random::{accept, normal};
use crate::tree::{Node, Rows, Tree, reset};

/// Larger systems are not worth their memory, and count as rejections.
const MOST_LEAVES: usize = 1024;

pub struct JointLeaves {
    /// Sweeps between draws, set so that they take a small part of the trees' time.
    pub interval: u64,
    /// A lone leaf, whose reach is the intercept's.
    root: Tree,
    values: Vec<f64>,
    /// Of each value's prior.
    precisions: Vec<f64>,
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
            root: Tree { nodes: vec![Node::leaf(0)], ..Tree::default() },
            values: Vec::new(),
            precisions: Vec::new(),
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
        self.gather(state);
        let count = self.values.len();
        if count > MOST_LEAVES || !self.factorise(state) {
            state.moves.count(Move::JointLeaves, false);
            return;
        }
        let before = self.assess(self.gram[triangle(count) + count], state);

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
        self.residual.copy_from_slice(state.residual);
        reset(&mut self.whitened, count);
        let mut squares = 0.0;
        for_each_tile(&self.root, state, |columns, leaves, tile, _| {
            let residual = &mut self.residual[tile];
            add_scaled(residual, chosen(columns, leaves).zip(self.step.iter().map(|step| -step)));
            project(columns, leaves, residual, &mut self.whitened);
            squares += dot(residual, residual);
        });

        let after = self.assess(squares, state);
        let back_squares: f64 =
            self.forward.iter().zip(&self.whitened).map(|(a, b)| (a + b).powi(2)).sum();
        let log_ratio = after - before + 0.5 * (noise_squares - back_squares);
        if state.moves.count(Move::JointLeaves, accept(state.rng, log_ratio)) {
            std::mem::swap(state.residual, &mut self.residual);
            let mut values = self.values.iter();
            for tree in state.trees.iter_mut().filter(|tree| !state.parameters.is_idle(tree)) {
                let leaves = tree.nodes.iter_mut().filter(|node| node.rule.is_none());
                leaves.zip(&mut values).for_each(|(leaf, &value)| leaf.value = value);
            }
            state.parameters.intercept = values.next().copied().unwrap_or(0.0);
        }
    }

    /// Lists the leaves, and last any intercept.
    fn gather(&mut self, State { trees, parameters, .. }: &State) {
        let active = trees.iter().filter(|tree| !parameters.is_idle(tree));
        let leaves = active.flat_map(|tree| {
            tree.leaves().map(|leaf| (leaf.value, parameters.leaf_precision(tree)))
        });
        let intercept = (parameters.prior.effects)
            .map(|effects| (parameters.intercept, effects.intercept_sd.powi(-2)));
        self.values.clear();
        self.precisions.clear();
        for (value, precision) in leaves.chain(intercept) {
            self.values.push(value);
            self.precisions.push(precision);
        }
    }

    /// Whether the precision, which no leaf value affects, could be factored. Leaves the residual's
    /// projections in `whitened`.
    fn factorise(&mut self, state: &mut State) -> bool {
        let (count, noise) = (self.values.len(), state.noise_precision);
        reset(&mut self.gram, triangle(count + 1));
        reset(&mut self.factor, count * count);
        for_each_tile(&self.root, state, |columns, leaves, tile, residual| {
            add_moments(columns, leaves, &residual[tile], &mut self.gram);
        });
        self.whitened.clear();
        self.whitened.extend(&self.gram[triangle(count)..][..count]);
        for i in 0..count {
            for j in 0..=i {
                self.factor[i + j * count] = noise * self.gram[i * (i + 1) / 2 + j];
            }
            self.factor[i + i * count] += self.precisions[i];
        }
        let precision = MatMut::from_column_major_slice_mut(&mut self.factor, count, count);
        let stack = MemStack::new(&mut self.workspace);
        cholesky_in_place(precision, Default::default(), Par::Seq, stack, Default::default())
            .is_ok()
    }

    /// Returns the log posterior of `values`, whose residual has this sum of squares, and turns its
    /// projections into `whitened`.
    fn assess(&mut self, residual_squares: f64, state: &State) -> f64 {
        let (count, noise) = (self.values.len(), state.noise_precision);
        let mut squares = 0.0;
        for (gradient, (value, prior)) in
            self.whitened.iter_mut().zip(self.values.iter().zip(&self.precisions))
        {
            *gradient = noise * *gradient - prior * value;
            squares += prior * value * value;
        }
        let factor = MatRef::from_column_major_slice(&self.factor, count, count);
        solve_lower_triangular_in_place(factor, as_column(&mut self.whitened), Par::Seq);
        -0.5 * (noise * residual_squares + squares)
    }
}

/// Visits the reaches of the values, and with them the whole residual.
fn for_each_tile(
    root: &Tree,
    state: &mut State,
    mut visit: impl FnMut(&[Column], &[u32], Range<usize>, &[Block]),
) {
    let State { trees, parameters, cache, design, residual, .. } = state;
    let active = trees.iter().filter(|tree| !parameters.is_idle(tree));
    let trees = active.chain(parameters.prior.effects.map(|_| root));
    cache.for_each_tile(trees, design.features(), Rows::ALL, |columns, leaves, tile| {
        visit(columns, leaves, tile, residual);
    });
}

fn as_column(values: &mut [f64]) -> MatMut<'_, f64> {
    let len = values.len();
    MatMut::from_column_major_slice_mut(values, len, 1)
}
