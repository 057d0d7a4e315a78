//! What a forest's moves read and change: its own trees, and what the chain lends it.

use super::evidence::Workspace;
use super::parameters::Parameters;
use crate::column::{Block, Column};
use crate::data::Design;
use crate::family::Family;
use crate::moves::Moves;
use crate::prior::{SplitProbabilities, Urn};
use crate::random::Rng;
use crate::term::Collapsible;
use crate::tree::{ReachCache, Tree};

pub struct State<'s, 'f, 'a> {
    pub design: &'s Design,
    pub parameters: &'s mut Parameters<'f>,
    pub trees: &'s mut [Tree],
    pub cache: &'s mut ReachCache,
    pub urn: &'s mut Urn<'a>,
    pub explicit: Option<&'s SplitProbabilities>,
    /// 1 / σ².
    pub noise_precision: f64,
    pub family: &'s mut dyn Family,
    pub target: &'s [Block],
    pub residual: &'s mut Column,
    pub moves: &'s mut Moves,
    pub rng: &'s mut Rng,
    /// Another term, which the move in hand integrates out.
    pub collapsed: Option<&'s mut dyn Collapsible>,
    pub workspace: &'s mut Workspace,
}

impl State<'_, '_, '_> {
    /// Adds `scale` times the fit of an attached tree to the residual.
    #[inline]
    pub fn add_to_residual(&mut self, tree: &Tree, scale: f64) {
        self.cache.add_fit(tree, self.design.features(), scale, self.residual);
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
