//! The normal posterior of one tree's leaves, given the residual of the other trees.
//!
//! The systems have two to ten unknowns, where calling a linear algebra library would cost more
//! than solving them.

use super::nodes::Tree;
use crate::column::{Block, Column};
use crate::kernels::{add_scaled, dot, leaf_moments};
use crate::random::{LogProduct, Rng, normal};

/// Single-precision sums put a relative error of about 1e-7 on the explained sum of squares. Past
/// this size that would show in an acceptance ratio. Errors average out over many rows.
fn is_too_large(explained: f64, rows: usize) -> bool {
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
    reaches: Vec<u32>,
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
    #[inline]
    pub fn update(
        &mut self,
        tree: &mut Tree,
        columns: &[Column],
        residual: &[Block],
        precisions: Precisions,
    ) {
        self.reaches.clear();
        self.reaches.extend(tree.leaves().map(|leaf| leaf.reach));
        let leaves = self.reaches.len();
        self.origin.clear();
        reset(&mut self.solved, leaves);
        let gram = tree.gram.is_empty().then(|| {
            reset(&mut tree.gram, leaves * (leaves + 1) / 2);
            &mut tree.gram[..]
        });
        leaf_moments(columns, &self.reaches, residual, &mut self.solved, gram);
        let log_determinant = self.factorise(&tree.gram, precisions);
        let mut explained = self.solve_forwards(precisions);
        if is_too_large(explained, residual.len() * crate::column::BLOCK) {
            explained = self.refine(columns, residual, precisions);
        }
        self.log_evidence = 0.5 * (explained + log_determinant);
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

    /// Moves the origin to the mode, where the sums are small, and measures again from there.
    #[inline(never)]
    fn refine(&mut self, columns: &[Column], residual: &[Block], precisions: Precisions) -> f64 {
        self.solve_backwards(|| 0.0);
        self.origin.extend(self.solved.iter().map(|&value| f64::from(value as f32)));
        self.remainder.clear();
        self.remainder.extend_from_slice(residual);
        let terms = self.reaches.iter().zip(&self.origin);
        add_scaled(
            &mut self.remainder,
            terms.map(|(&reach, value)| (&*columns[reach as usize], -value)),
        );
        self.solved.fill(0.0);
        leaf_moments(columns, &self.reaches, &self.remainder, &mut self.solved, None);
        let fit_gain = dot(residual, residual) - dot(&self.remainder, &self.remainder);
        let level = precisions.shared * self.origin.iter().sum::<f64>();
        let squares: f64 = self.origin.iter().map(|value| value * (value - level)).sum();
        precisions.noise * fit_gain - precisions.leaf * squares + self.solve_forwards(precisions)
    }
}
