//! Updating one tree given the others: its structure, its bandwidth, then its leaves.

use std::mem::{swap, take};

use super::structure::{self, Proposal};
use crate::error::Result;
use crate::forest::state::State;
use crate::moves::{Move, Moves};
use crate::prior::Hyperparameter;
use crate::random::{accept, index, normal};
use crate::tree::{LeafPosterior, Tree};

/// The structure moves, with the number of times in twenty that each is chosen.
const STRUCTURE_MOVES: [(Move, Proposal, usize); 4] = [
    (Move::GrowPrune, structure::grow_or_prune, 7),
    (Move::Change, structure::change, 3),
    (Move::Redraw, structure::redraw, 8),
    (Move::Shift, structure::shift, 2),
];

/// The standard deviation of a step in the log bandwidth.
const BANDWIDTH_STEP: f64 = 1.1;

/// The tree being updated and a rival, each with the posterior of its leaves.
#[derive(Default)]
pub struct TreeUpdate {
    proposals: Vec<(Move, Proposal)>,
    current: Tree,
    current_leaves: LeafPosterior,
    proposed: Tree,
    proposed_leaves: LeafPosterior,
}

impl TreeUpdate {
    pub fn new(moves: &Moves) -> Self {
        let in_use = STRUCTURE_MOVES.iter().filter(|(kind, ..)| moves.contains(*kind));
        let proposals =
            in_use.flat_map(|&(kind, proposal, times)| vec![(kind, proposal); times]).collect();
        Self { proposals, ..Self::default() }
    }

    pub fn run(&mut self, state: &mut State, tree: usize) -> Result<()> {
        self.begin(state, tree);
        let (kind, proposal) = self.proposals[index(state.rng, self.proposals.len())];
        self.try_structure(state, kind, proposal)?;
        self.try_bandwidth(state)?;
        self.finish(state, tree);
        Ok(())
    }

    /// Tries one given structure proposal, then draws the leaves.
    pub fn run_with(
        &mut self,
        state: &mut State,
        tree: usize,
        kind: Move,
        propose: impl FnOnce(&mut Tree, &mut State) -> Option<structure::Edit>,
    ) -> Result<()> {
        self.begin(state, tree);
        self.try_structure(state, kind, propose)?;
        self.finish(state, tree);
        Ok(())
    }

    /// Takes the tree out of the fit, so that the residual is what it has to explain.
    #[inline]
    fn begin(&mut self, state: &mut State, tree: usize) {
        self.current = take(&mut state.trees[tree]);
        state.cache.add_fit(&self.current, 1.0, state.residual);
        let precisions = state.precisions();
        self.current_leaves.update(&mut self.current, state.cache, state.residual, precisions);
    }

    /// Draws the leaves and puts the tree back.
    #[inline]
    fn finish(&mut self, state: &mut State, tree: usize) {
        self.current_leaves.draw(&mut self.current, state.rng);
        state.cache.add_fit(&self.current, -1.0, state.residual);
        state.trees[tree] = take(&mut self.current);
    }

    #[inline]
    fn try_structure(
        &mut self,
        state: &mut State,
        kind: Move,
        propose: impl FnOnce(&mut Tree, &mut State) -> Option<structure::Edit>,
    ) -> Result<()> {
        self.proposed.copy_from(&self.current);
        let Some(edit) = propose(&mut self.proposed, state) else { return Ok(()) };
        if !self.judge(state, kind, edit.log_ratio)? {
            let rules = |tree: &'_ Tree| tree.subtree(edit.node);
            let added = &self.proposed.nodes[rules(&self.proposed)];
            added.iter().filter_map(|node| node.rule).for_each(|r| state.urn.remove(r.membership));
            let removed = &self.current.nodes[rules(&self.current)];
            removed.iter().filter_map(|node| node.rule).for_each(|r| state.urn.add(r.membership));
        }
        Ok(())
    }

    #[inline]
    fn try_bandwidth(&mut self, state: &mut State) -> Result<()> {
        let Hyperparameter::Exponential { mean } = state.prior.bandwidth else {
            return Ok(());
        };
        let step = BANDWIDTH_STEP * normal(state.rng);
        self.proposed.copy_from(&self.current);
        self.proposed.bandwidth *= step.exp();
        self.proposed.invalidate_below(0);
        // The exponential prior, and the Jacobian of a walk on the log scale.
        let log_ratio = (self.current.bandwidth - self.proposed.bandwidth) / mean + step;
        self.judge(state, Move::Bandwidth, log_ratio).map(drop)
    }

    /// Accepts or rejects the proposed tree, given its ratio of prior and proposal factors. The
    /// likelihood factor has the leaves integrated out.
    #[inline]
    fn judge(&mut self, state: &mut State, kind: Move, log_ratio: f64) -> Result<bool> {
        let (design, precisions) = (state.design, state.precisions());
        state.cache.attach(&mut self.proposed, |rule| design.feature(rule.variable))?;
        self.proposed_leaves.update(&mut self.proposed, state.cache, state.residual, precisions);
        let gain = self.proposed_leaves.log_evidence - self.current_leaves.log_evidence;
        let accepted = state.moves.count(kind, accept(state.rng, gain + log_ratio));
        if accepted {
            swap(&mut self.current, &mut self.proposed);
            swap(&mut self.current_leaves, &mut self.proposed_leaves);
        }
        state.cache.release(&self.proposed);
        Ok(accepted)
    }
}
