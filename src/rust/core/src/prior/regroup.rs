//! Moves that credit branches to other groups. They leave the fit, and so the likelihood, alone.

use super::block::{BranchBlock, Branches};
use super::explicit::SplitProbabilities;
use super::urn::Urn;
use crate::moves::{Move, Moves};
use crate::random::{LogProduct, Rng, accept, index, weighted_index};

const REGROUP_STEPS: usize = 6;

/// Step 2 of Algorithm 1: every branch's group, given π and W.
pub fn draw_groups(
    branches: &mut impl Branches,
    urn: &mut Urn,
    probabilities: &SplitProbabilities,
    rng: &mut Rng,
) {
    for rule in branches.rules() {
        urn.remove(rule.membership);
        rule.membership = probabilities.draw_for_variable(urn.memberships, rule.variable, rng);
        urn.add(rule.membership);
    }
}

/// Moves blocks of branches to other groups that hold their variable.
pub fn regroup(branches: &mut impl Branches, urn: &mut Urn, moves: &mut Moves, rng: &mut Rng) {
    for _ in 0..REGROUP_STEPS {
        let Some(block) = BranchBlock::choose(urn.branches(), rng) else { return };
        let candidates = urn.memberships.of_variable(urn.memberships.variable_of(block.membership));
        if candidates.len() == 1 {
            continue;
        }
        block.take_out(urn);
        // The proposal is the prior of the block's first branch alone.
        let weights = candidates.iter().map(|&m| urn.probability(m, 0));
        let proposed = candidates[weighted_index(rng, weights.clone(), weights.sum())];
        let importance = |m| block.log_weight(m, urn.branches(), urn) - urn.probability(m, 0).ln();
        let accepted = proposed != block.membership
            && moves.count(
                Move::Regroup,
                accept(rng, importance(proposed) - importance(block.membership)),
            );
        block.put_back(if accepted { proposed } else { block.membership }, urn);
        if accepted {
            block.assign(proposed, branches, rng);
        }
    }
}

/// Moves all of one group's branches to an unused group that holds all their variables.
///
/// The new group is uniform among those of a random branch's variable, which is symmetric. The
/// ratio is that of the urn's probabilities, in which only the terms with λ and q differ.
pub fn swap_group(branches: &mut impl Branches, urn: &mut Urn, moves: &mut Moves, rng: &mut Rng) {
    let memberships = urn.memberships;
    let Some(anchor) = urn.random_branch(rng) else { return };
    let candidates = memberships.of_variable(memberships.variable_of(anchor));
    let old = memberships.group_of(anchor);
    let new = memberships.group_of(candidates[index(rng, candidates.len())]);
    let is_moved = |membership: u32| memberships.group_of(membership) == old;
    let counterpart = |membership: u32| memberships.find(new, memberships.variable_of(membership));
    if urn.in_group(new) > 0
        || urn.branches().iter().any(|&m| is_moved(m) && counterpart(m).is_none())
    {
        return;
    }

    let (mut before, mut after) = (LogProduct::ONE, LogProduct::ONE);
    for membership in branches.rules().map(|rule| rule.membership).filter(|&m| is_moved(m)) {
        urn.remove(membership);
        before = before.times(urn.probability(membership, 0));
    }
    let moved = branches.rules().map(|rule| rule.membership).filter(|&m| is_moved(m));
    for membership in moved.filter_map(counterpart) {
        after = after.times(urn.probability(membership, 0));
        urn.add(membership);
    }
    let accepted = moves.count(Move::SwapGroup, accept(rng, after.ln() - before.ln()));
    for rule in branches.rules().filter(|rule| is_moved(rule.membership)) {
        let Some(counterpart) = counterpart(rule.membership) else { continue };
        if accepted {
            rule.membership = counterpart;
        } else {
            urn.remove(counterpart);
            urn.add(rule.membership);
        }
    }
}
