//! Credible sets: small, disjoint sets of like items, each of which probably holds one that matters.
//!
//! The aim follows Spector and Janson's BLiP: a large sum of probability / size within a
//! bound on the expected share of false sets. An item is a variable or a group.

mod candidates;
mod choice;

pub use candidates::Items;

/// What a set must meet to be reported.
#[derive(Clone, Copy)]
pub struct Rules {
    /// The most that the sets' doubts may average.
    pub rate: f64,
    /// The least likeness of any two members.
    pub purity: f64,
    pub max_size: usize,
    /// The least share of the draws that a further member must add.
    pub min_gain: f64,
}

impl Rules {
    /// A set may use the room that surer ones leave, but only as far as its resolution repays:
    /// a lone item may have twice the rate, and a large set hardly more than the rate.
    fn most_doubt(&self, size: usize) -> f64 {
        (self.rate * (1.0 + 1.0 / size as f64)).min(0.5)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Set {
    /// In increasing order.
    pub members: Vec<usize>,
    /// The chance that no member matters.
    pub doubt: f64,
}

impl Set {
    /// What a true set is worth whatever its size. Without it a large set would shed likely
    /// members for next to nothing, and chance would pick which.
    const WORTH_OF_FINDING: f64 = 0.25;

    fn worth(&self) -> f64 {
        (1.0 - self.doubt) * (1.0 / self.members.len() as f64 + Self::WORTH_OF_FINDING)
    }
}

/// The sets to report, in no order.
pub fn credible_sets(items: &Items, rules: Rules) -> Vec<Set> {
    let mut candidates = Vec::new();
    let mut chosen = choice::Choice::new(items.count(), rules.rate);
    // Two signals among the same correlated items can want the same minor members. So candidates
    // are grown again from the items that are left, until that changes nothing.
    loop {
        candidates.extend(items.candidates(rules, |item| chosen.is_free(item)));
        if !chosen.improve(&candidates) {
            return chosen.into_sets(&candidates);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;

    const RULES: Rules = Rules { rate: 0.1, purity: 0.5, max_size: 100, min_gain: 0.002 };

    /// Each item is in a range of 1,000 draws. It is like the others of its block, and in block 7
    /// the same as them.
    fn search(items: &[(Range<u32>, usize)], prior: f64) -> Vec<Vec<usize>> {
        let pairs = items.iter().zip(0..).flat_map(|(it, i)| it.0.clone().map(move |d| (d, i)));
        let (draw, item): (Vec<u32>, Vec<u32>) = pairs.unzip();
        let mut profiles = vec![0.0; 32 * items.len()];
        for (i, (profile, &(_, block))) in profiles.chunks_mut(32).zip(items).enumerate() {
            (profile[block], profile[8 + i]) = if block == 7 { (1.0, 0.0) } else { (0.8, 0.6) };
        }
        let prior = vec![prior; items.len()];
        let items = Items::new(1000, &draw, &item, &prior, &profiles).unwrap();
        let mut sets: Vec<_> =
            credible_sets(&items, RULES).into_iter().map(|s| s.members).collect();
        sets.sort();
        sets
    }

    #[test]
    fn only_like_items_that_stand_in_for_each_other_join() {
        assert_eq!(search(&[(0..600, 0), (0..500, 0), (600..1000, 0)], 0.01), [[0, 2]]);
        assert!(search(&[(0..600, 0), (600..1000, 1)], 0.01).is_empty());
    }

    #[test]
    fn two_signals_in_one_block_are_told_apart() {
        let items = [(0..700, 0), (400..1000, 0), (0..400, 0), (700..1000, 0)];
        assert_eq!(search(&items, 0.01), [[0, 3], [1, 2]]);
    }

    #[test]
    fn sure_sets_carry_a_slightly_doubtful_one_and_no_worse() {
        assert!(search(&[(0..850, 0)], 0.01).is_empty());
        assert_eq!(search(&[(0..1000, 0), (0..850, 1)], 0.01), [[0], [1]]);
        assert_eq!(search(&[(0..1000, 0), (0..850, 1), (0..840, 2)], 0.01), [[0], [1]]);
        let mut items: Vec<_> = (0..6).map(|block| (0..1000, block)).collect();
        items.push((0..750, 6));
        assert_eq!(search(&items, 0.01).len(), 6);
    }

    #[test]
    fn room_buys_a_finer_set() {
        let pair = [(0..850, 0), (850..1000, 0)];
        assert_eq!(search(&pair, 0.01), [[0, 1]]);
        assert_eq!(search(&[(0..1000, 1), pair[0].clone(), pair[1].clone()], 0.01), [[0], [1]]);
    }

    #[test]
    fn equal_items_stay_together_unless_the_prior_explains_them() {
        let items: Vec<_> = (0..20).map(|i| (48 * i..48 * (i + 1), 0)).collect();
        assert_eq!(search(&items, 0.001), [Vec::from_iter(0..20)]);
        assert!(search(&items, 0.1).is_empty());
    }

    #[test]
    fn twins_are_parted_only_by_a_wide_margin() {
        let three = |block| [(0..500, block), (200..1000, block), (0..300, block)];
        assert_eq!(search(&three(0), 0.01), [[0, 1]]);
        assert_eq!(search(&three(7), 0.01), [[0, 1, 2]]);
        assert_eq!(search(&[(0..950, 7), (950..1000, 7)], 0.01), [[0]]);
    }

    #[test]
    fn a_draw_out_of_range_is_refused() {
        assert!(Items::new(3, &[3], &[0], &[0.1], &[1.0]).is_err());
    }
}
