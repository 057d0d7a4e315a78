//! What a forest's moves read and change: its own trees, and what the chain lends it.

use super::prior::ForestPrior;
use crate::column::{Block, Column};
use crate::data::Design;
use crate::family::Family;
use crate::moves::Moves;
use crate::prior::{SplitProbabilities, Urn};
use crate::random::Rng;
use crate::tree::{Precisions, ReachCache, Tree};

pub struct State<'s, 'a> {
    pub design: &'s Design,
    pub prior: &'s ForestPrior,
    pub trees: &'s mut [Tree],
    pub cache: &'s mut ReachCache,
    pub leaf_scale: &'s mut f64,
    pub urn: &'s mut Urn<'a>,
    pub explicit: Option<&'s SplitProbabilities>,
    /// 1 / σ².
    pub noise_precision: f64,
    pub family: &'s mut dyn Family,
    pub target: &'s [Block],
    pub residual: &'s mut Column,
    pub moves: &'s mut Moves,
    pub rng: &'s mut Rng,
}

impl State<'_, '_> {
    #[inline]
    pub fn precisions(&self) -> Precisions {
        Precisions { noise: self.noise_precision, leaf: self.leaf_scale.powi(-2) }
    }

    /// Draws a new branch's membership from the prior, given the others.
    #[inline]
    pub fn draw_membership(&mut self) -> u32 {
        match self.explicit {
            Some(probabilities) => probabilities.draw(self.rng),
            None => self.urn.draw(self.rng),
        }
    }
}
