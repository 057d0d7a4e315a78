//! The normal posterior of one tree's leaves, given the residual of the other trees.
//!
//! The systems have two to ten unknowns, where calling a linear algebra library would cost more
//! than solving them.

use super::nodes::Tree;
use crate::column::{Block, Column, chosen};
use crate::kernels::{add_moments, add_scaled, dot, project, triangle};
use crate::random::{LogProduct, Rng, normal};

/// Single-precision sums put a relative error of about 1e-7 on the explained sum of squares. Past
/// this size that would show in an acceptance ratio. Errors average out over many rows.
pub fn is_too_large(explained: f64, rows: usize) -> bool {
    explained > 3e4 && explained > 1e3 * (rows as f64).sqrt()
}

/// A safe bound on the relative error of an inner product. Tied rows all round the same way, so it
/// does not average out over many.
const ROUNDING: f64 = 2e-6;

#[derive(Clone, Copy)]
pub struct Precisions {
    /// 1 / σ².
    pub noise: f64,
    /// 1 / σ_μ².
    pub leaf: f64,
    /// The leaves' prior precision is (I − `shared` 11') times `leaf`, as when they all include one
    /// normal intercept.
    pub shared: f64,
}

/// With reaches Φ and residual r, the precision Φ'Φ / σ² + I / σ_μ² is factored as L D L'.
#[derive(Default)]
pub struct LeafPosterior {
    /// The log likelihood with the leaves integrated out, less terms that no tree changes.
    pub log_evidence: f64,
    /// L, packed by rows, with 1 / D on its diagonal.
    factor: Vec<f64>,
    /// The leaf values about which the posterior is expanded; empty for zero.
    origin: Vec<f64>,
    /// L⁻¹ times the gradient of the log posterior at the origin.
    solved: Vec<f64>,
    /// The residual at the origin.
    remainder: Vec<Block>,
}

/// Makes a reused buffer `len` zeros.
#[inline]
pub fn reset(buffer: &mut Vec<f64>, len: usize) {
    buffer.clear();
    buffer.resize(len, 0.0);
}

impl LeafPosterior {
    /// The leaves' whole reaches are the `reaches` among `columns`.
    #[inline]
    pub fn update(
        &mut self,
        gram: &mut Vec<f64>,
        (columns, reaches): (&[Column], &[u32]),
        residual: &[Block],
        precisions: Precisions,
    ) {
        self.origin.clear();
        if gram.is_empty() {
            reset(gram, triangle(reaches.len() + 1));
            add_moments(columns, reaches, residual, gram);
            self.take_projections(gram, reaches.len());
        } else {
            reset(&mut self.solved, reaches.len());
            project(columns, reaches, residual, &mut self.solved);
        }
        let log_determinant = self.factorise(gram, precisions);
        let mut explained = self.solve_forwards(precisions);
        if is_too_large(explained, residual.len() * crate::column::BLOCK) {
            explained = self.refine(columns, reaches, residual, precisions);
        }
        self.log_evidence = 0.5 * (explained + log_determinant);
    }

    /// Sets the leaf values about which [`Self::update_about_origin`] expands.
    pub fn set_origin(&mut self, values: impl Iterator<Item = f64>) {
        self.origin.clear();
        // The kernels apply them in single precision.
        self.origin.extend(values.map(|value| f64::from(value as f32)));
    }

    /// `measure` adds the moments of the reaches and of the residual at the origin that it is
    /// given. The evidence then lacks a different constant from that of [`Self::update`]. Returns
    /// twice the gain from the origin to the mode.
    #[inline]
    pub fn update_about_origin(
        &mut self,
        gram: &mut Vec<f64>,
        precisions: Precisions,
        measure: impl FnOnce(&[f64], &mut [f64]),
    ) -> f64 {
        reset(gram, triangle(self.origin.len() + 1));
        measure(&self.origin, gram);
        let squares = self.take_projections(gram, self.origin.len());
        let log_determinant = self.factorise(gram, precisions);
        let explained = self.solve_forwards(precisions);
        let at_origin = precisions.noise * squares + self.origin_penalty(precisions);
        self.log_evidence = 0.5 * (explained - at_origin + log_determinant);
        explained
    }

    /// Moves the origin to the mode, where the sums are small. That uses up the posterior.
    pub fn recentre(&mut self) {
        self.solve_backwards(|| 0.0);
        self.origin.resize(self.solved.len(), 0.0);
        for (origin, step) in self.origin.iter_mut().zip(&self.solved) {
            *origin = f64::from((*origin + step) as f32);
        }
    }

    /// Moves the residual's row out of `moments`, and returns its sum of squares.
    #[inline]
    fn take_projections(&mut self, moments: &mut Vec<f64>, leaves: usize) -> f64 {
        self.solved.clear();
        self.solved.extend(moments.drain(triangle(leaves)..));
        self.solved.pop().unwrap_or_default()
    }

    /// Minus twice the log prior of the origin.
    fn origin_penalty(&self, precisions: Precisions) -> f64 {
        let level = precisions.shared * self.origin.iter().sum::<f64>();
        precisions.leaf * self.origin.iter().map(|value| value * (value - level)).sum::<f64>()
    }

    /// Draws new leaf values into the tree, which uses up the posterior.
    #[inline]
    pub fn draw(&mut self, tree: &mut Tree, rng: &mut Rng) {
        self.solve_backwards(|| normal(rng));
        self.solved.iter_mut().zip(&self.origin).for_each(|(value, origin)| *value += origin);
        let leaves = tree.nodes.iter_mut().filter(|node| node.rule.is_none());
        leaves.zip(&self.solved).for_each(|(leaf, &value)| leaf.value = value);
    }

    /// Returns the log determinant of the posterior variance over that of the prior's.
    #[inline]
    fn factorise(&mut self, gram: &[f64], precisions: Precisions) -> f64 {
        let coupling = precisions.shared * precisions.leaf;
        let slack = 1.0 - self.solved.len() as f64 * precisions.shared;
        self.factor.clear();
        self.factor.extend(gram.iter().map(|product| product * precisions.noise - coupling));
        let mut determinant = LogProduct::ONE.times(slack);
        for i in 0..self.solved.len() {
            let (above, row) = self.factor.split_at_mut(i * (i + 1) / 2);
            for j in 1..i {
                let earlier = &above[j * (j + 1) / 2..][..j];
                row[j] -= earlier.iter().zip(&row[..j]).map(|(a, b)| a * b).sum::<f64>();
            }
            // A prior weaker than the sums' rounding error could leave the matrix indefinite, and
            // the leaves would then overshoot further in every sweep.
            let ridge = precisions.leaf.max(ROUNDING * row[i]);
            let mut pivot = row[i] + ridge;
            for j in 0..i {
                let multiplier = row[j] * above[j * (j + 3) / 2];
                pivot -= multiplier * row[j];
                row[j] = multiplier;
            }
            row[i] = 1.0 / pivot.max(ridge * slack);
            determinant = determinant.times(precisions.leaf * row[i]);
        }
        determinant.ln()
    }

    /// Turns the projections of the residual at the origin into `solved`, and returns twice the
    /// gain in log posterior from the origin to the mode.
    #[inline]
    fn solve_forwards(&mut self, precisions: Precisions) -> f64 {
        let mut explained = 0.0;
        let level = precisions.shared * self.origin.iter().sum::<f64>();
        for i in 0..self.solved.len() {
            let row = &self.factor[i * (i + 1) / 2..][..=i];
            let pull = self.origin.get(i).map_or(0.0, |origin| (origin - level) * precisions.leaf);
            let earlier: f64 = row.iter().zip(&self.solved[..i]).map(|(a, b)| a * b).sum();
            self.solved[i] = self.solved[i] * precisions.noise - pull - earlier;
            explained += self.solved[i].powi(2) * row[i];
        }
        explained
    }

    /// Turns `solved` into a step from the origin: to a draw, or with no noise to the mode.
    #[inline]
    fn solve_backwards(&mut self, mut noise: impl FnMut() -> f64) {
        for (i, value) in self.solved.iter_mut().enumerate() {
            let variance = self.factor[i * (i + 3) / 2];
            *value = *value * variance + noise() * variance.sqrt();
        }
        for i in (1..self.solved.len()).rev() {
            let (earlier, later) = self.solved.split_at_mut(i);
            for (value, multiplier) in earlier.iter_mut().zip(&self.factor[i * (i + 1) / 2..]) {
                *value -= multiplier * later[0];
            }
        }
    }

    /// Measures again from the mode.
    #[inline(never)]
    fn refine(
        &mut self,
        columns: &[Column],
        reaches: &[u32],
        residual: &[Block],
        precisions: Precisions,
    ) -> f64 {
        self.recentre();
        self.remainder.clear();
        self.remainder.extend_from_slice(residual);
        let values = self.origin.iter().map(|value| -value);
        add_scaled(&mut self.remainder, chosen(columns, reaches).zip(values));
        self.solved.fill(0.0);
        project(columns, reaches, &self.remainder, &mut self.solved);
        let fit_gain = dot(residual, residual) - dot(&self.remainder, &self.remainder);
        precisions.noise * fit_gain - self.origin_penalty(precisions)
            + self.solve_forwards(precisions)
    }
}
