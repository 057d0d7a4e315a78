//! Choosing a block: some or all of the branches that share one membership.
//!
//! Giving a block another membership swaps a variable or group (all, to an unused one), drops one
//! (all, to a used one) or adds one (some, to an unused one).

use rand::seq::IndexedRandom;

use super::urn::Urn;
use crate::random::{LogProduct, Rng, index, uniform};
use crate::tree::{Rule, Tree};

/// Some trees, seen as the rules of their branches.
pub trait Branches {
    fn trees(&mut self) -> impl Iterator<Item = &mut Tree>;

    fn rules(&mut self) -> impl Iterator<Item = &mut Rule> {
        self.trees().flat_map(Tree::rules_mut)
    }
}

impl Branches for [Tree] {
    fn trees(&mut self) -> impl Iterator<Item = &mut Tree> {
        self.iter_mut()
    }
}

fn count(memberships: &[u32], membership: u32) -> usize {
    memberships.iter().map(|&m| u32::from(m == membership)).sum::<u32>() as usize
}

#[derive(Clone, Copy)]
pub struct BranchBlock {
    pub membership: u32,
    pub size: usize,
    /// All the branches with this membership, in the block or not.
    pub available: usize,
}

/// The chance of taking all the branches outright.
const WHOLE: f64 = 0.85;

impl BranchBlock {
    /// A branch that is about to be grown, and so has no membership yet.
    pub const ONE_NEW_BRANCH: Self = Self { membership: u32::MAX, size: 1, available: 0 };

    /// Takes the membership of one of `branches`, then all that have it or a uniform number.
    pub fn choose(branches: &[u32], rng: &mut Rng) -> Option<Self> {
        let membership = *branches.choose(rng)?;
        let available = count(branches, membership);
        let size = if uniform(rng) < WHOLE { available } else { 1 + index(rng, available) };
        Some(Self { membership, size, available })
    }

    /// With the block out of the urn: the log of the prior probability that it has `membership`,
    /// times the probability of then choosing it from beside `peers`. Moves sample from this times
    /// the likelihood, so that the choice of block needs no further correction.
    pub fn log_weight(self, membership: u32, peers: &[u32], urn: &Urn) -> f64 {
        let others = count(peers, membership);
        urn.log_block_probability(membership, self.size) + self.log_choice(others)
    }

    /// The log probability, less a constant, of choosing the block from beside `others`.
    pub fn log_choice(self, others: usize) -> f64 {
        if others == 0 {
            return (WHOLE * self.size as f64 + 1.0 - WHOLE).ln();
        }
        let inverse_binomial = (1..=self.size).map(|i| i as f64 / (others + i) as f64);
        LogProduct::of(inverse_binomial.chain([1.0 - WHOLE]))
    }

    pub fn take_out(self, urn: &mut Urn) {
        (0..self.size).for_each(|_| urn.remove(self.membership));
    }

    pub fn put_back(self, membership: u32, urn: &mut Urn) {
        (0..self.size).for_each(|_| urn.add(membership));
    }

    /// Draws which branches form the block, uniformly, and gives them `membership`.
    pub fn assign(self, membership: u32, branches: &mut (impl Branches + ?Sized), rng: &mut Rng) {
        let (mut wanted, mut left) = (self.size, self.available);
        let is_available = |rule: &&mut Rule| rule.membership == self.membership;
        for rule in branches.rules().filter(is_available) {
            if wanted == left || index(rng, left) < wanted {
                rule.membership = membership;
                wanted -= 1;
            }
            left -= 1;
        }
    }
}
