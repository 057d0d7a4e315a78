//! Adding, dropping or replacing a tree with one branch, on a variable that the residual points to.
//!
//! Most effects in a sparse forest are such stumps. One scoring of the variables serves several
//! independence Metropolis-Hastings steps, since it depends only on the other trees.

use super::scores::Scores;
use super::structure::{Edit, make_twig};
use crate::forest::state::State;
use crate::random::{index, uniform};
use crate::tree::{Node, Tree};

pub const STUMP_STEPS: usize = 8;
/// The chance of proposing no branch.
const IDLE: f64 = 0.15;

pub struct Stump {
    /// The log odds of choosing this tree when it is a stump, against when it is idle.
    log_choice: f64,
    is_scored: bool,
}

impl Stump {
    /// Chooses a tree. All the idle ones together are as likely as one stump.
    pub fn choose(state: &mut State) -> Option<(usize, Self)> {
        let with_leaves = |count| {
            let trees = state.trees.iter().enumerate();
            trees.filter(move |(_, tree)| tree.leaf_count() == count).map(|(t, _)| t)
        };
        let (idle, stumps) = (with_leaves(1).count(), with_leaves(2).count());
        let position = index(state.rng, stumps + 1);
        let (tree, idle, others) = match with_leaves(2).nth(position) {
            Some(tree) => (tree, idle + 1, stumps - 1),
            None => (with_leaves(1).nth(index(state.rng, idle.max(1)))?, idle, stumps),
        };
        let log_choice = ((idle * (others + 1)) as f64 / (others + 2) as f64).ln();
        Some((tree, Self { log_choice, is_scored: false }))
    }

    /// The cut comes from its prior, and the bandwidth and size stay.
    pub fn propose(
        &mut self,
        tree: &mut Tree,
        scores: &mut Scores,
        state: &mut State,
    ) -> Option<Edit> {
        let old = tree.nodes[0].rule.map(|rule| rule.membership);
        old.inspect(|&membership| state.urn.remove(membership));
        tree.nodes.clear();
        tree.nodes.push(Node::leaf(0));
        if old.is_none() {
            state.parameters.wake(tree, state.rng);
        }
        if !std::mem::replace(&mut self.is_scored, true) {
            scores.at_root(state);
        }
        let new = if uniform(state.rng) < IDLE { None } else { scores.draw(state) };
        if old.is_none() && new.is_none() {
            return None;
        }
        let odds = state.parameters.twig_odds(0) * IDLE / (1.0 - IDLE);
        let log_weight = |membership: Option<u32>| {
            membership.map_or(0.0, |m| odds.ln() + self.log_choice + scores.log_weight(m, state))
        };
        let log_ratio = log_weight(new) - log_weight(old);
        new.inspect(|&membership| make_twig(tree, 0, membership, state));
        Some(Edit { node: 0, log_ratio })
    }
}
