//! Handing a block of branches to another variable, with their cuts and leaves intact.
//!
//! This is what lets a chain pass between competing sparse models. It is judged by the observed
//! likelihood, since a latent target would vouch for the variable that it was drawn under.

use std::mem::{replace, swap};

use super::candidates::{Candidates, Label};
use super::profile::Profile;
use crate::column::{self, Column};
use crate::data::{Design, Feature, MAX_LEVELS, Source};
use crate::error::Result;
use crate::forest::state::State;
use crate::kernels::difference;
use crate::moves::Move;
use crate::prior::{BranchBlock, Memberships};
use crate::random::accept;
use crate::tree::{Rule, Tree};

/// Stands in for the membership of the block's rules while they are on offer.
const ON_OFFER: u32 = u32::MAX;
/// Labels proposed from one scoring of the variables.
const STEPS: usize = 8;

pub struct Handover {
    /// A rule can pass only to a variable with the same number of levels. These are the candidates
    /// for the block's number, and those for each other that has been met.
    candidates: Candidates,
    levels: u32,
    other_candidates: Vec<Option<Candidates>>,
    /// The memberships of the forest's branches, less those on offer.
    peers: Vec<u32>,
    /// The trees that hold part of the block.
    affected: Vec<usize>,
    relabelled: Tree,
    profile: Profile,
    /// The fit of everything but the affected trees.
    rest: Column,
    fit: Column,
    scratch: Column,
}

impl Handover {
    pub fn new(design: &Design, memberships: &Memberships) -> Self {
        let rows = design.rows;
        let zeros = column::zeros(rows);
        Self {
            candidates: Candidates::new(design, memberships, |levels| levels == 0),
            levels: 0,
            other_candidates: (0..=MAX_LEVELS).map(|_| None).collect(),
            peers: Vec::new(),
            affected: Vec::new(),
            relabelled: Tree::default(),
            profile: Profile::new(rows),
            rest: zeros.clone(),
            fit: zeros.clone(),
            scratch: zeros,
        }
    }

    pub fn run(&mut self, state: &mut State) -> Result<()> {
        self.list_peers(state);
        let Some(block) = BranchBlock::choose(&self.peers, state.rng) else { return Ok(()) };
        let variable = state.urn.memberships.variable_of(block.membership);
        let levels = state.design.levels[variable as usize];
        if levels != self.levels {
            let new = || Candidates::new(state.design, state.urn.memberships, |of| of == levels);
            let wanted = self.other_candidates[levels as usize].take().unwrap_or_else(new);
            self.other_candidates[self.levels as usize] =
                Some(replace(&mut self.candidates, wanted));
            self.levels = levels;
        }
        self.offer(block, state)
    }

    /// Runs a few independence Metropolis-Hastings steps on the block's label, which share one
    /// scoring of the variables. The proposal depends only on what no label changes.
    fn offer(&mut self, block: BranchBlock, state: &mut State) -> Result<()> {
        block.take_out(state.urn);
        block.assign(ON_OFFER, state.trees, state.rng);
        self.list_peers(state);
        self.set_aside(state);
        let original = Label { membership: block.membership, mirrored: false };
        let (mut current, mut current_importance) = (original, None);
        self.prepare_candidates(block, state)?;
        for _ in 0..STEPS {
            let Some(label) = self.candidates.draw(state.urn, state.rng) else { break };
            if label == current {
                continue;
            }
            let to_beat = match current_importance {
                Some(importance) => importance,
                None => self.log_importance(current, block, state)?,
            };
            let importance = self.log_importance(label, block, state)?;
            current_importance = Some(to_beat);
            if accept(state.rng, importance - to_beat) {
                (current, current_importance) = (label, Some(importance));
            }
        }
        block.put_back(current.membership, state.urn);
        if !state.moves.count(Move::Handover, current != original) {
            for &t in &self.affected {
                on_offer(&mut state.trees[t]).for_each(|rule| rule.membership = block.membership);
            }
            return Ok(());
        }
        self.commit(current, state)
    }

    fn list_peers(&mut self, state: &State) {
        self.peers.clear();
        for rule in state.trees.iter().flat_map(Tree::rules) {
            self.peers.extend((rule.membership != ON_OFFER).then_some(rule.membership));
        }
    }

    fn set_aside(&mut self, state: &State) {
        let holds_block = |tree: &Tree| tree.rules().any(|rule| rule.membership == ON_OFFER);
        self.affected.clear();
        self.affected.extend((0..state.trees.len()).filter(|&t| holds_block(&state.trees[t])));
        difference(&mut self.rest, state.target, state.residual);
        for &t in &self.affected {
            state.cache.add_fit(&state.trees[t], state.design.features(), -1.0, &mut self.rest);
        }
    }

    /// Learns how each row's likelihood depends on the block's variable, then scores them all.
    fn prepare_candidates(&mut self, block: BranchBlock, state: &mut State) -> Result<()> {
        let design = state.design;
        let polynomials = self.profile.fit(self.levels, |probe, log_likelihood| {
            let feature = |rule: &Rule| match rule.membership {
                ON_OFFER => Source::Ready(Feature { values: probe, has_missing: false }),
                _ => design.feature(rule.variable),
            };
            self.fit.copy_from_slice(&self.rest);
            for &t in &self.affected {
                copy_without_block(&mut self.relabelled, &state.trees[t]);
                state.cache.evaluate(&mut self.relabelled, feature, &mut self.fit)?;
            }
            state.family.add_row_likelihoods(&self.fit, log_likelihood);
            Ok(())
        })?;
        let (odd, even) = self.candidates.scores();
        design.score(polynomials, odd, even);
        self.candidates.prepare(block, &self.peers, state.urn);
        Ok(())
    }

    /// The log of target over proposal for one label. The target is the likelihood, the prior of
    /// the cuts, and the block's weight. Mirroring keeps volumes, so there is no Jacobian.
    fn log_importance(
        &mut self,
        label: Label,
        block: BranchBlock,
        state: &mut State,
    ) -> Result<f64> {
        let design = state.design;
        self.fit.copy_from_slice(&self.rest);
        let mut cuts = 0.0;
        for &t in &self.affected {
            relabel(&mut self.relabelled, t, label, state);
            cuts += self.relabelled.log_cut_density();
            if cuts == f64::NEG_INFINITY {
                return Ok(cuts);
            }
            state.cache.evaluate(&mut self.relabelled, design.features(), &mut self.fit)?;
        }
        let likelihood = state.family.sum_row_likelihoods(&self.fit, &mut self.scratch);
        let weight = block.log_weight(label.membership, &self.peers, state.urn);
        Ok(likelihood + cuts + weight - self.candidates.log_density(label, state.urn))
    }

    fn commit(&mut self, label: Label, state: &mut State) -> Result<()> {
        let design = state.design;
        for &t in &self.affected {
            relabel(&mut self.relabelled, t, label, state);
            state.cache.attach(&mut self.relabelled, design.features())?;
            state.cache.release(&state.trees[t]);
            swap(&mut state.trees[t], &mut self.relabelled);
            state.cache.add_fit(&state.trees[t], state.design.features(), 1.0, &mut self.rest);
        }
        difference(state.residual, state.target, &self.rest);
        Ok(())
    }
}

fn on_offer(tree: &mut Tree) -> impl Iterator<Item = &mut Rule> {
    tree.rules_mut().filter(|rule| rule.membership == ON_OFFER)
}

fn is_on_offer(tree: &Tree, i: usize) -> bool {
    tree.nodes[i].rule.is_some_and(|rule| rule.membership == ON_OFFER)
}

/// Copies a tree, less the reaches that depend on the block.
fn copy_without_block(copy: &mut Tree, tree: &Tree) {
    copy.copy_from(tree);
    for i in (0..tree.nodes.len()).filter(|&i| is_on_offer(tree, i)) {
        copy.invalidate_below(i);
    }
}

/// Copies tree `t` with its part of the block under `label`.
fn relabel(copy: &mut Tree, t: usize, label: Label, state: &State) {
    let variable = state.urn.memberships.variable_of(label.membership);
    copy_without_block(copy, &state.trees[t]);
    if label.mirrored {
        for i in 0..copy.nodes.len() {
            if is_on_offer(copy, i) {
                copy.mirror(i, state.design.levels[variable as usize]);
            }
        }
    }
    for rule in on_offer(copy) {
        (rule.membership, rule.variable) = (label.membership, variable);
    }
}
