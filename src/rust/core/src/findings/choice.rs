//! Choosing disjoint sets among the candidates, within the budget of doubt.

use super::Set;

/// Smaller gains are rounding errors, and taking them could go round in circles.
const LEAST_GAIN: f64 = 1e-9;

pub struct Choice {
    rate: f64,
    /// For each item, the chosen candidate that holds it.
    holder: Vec<Option<usize>>,
    /// By how much the chosen sets' doubts fall short of the rate, in all.
    room: f64,
}

/// Taking a candidate in the place of the chosen sets that it overlaps.
struct Swap {
    taken: usize,
    dropped: Vec<usize>,
    gain: f64,
    cost: f64,
}

impl Swap {
    /// Swaps that need no room come first, and then those that gain most for it.
    fn merit(&self) -> (bool, f64) {
        if self.cost <= 0.0 { (true, self.gain) } else { (false, self.gain / self.cost) }
    }
}

impl Choice {
    pub fn new(items: usize, rate: f64) -> Self {
        Self { rate, holder: vec![None; items], room: 0.0 }
    }

    pub fn is_free(&self, item: usize) -> bool {
        self.holder[item].is_none()
    }

    /// Makes the best swap until none is left, and says whether there was any.
    pub fn improve(&mut self, candidates: &[Set]) -> bool {
        let mut changed = false;
        while let Some(swap) = self.best_swap(candidates) {
            for &item in swap.dropped.iter().flat_map(|&set| &candidates[set].members) {
                self.holder[item] = None;
            }
            for &item in &candidates[swap.taken].members {
                self.holder[item] = Some(swap.taken);
            }
            self.room -= swap.cost;
            changed = true;
        }
        changed
    }

    pub fn into_sets(self, candidates: &[Set]) -> Vec<Set> {
        self.holders(0..self.holder.len()).into_iter().map(|set| candidates[set].clone()).collect()
    }

    fn best_swap(&self, candidates: &[Set]) -> Option<Swap> {
        (0..candidates.len())
            .map(|taken| self.swap(taken, candidates))
            .filter(|swap| swap.gain > LEAST_GAIN && swap.cost <= self.room)
            .reduce(|best, swap| if swap.merit() > best.merit() { swap } else { best })
    }

    fn swap(&self, taken: usize, candidates: &[Set]) -> Swap {
        let dropped = self.holders(candidates[taken].members.iter().copied());
        let change = |measure: &dyn Fn(&Set) -> f64| {
            let before: f64 = dropped.iter().map(|&set| measure(&candidates[set])).sum();
            measure(&candidates[taken]) - before
        };
        let gain = change(&Set::worth);
        let cost = change(&|set| set.doubt - self.rate);
        Swap { taken, dropped, gain, cost }
    }

    fn holders(&self, items: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut sets: Vec<usize> = items.filter_map(|item| self.holder[item]).collect();
        sets.sort_unstable();
        sets.dedup();
        sets
    }
}
