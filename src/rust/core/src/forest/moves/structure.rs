//! Proposals that edit one tree.
//!
//! A new rule is drawn from its prior given all other rules, so its prior and proposal densities
//! cancel. Each proposal leaves the urn counting the edited tree.

use crate::forest::state::State;
use crate::random::{index, normal, uniform};
use crate::tree::{Node, Rule, Test, Tree};

pub struct Edit {
    /// Nothing changed outside this node's subtree.
    pub node: usize,
    /// The log ratio of the prior and proposal factors.
    pub log_ratio: f64,
}

/// Edits a copy of a tree, or returns `None` with the urn untouched.
pub type Proposal = fn(&mut Tree, &mut State) -> Option<Edit>;

fn choose(
    mut nodes: impl Iterator<Item = usize>,
    count: usize,
    state: &mut State,
) -> Option<usize> {
    if count == 0 { None } else { nodes.nth(index(state.rng, count)) }
}

/// Gives node `i` a rule with `membership`, and counts it in the urn.
fn set_rule(tree: &mut Tree, i: usize, membership: u32, state: &mut State) {
    state.urn.add(membership);
    let variable = state.urn.memberships.variable_of(membership);
    let levels = state.design.levels[variable as usize];
    tree.nodes[i].rule = Some(tree.draw_rule(i, (membership, variable), levels, state.rng));
}

/// Grows leaf `i` into a twig with `membership`.
#[inline]
pub fn make_twig(tree: &mut Tree, i: usize, membership: u32, state: &mut State) {
    set_rule(tree, i, membership, state);
    let child = Node::leaf(tree.nodes[i].depth + 1);
    tree.nodes.extend([child; 2]);
    tree.nodes[i + 1..].rotate_right(2);
}

/// Prunes twig `i`, and returns its membership.
#[inline]
pub fn make_leaf(tree: &mut Tree, i: usize, state: &mut State) -> Option<u32> {
    let membership = tree.nodes[i].rule.take()?.membership;
    tree.nodes.drain(i + 1..i + 3);
    state.urn.remove(membership);
    Some(membership)
}

/// The ratio for growing the twig at node `i` of `grown`.
///
/// Prior: the odds of a twig against a leaf. Proposal: one of the smaller tree's leaves forwards
/// and one of the larger tree's twigs back; a lone leaf always grows, other trees half the time.
fn log_growth_ratio(grown: &Tree, i: usize, state: &State) -> f64 {
    let prior = state.parameters.twig_odds(grown.nodes[i].depth);
    let leaves_before = grown.leaf_count() - 1;
    let forward = if leaves_before == 1 { 1.0 } else { 0.5 / leaves_before as f64 };
    let backward = 0.5 / grown.twigs().count() as f64;
    (prior * backward / forward).ln()
}

/// Grows a leaf into a twig with a rule from the prior, or prunes a twig.
pub fn grow_or_prune(tree: &mut Tree, state: &mut State) -> Option<Edit> {
    grow_or_prune_with(tree, state, |_, _, pruned, state| {
        Some((pruned.unwrap_or_else(|| state.draw_membership()), 0.0))
    })
}

/// `propose` sees the smaller tree, its leaf and the membership being pruned, if any. It returns
/// the twig's membership and the log of that one's prior over its proposal probability.
#[inline]
pub fn grow_or_prune_with(
    tree: &mut Tree,
    state: &mut State,
    propose: impl FnOnce(&Tree, usize, Option<u32>, &mut State) -> Option<(u32, f64)>,
) -> Option<Edit> {
    if tree.leaf_count() == 1 || uniform(state.rng) < 0.5 {
        let leaves = (0..tree.nodes.len()).filter(|&i| tree.nodes[i].rule.is_none());
        let node = choose(leaves, tree.leaf_count(), state)?;
        let (membership, log_weight) = propose(tree, node, None, state)?;
        make_twig(tree, node, membership, state);
        Some(Edit { node, log_ratio: log_growth_ratio(tree, node, state) + log_weight })
    } else {
        let node = choose(tree.twigs(), tree.twigs().count(), state)?;
        let log_ratio = -log_growth_ratio(tree, node, state);
        let membership = make_leaf(tree, node, state)?;
        let log_weight =
            propose(tree, node, Some(membership), state).map_or(f64::INFINITY, |(_, w)| w);
        Some(Edit { node, log_ratio: log_ratio - log_weight })
    }
}

/// Gives a twig a new rule. The shape, and so the choice of twig, is the same both ways.
pub fn change(tree: &mut Tree, state: &mut State) -> Option<Edit> {
    let node = choose(tree.twigs(), tree.twigs().count(), state)?;
    state.urn.remove(tree.nodes[node].rule?.membership);
    let membership = state.draw_membership();
    set_rule(tree, node, membership, state);
    tree.invalidate_below(node);
    Some(Edit { node, log_ratio: 0.0 })
}

/// Draws a whole tree from the prior, keeping the bandwidth. Prior and proposal cancel.
pub fn redraw(tree: &mut Tree, state: &mut State) -> Option<Edit> {
    tree.rules().for_each(|rule| state.urn.remove(rule.membership));
    tree.regrow(&mut |tree, i| {
        if uniform(state.rng) < state.parameters.split_probability(tree.nodes[i].depth) {
            let membership = state.draw_membership();
            set_rule(tree, i, membership, state);
        }
    });
    Some(Edit { node: 0, log_ratio: 0.0 })
}

/// Moves the cut of any branch by a symmetric step. The prior factor is not 1, because a cut
/// bounds those below it on the same variable.
pub fn shift(tree: &mut Tree, state: &mut State) -> Option<Edit> {
    // Sharp posteriors need small steps and flat ones large.
    const STEPS: [f64; 3] = [0.01, 0.05, 0.25];
    let branches = (0..tree.nodes.len()).filter(|&i| tree.nodes[i].rule.is_some());
    let node = choose(branches, tree.leaf_count() - 1, state)?;
    let before = tree.log_cut_density();
    let Some(Rule { test: Test::Cut(cut), .. }) = &mut tree.nodes[node].rule else { return None };
    *cut += (STEPS[index(state.rng, STEPS.len())] * normal(state.rng)) as f32;
    let log_ratio = tree.log_cut_density() - before;
    tree.invalidate_below(node);
    log_ratio.is_finite().then_some(Edit { node, log_ratio })
}
