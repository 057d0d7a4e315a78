//! Updating one tree given the others: its structure, its bandwidth, then its leaves.

use std::mem::{replace, swap, take};

use super::structure::{self, Proposal};
use crate::error::Result;
use crate::forest::state::State;
use crate::moves::{Move, Moves};
use crate::random::{accept, index, normal, uniform};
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

/// A sample's verdict counts only beyond this, so that its noise costs few good proposals.
const DOUBT: f64 = 1.5;

/// The tree being updated and a rival, each with the posterior of its leaves.
#[derive(Default)]
pub struct TreeUpdate {
    proposals: Vec<(Move, Proposal)>,
    current: Tree,
    current_leaves: LeafPosterior,
    proposed: Tree,
    proposed_leaves: LeafPosterior,
    /// The current tree's preview, if proposals are screened.
    preview: Option<f64>,
    /// Whether the current tree and the intercept are out of the fit, so that the residual is what
    /// they have to explain.
    is_out: bool,
}

impl TreeUpdate {
    pub fn new(moves: &Moves) -> Self {
        let in_use = STRUCTURE_MOVES.iter().filter(|(kind, ..)| moves.contains(*kind));
        let proposals =
            in_use.flat_map(|&(kind, proposal, times)| vec![(kind, proposal); times]).collect();
        Self { proposals, ..Self::default() }
    }

    /// An idle tree is seldom tried, since little that the prior proposes would be accepted.
    pub fn run(&mut self, state: &mut State, tree: usize) -> Result<()> {
        let attention = |tree: &Tree, state: &State| match state.parameters.is_idle(tree) {
            true => state.parameters.split_probability(0),
            false => 1.0,
        };
        let before = attention(&state.trees[tree], state);
        if before < 1.0 && uniform(state.rng) > before {
            return Ok(());
        }
        self.begin(state, tree);
        let (kind, proposal) = self.proposals[index(state.rng, self.proposals.len())];
        self.try_structure(state, kind, |tree, state| {
            let mut edit = proposal(tree, state)?;
            let after = attention(tree, state);
            if after != before {
                edit.log_ratio += (after / before).ln();
            }
            Some(edit)
        })?;
        self.try_bandwidth(state)?;
        self.finish(state, tree);
        Ok(())
    }

    /// Tries a given structure proposal `steps` times, then draws the leaves.
    pub fn run_with(
        &mut self,
        state: &mut State,
        tree: usize,
        (kind, steps): (Move, usize),
        mut propose: impl FnMut(&mut Tree, &mut State) -> Option<structure::Edit>,
    ) -> Result<()> {
        self.begin(state, tree);
        self.take_out(state);
        (0..steps).try_for_each(|_| self.try_structure(state, kind, &mut propose))?;
        self.finish(state, tree);
        Ok(())
    }

    /// With a screen, the tree stays in the fit until a proposal has passed it.
    #[inline]
    fn begin(&mut self, state: &mut State, tree: usize) {
        self.current = take(&mut state.trees[tree]);
        state.parameters.wake(&mut self.current, state.rng);
        self.current.add_to_leaves(state.parameters.intercept);
        self.preview =
            state.has_preview().then(|| state.draw_sample(&self.current, &mut self.current_leaves));
        self.is_out = false;
        if self.preview.is_none() {
            self.take_out(state);
        }
    }

    #[inline]
    fn take_out(&mut self, state: &mut State) {
        if !replace(&mut self.is_out, true) {
            state.take_out(&mut self.current, &mut self.current_leaves);
        }
    }

    /// Draws the leaves and the intercept, and puts them back. If no proposal passed the screen they
    /// stay as they were, which is exact because the screen does not depend on them.
    #[inline]
    fn finish(&mut self, state: &mut State, tree: usize) {
        if self.is_out {
            self.current_leaves.draw(&mut self.current, state.rng);
            state.add_to_residual(&self.current, -1.0);
            state.parameters.separate_intercept(&mut self.current, state.rng);
        } else {
            self.current.add_to_leaves(-state.parameters.intercept);
        }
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
        let law = state.parameters.bandwidth_law();
        if !law.is_learned() || state.parameters.is_idle(&self.current) {
            return Ok(());
        }
        let step = BANDWIDTH_STEP * normal(state.rng);
        self.proposed.copy_from(&self.current);
        self.proposed.bandwidth *= step.exp();
        self.proposed.invalidate_below(0);
        let log_ratio =
            law.log_density(self.proposed.bandwidth) - law.log_density(self.current.bandwidth);
        self.judge(state, Move::Bandwidth, log_ratio).map(drop)
    }

    /// Accepts or rejects the proposed tree, given its ratio of prior and proposal factors. The
    /// likelihood factor has the leaves integrated out.
    ///
    /// With a screen this is delayed acceptance. A first test, on a sample, has a log ratio that
    /// changes sign when the trees change places, and the second test has what is left of the true
    /// one. The chain is exact for any such first ratio.
    #[inline]
    fn judge(&mut self, state: &mut State, kind: Move, mut log_ratio: f64) -> Result<bool> {
        let mut preview = self.preview;
        if let Some(preview) = &mut preview {
            let rival = state.preview(&self.proposed, &mut self.proposed_leaves);
            let gain = rival - replace(preview, rival);
            let doubt = if state.moves.always_tiled { 0.0 } else { DOUBT };
            let first = gain - gain.clamp(-doubt, doubt);
            if !accept(state.rng, first) {
                return Ok(state.moves.count(kind, false));
            }
            log_ratio -= first;
            self.take_out(state);
        }
        state.cache.attach(&mut self.proposed, state.design.features())?;
        state.weigh(&mut self.proposed, &mut self.proposed_leaves);
        let gain = self.proposed_leaves.log_evidence - self.current_leaves.log_evidence;
        let accepted = state.moves.count(kind, accept(state.rng, gain + log_ratio));
        if accepted {
            self.preview = preview;
            swap(&mut self.current, &mut self.proposed);
            swap(&mut self.current_leaves, &mut self.proposed_leaves);
        }
        state.cache.release(&self.proposed);
        Ok(accepted)
    }
}
