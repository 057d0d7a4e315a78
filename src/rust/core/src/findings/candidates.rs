//! Growing sets from the draws.

use faer::ColRef;

use super::{Rules, Set};
use crate::error::{Result, ensure};

/// The items that a set may hold, most probable first.
pub struct Items<'a> {
    draws: usize,
    /// For each item, the distinct draws that include it.
    included_in: Vec<Vec<u32>>,
    prior: &'a [f64],
    /// A unit vector for each item, one after another. Likeness is the size of an inner product.
    profiles: &'a [f64],
}

impl<'a> Items<'a> {
    /// `draw` and `item` list each pair of a draw and an item that it includes, once.
    pub fn new(
        draws: usize,
        draw: &[u32],
        item: &[u32],
        prior: &'a [f64],
        profiles: &'a [f64],
    ) -> Result<Self> {
        let valid = draw.len() == item.len()
            && draw.iter().all(|&draw| (draw as usize) < draws)
            && item.iter().all(|&item| (item as usize) < prior.len())
            && profiles.len().checked_rem(prior.len()).unwrap_or(0) == 0;
        ensure(valid, "the inclusions do not fit the draws and items")?;
        let mut included_in = vec![Vec::new(); prior.len()];
        for (&draw, &item) in draw.iter().zip(item) {
            included_in[item as usize].push(draw);
        }
        Ok(Self { draws, included_in, prior, profiles })
    }

    pub fn count(&self) -> usize {
        self.prior.len()
    }

    fn likeness(&self, first: usize, second: usize) -> f64 {
        let length = self.profiles.len() / self.count();
        let profile = |item: usize| ColRef::from_slice(&self.profiles[item * length..][..length]);
        (profile(first).transpose() * profile(second)).abs()
    }

    /// Whether only chance could part two items: they are the same in the data, and their groups
    /// do not make one far more probable.
    fn are_twins(&self, first: usize, second: usize) -> bool {
        let (a, b) = (self.included_in[first].len(), self.included_in[second].len());
        a.max(b) <= 4 * a.min(b) && self.likeness(first, second) > 1.0 - 1e-9
    }

    /// The chance that no member matters, if `missed` draws have none.
    ///
    /// Prior odds above evens are taken back out, so that nothing is found merely because the
    /// set is large or the items are few. Half a draw is added, since few draws prove nothing.
    fn doubt(&self, members: &[usize], missed: usize) -> f64 {
        let prior_none: f64 = members.iter().map(|&item| 1.0 - self.prior[item]).product();
        let against = (missed as f64 + 0.5) * (1.0 / prior_none - 1.0).max(1.0);
        1.0 / (1.0 + (self.draws - missed) as f64 / against)
    }

    /// Every admissible set of free items that grows from one of them.
    pub(super) fn candidates(&self, rules: Rules, is_free: impl Fn(usize) -> bool) -> Vec<Set> {
        let free: Vec<usize> = (0..self.count()).filter(|&item| is_free(item)).collect();
        let mut sets = Vec::new();
        let needed = (1.0 - rules.most_doubt(1)) * self.draws as f64;
        for (position, &seed) in free.iter().enumerate() {
            let can_reach = (self.included_in[seed].len() * rules.max_size) as f64 >= needed;
            if can_reach && !free[..position].iter().any(|&item| self.are_twins(item, seed)) {
                self.grow(seed, &free[position + 1..], rules, &mut sets);
            }
        }
        sets
    }

    /// Adds like items to `seed`, one at a time, until the set is sure enough to stand alone and a
    /// further member would lower its worth.
    fn grow(&self, seed: usize, others: &[usize], rules: Rules, sets: &mut Vec<Set>) {
        let least_gain = (rules.min_gain * self.draws as f64).max(1.0);
        let mut covered = vec![false; self.draws];
        let (mut members, mut others) = (Vec::new(), others.to_vec());
        let (mut newest, mut missed) = (seed, self.draws);
        let mut worth_alone = 0.0;
        loop {
            members.insert(members.partition_point(|&member| member < newest), newest);
            for &draw in &self.included_in[newest] {
                missed -= usize::from(!std::mem::replace(&mut covered[draw as usize], true));
            }
            others.retain(|&item| item != newest && self.likeness(item, newest) >= rules.purity);
            if let Some(&twin) = others.iter().find(|&&item| self.are_twins(item, newest)) {
                newest = twin;
                continue;
            }
            let set = Set { members: members.clone(), doubt: self.doubt(&members, missed) };
            if set.worth() < worth_alone || members.len() > rules.max_size {
                return;
            }
            if set.doubt <= rules.rate {
                worth_alone = set.worth();
            }
            if set.doubt <= rules.most_doubt(members.len()) {
                sets.push(set);
            }
            match self.best_stand_in(&others, &covered, missed, least_gain) {
                Some(item) => newest = item,
                None => return,
            }
        }
    }

    /// The item that covers most missed draws beyond what an unrelated item would.
    ///
    /// Another strong signal covers many too, but it deserves a set of its own.
    fn best_stand_in(
        &self,
        items: &[usize],
        covered: &[bool],
        missed: usize,
        least_gain: f64,
    ) -> Option<usize> {
        let scores = items.iter().filter_map(|&item| {
            let draws = &self.included_in[item];
            let gain = draws.iter().filter(|&&draw| !covered[draw as usize]).count() as f64;
            let by_chance = draws.len() as f64 * missed as f64 / self.draws as f64;
            (gain >= least_gain).then_some((item, gain - by_chance))
        });
        scores.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|best| best.0)
    }
}
