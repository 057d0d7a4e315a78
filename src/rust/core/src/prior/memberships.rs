//! The pairs of group and variable, with their prior weights λ and q.

use std::ops::Range;

use rand_distr::Distribution;
use rand_distr::weighted::WeightedAliasIndex;

use crate::error::{Error, Result, ensure};
use crate::random::{Rng, accumulate, cumulative_index, weighted_index};

pub struct Memberships {
    pub group: Vec<u32>,
    pub variable: Vec<u32>,
    pub q: Vec<f64>,
    /// Per group.
    pub lambda: Vec<f64>,
    /// Per variable: its prior mean share of the splits, Σ_g λ_g q_gj.
    pub share: Vec<f64>,
    /// The λ of a group drawn by λ, on average.
    pub typical_lambda: f64,
    group_starts: Vec<u32>,
    /// Running sums of q within each group.
    cumulative_q: Vec<f64>,
    by_variable: Vec<u32>,
    variable_starts: Vec<u32>,
    prior_mean: WeightedAliasIndex<f64>,
}

/// Where each key's run starts once the keys are sorted.
fn starts(keys: &[u32], key_count: usize) -> Vec<u32> {
    let mut starts = vec![0; key_count + 1];
    for &key in keys {
        starts[key as usize + 1] += 1;
    }
    for key in 0..key_count {
        starts[key + 1] += starts[key];
    }
    starts
}

impl Memberships {
    /// Memberships must be sorted by group.
    pub fn new(
        group: Vec<u32>,
        variable: Vec<u32>,
        q: Vec<f64>,
        lambda: Vec<f64>,
        variables: usize,
    ) -> Result<Self> {
        let count = group.len();
        let is_weight = |weight: &f64| *weight > 0.0 && *weight <= 1.0 + 1e-9;
        ensure(
            variable.len() == count
                && q.len() == count
                && group.is_sorted()
                && group.iter().all(|&g| lambda.get(g as usize).is_some_and(is_weight))
                && variable.iter().all(|&j| (j as usize) < variables)
                && q.iter().all(is_weight),
            "the group memberships are invalid",
        )?;
        let weights: Vec<f64> = (0..count).map(|m| lambda[group[m] as usize] * q[m]).collect();
        let mut share = vec![0.0; variables];
        for (&j, weight) in variable.iter().zip(&weights) {
            share[j as usize] += weight;
        }
        let group_starts = starts(&group, lambda.len());
        let mut cumulative_q = q.clone();
        for bounds in group_starts.windows(2) {
            accumulate(&mut cumulative_q[bounds[0] as usize..bounds[1] as usize]);
        }
        let mut by_variable: Vec<u32> = (0..count as u32).collect();
        by_variable.sort_by_key(|&m| variable[m as usize]);
        Ok(Self {
            prior_mean: WeightedAliasIndex::new(weights)
                .map_err(|_| Error::Invalid("no variable can be split on".to_owned()))?,
            variable_starts: starts(&variable, variables),
            typical_lambda: lambda.iter().map(|lambda| lambda * lambda).sum(),
            group,
            variable,
            q,
            lambda,
            share,
            group_starts,
            cumulative_q,
            by_variable,
        })
    }

    pub fn count(&self) -> usize {
        self.group.len()
    }

    /// Whether some variable is in several groups.
    pub fn overlap(&self) -> bool {
        self.variable_starts.windows(2).any(|bounds| bounds[1] - bounds[0] > 1)
    }

    #[inline]
    pub fn group_of(&self, membership: u32) -> usize {
        self.group[membership as usize] as usize
    }

    #[inline]
    pub fn variable_of(&self, membership: u32) -> u32 {
        self.variable[membership as usize]
    }

    /// λ_g q_gj.
    #[inline]
    pub fn weight(&self, membership: u32) -> f64 {
        self.lambda[self.group_of(membership)] * self.q[membership as usize]
    }

    #[inline]
    pub fn of_group(&self, group: usize) -> Range<usize> {
        self.group_starts[group] as usize..self.group_starts[group + 1] as usize
    }

    /// Sorted by group.
    #[inline]
    pub fn of_variable(&self, variable: u32) -> &[u32] {
        let bounds = &self.variable_starts[variable as usize..];
        &self.by_variable[bounds[0] as usize..bounds[1] as usize]
    }

    pub fn find(&self, group: usize, variable: u32) -> Option<u32> {
        let candidates = self.of_variable(variable);
        let position = candidates.binary_search_by_key(&group, |&m| self.group_of(m)).ok()?;
        Some(candidates[position])
    }

    /// Draws a membership with probability λ_g q_gj.
    #[inline]
    pub fn draw(&self, rng: &mut Rng) -> u32 {
        self.prior_mean.sample(rng) as u32
    }

    /// Draws a membership of `group` with probability q_gj.
    #[inline]
    pub fn draw_in_group(&self, group: usize, rng: &mut Rng) -> u32 {
        let members = self.of_group(group);
        (members.start + cumulative_index(rng, &self.cumulative_q[members])) as u32
    }

    /// Draws a membership of `variable` with probability proportional to λ_g q_gj.
    pub fn draw_for_variable(&self, variable: u32, rng: &mut Rng) -> u32 {
        let candidates = self.of_variable(variable);
        let weights = candidates.iter().map(|&m| self.weight(m));
        candidates[weighted_index(rng, weights, self.share[variable as usize])]
    }
}
