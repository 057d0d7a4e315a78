//! The prior on the trees' shapes, bandwidths and leaves.

use crate::error::{Result, ensure};
use crate::prior::Hyperparameter;
use crate::tree::MAX_DEPTH;

pub struct LeafPrior {
    /// σ_μ if it is fixed, and otherwise the scale of its half-Cauchy prior.
    pub scale: f64,
    pub is_learned: bool,
}

pub struct ForestPrior {
    pub trees: usize,
    pub bandwidth: Hyperparameter,
    pub leaves: LeafPrior,
    /// By depth, the probability that a node splits.
    split: Vec<f64>,
}

impl ForestPrior {
    pub fn new(
        trees: usize,
        [gamma, beta]: [f64; 2],
        bandwidth: Hyperparameter,
        leaves: LeafPrior,
    ) -> Result<Self> {
        ensure(gamma > 0.0 && gamma < 1.0 && beta >= 0.5, "gamma or beta is out of range")?;
        let is_valid =
            (1..=10_000).contains(&trees) && bandwidth.mean() >= 0.0 && leaves.scale > 0.0;
        ensure(is_valid, "the prior is invalid")?;
        let mut split: Vec<f64> =
            (0..MAX_DEPTH).map(|depth| gamma * f64::from(1 + depth).powf(-beta)).collect();
        split.extend([0.0; 2]);
        Ok(Self { trees, bandwidth, leaves, split })
    }

    #[inline]
    pub fn split_probability(&self, depth: u32) -> f64 {
        self.split[depth as usize]
    }

    /// The prior odds of a branch with two leaves against one leaf, leaving out the rule.
    #[inline]
    pub fn twig_odds(&self, depth: u32) -> f64 {
        let (here, below) = (self.split_probability(depth), self.split_probability(depth + 1));
        here * (1.0 - below).powi(2) / (1.0 - here)
    }

    /// A rough count of the nanoseconds that updating every tree takes. Costly moves are rationed
    /// against it, since the clock would make runs irreproducible.
    pub fn work(&self, rows: usize) -> f64 {
        (self.trees * (300 + rows)) as f64
    }
}
