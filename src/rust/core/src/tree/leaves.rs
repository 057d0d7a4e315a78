//! The normal posterior of one tree's leaves, given the residual of the other trees.
//!
//! The systems have two to ten unknowns, where calling a linear algebra library would cost more
//! than solving them.

use super::{ReachCache, Tree};
use crate::column::Block;
use crate::kernels::leaf_moments;
use crate::random::{LogProduct, Rng, normal};

#[derive(Clone, Copy)]
pub struct Precisions {
    /// 1 / σ².
    pub noise: f64,
    /// 1 / σ_μ².
    pub leaf: f64,
}

/// With reaches Φ and residual r, the precision Φ'Φ / σ² + I / σ_μ² is factored as L D L'.
#[derive(Default)]
pub struct LeafPosterior {
    /// The log likelihood with the leaves integrated out, less terms that no tree changes.
    pub log_evidence: f64,
    reaches: Vec<u32>,
    /// L, packed by rows, with 1 / D on its diagonal.
    factor: Vec<f64>,
    /// L⁻¹ Φ'r / σ².
    solved: Vec<f64>,
}

#[inline]
fn reset(buffer: &mut Vec<f64>, len: usize) {
    buffer.clear();
    buffer.resize(len, 0.0);
}

impl LeafPosterior {
    #[inline]
    pub fn update(
        &mut self,
        tree: &mut Tree,
        cache: &ReachCache,
        residual: &[Block],
        precisions: Precisions,
    ) {
        self.reaches.clear();
        self.reaches.extend(tree.leaves().map(|leaf| leaf.reach));
        let leaves = self.reaches.len();
        reset(&mut self.solved, leaves);
        let gram = tree.gram.is_empty().then(|| {
            reset(&mut tree.gram, leaves * (leaves + 1) / 2);
            &mut tree.gram[..]
        });
        leaf_moments(cache.columns(), &self.reaches, residual, &mut self.solved, gram);
        self.factorise(&tree.gram, precisions);
    }

    #[inline]
    fn factorise(&mut self, gram: &[f64], precisions: Precisions) {
        self.factor.clear();
        self.factor.extend(gram.iter().map(|product| product * precisions.noise));
        let mut determinant = LogProduct::ONE;
        let mut quadratic = 0.0;
        for i in 0..self.solved.len() {
            let (above, row) = self.factor.split_at_mut(i * (i + 1) / 2);
            for j in 1..i {
                let earlier = &above[j * (j + 1) / 2..][..j];
                row[j] -= earlier.iter().zip(&row[..j]).map(|(a, b)| a * b).sum::<f64>();
            }
            let mut pivot = row[i] + precisions.leaf;
            let mut solved = self.solved[i] * precisions.noise;
            for j in 0..i {
                let multiplier = row[j] * above[j * (j + 3) / 2];
                pivot -= multiplier * row[j];
                solved -= multiplier * self.solved[j];
                row[j] = multiplier;
            }
            // Only rounding can take a pivot below the prior precision.
            pivot = pivot.max(precisions.leaf);
            row[i] = 1.0 / pivot;
            self.solved[i] = solved;
            quadratic += solved * solved * row[i];
            determinant = determinant.times(precisions.leaf * row[i]);
        }
        self.log_evidence = 0.5 * (quadratic + determinant.ln());
    }

    /// Draws new leaf values into the tree, which uses up the posterior.
    #[inline]
    pub fn draw(&mut self, tree: &mut Tree, rng: &mut Rng) {
        for (i, value) in self.solved.iter_mut().enumerate() {
            let variance = self.factor[i * (i + 3) / 2];
            *value = *value * variance + normal(rng) * variance.sqrt();
        }
        let leaves = tree.nodes.iter_mut().rev().filter(|node| node.rule.is_none());
        for (i, leaf) in (0..self.solved.len()).rev().zip(leaves) {
            leaf.value = self.solved[i];
            for (value, multiplier) in
                self.solved[..i].iter_mut().zip(&self.factor[i * (i + 1) / 2..])
            {
                *value -= multiplier * leaf.value;
            }
        }
    }
}
