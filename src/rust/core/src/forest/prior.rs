//! The prior on the trees' shapes, bandwidths and leaves.

use crate::error::{Result, ensure};
use crate::prior::Hyperparameter;

pub struct ForestPrior {
    pub trees: usize,
    /// A root splits with probability γ, and a node at depth d > 0 with δ (1 + d)^−β.
    pub gamma: Hyperparameter,
    pub delta: Hyperparameter,
    pub beta: f64,
    /// The law of each tree's bandwidth, or with a positive `bandwidth_spread` the law of their
    /// median, about which they are log-normal.
    pub bandwidth: Hyperparameter,
    pub bandwidth_spread: f64,
    pub leaf_scale: Hyperparameter,
    pub effects: Option<Effects>,
}

/// Makes each tree one effect, of a size of its own, or none at all. A lone leaf is then zero, and
/// the forest has an intercept. Leaves grow with the bandwidth, so that a smooth tree can do as
/// much as a sharp one. Without this all leaves have the leaf scale, as in the paper.
#[derive(Clone, Copy)]
pub struct Effects {
    /// The standard deviation of the logarithm of a tree's size.
    pub spread: f64,
    pub intercept_sd: f64,
}

impl ForestPrior {
    pub fn check(&self) -> Result<()> {
        let is_chance = |chance: Hyperparameter| chance.typical() > 0.0 && chance.typical() < 1.0;
        ensure(
            (1..=10_000).contains(&self.trees)
                && is_chance(self.gamma)
                && is_chance(self.delta)
                && self.beta >= 0.5
                && self.bandwidth.typical() >= 0.0
                && self.leaf_scale.typical() > 0.0
                && self.effects.is_none_or(|e| e.spread > 0.0 && e.intercept_sd > 0.0),
            "the prior is invalid",
        )
    }

    /// A rough count of the nanoseconds that updating every tree takes. Costly moves are rationed
    /// against it, since the clock would make runs irreproducible.
    pub fn work(&self, rows: usize) -> f64 {
        (self.trees * (300 + rows)) as f64
    }
}
