//! The prior on a tree's shape, cuts and bandwidth.

use rand::RngExt;

use super::{Rule, Test, Tree};
use crate::error::{Result, ensure};
use crate::model::Hyperparameter;
use crate::random::{LogProduct, Rng};

/// Nodes this deep never split. With β ≥ ½ the prior chance of reaching one is below 1e-25.
pub const MAX_DEPTH: u32 = 64;

pub struct TreePrior {
    pub bandwidth: Hyperparameter,
    /// By depth, the probability that a node splits.
    split: Vec<f64>,
}

impl TreePrior {
    pub fn new(gamma: f64, beta: f64, bandwidth: Hyperparameter) -> Result<Self> {
        ensure(gamma > 0.0 && gamma < 1.0 && beta >= 0.5, "gamma or beta is out of range")?;
        let mut split: Vec<f64> =
            (0..MAX_DEPTH).map(|depth| gamma * f64::from(1 + depth).powf(-beta)).collect();
        split.extend([0.0; 2]);
        Ok(Self { bandwidth, split })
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
}

impl Tree {
    /// Draws the rest of a rule for node `i` from the prior, given its variable.
    #[inline]
    pub fn draw_rule(
        &self,
        i: usize,
        (membership, variable): (u32, u32),
        levels: u32,
        rng: &mut Rng,
    ) -> Rule {
        let test = if levels > 0 {
            Test::Levels(rng.random_range(1..(1 << levels) - 1))
        } else {
            let (low, high) = self.open_interval(i, variable);
            Test::Cut((low + (high - low) * rng.random::<f32>()).min(high))
        };
        Rule { membership, variable, test, missing_left: rng.random() }
    }

    /// The log prior density of the cuts; −∞ if one lies outside its open interval.
    pub fn log_cut_density(&self) -> f64 {
        let mut widths = LogProduct::ONE;
        for (i, node) in self.nodes.iter().enumerate() {
            if let Some(Rule { variable, test: Test::Cut(cut), .. }) = node.rule {
                let (low, high) = self.open_interval(i, variable);
                if !(low..=high).contains(&cut) || low == high {
                    return f64::NEG_INFINITY;
                }
                widths = widths.times(f64::from(high - low));
            }
        }
        -widths.ln()
    }
}
