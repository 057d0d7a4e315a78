//! What a forest's moves read and change: its own trees, and what the chain lends it.

use super::parameters::Parameters;
use crate::column::{Block, Column};
use crate::data::Design;
use crate::family::Family;
use crate::moves::Moves;
use crate::prior::{SplitProbabilities, Urn};
use crate::random::Rng;
use crate::term::Collapsible;
use crate::tree::{LeafPosterior, ReachCache, Tree};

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
    /// Whitened copies of the reaches, each at its own place, and of the residual.
    pub whitened: &'s mut (Vec<Column>, Column),
}

impl State<'_, '_, '_> {
    /// Finds the posterior of the leaves of an attached tree that is out of the fit.
    #[inline]
    pub fn weigh(&mut self, tree: &mut Tree, leaves: &mut LeafPosterior) {
        let precisions = self.parameters.precisions(tree, self.noise_precision);
        let Some(term) = &mut self.collapsed else {
            return leaves.update(tree, self.cache.columns(), self.residual, precisions);
        };
        let (columns, residual) = &mut *self.whitened;
        columns.resize_with(self.cache.columns().len(), Column::default);
        let mut whiten = |copy: &mut Column, column: &Column| {
            copy.clone_from(column);
            term.whiten(copy, precisions.noise);
        };
        whiten(residual, self.residual);
        for reach in tree.leaves().map(|leaf| leaf.reach as usize) {
            whiten(&mut columns[reach], &self.cache.columns()[reach]);
        }
        // The cached inner products are those of the plain reaches.
        tree.gram.clear();
        leaves.update(tree, columns, residual, precisions);
        tree.gram.clear();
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
