//! The informed proposal: which membership should take a block, and which way up.
//!
//! It approximates prior × likelihood for every membership at once. Any approximation is valid,
//! because [`Candidates::log_density`] is the true density of [`Candidates::draw`].

use crate::column::{self, Block, Column};
use crate::data::Design;
use crate::kernels::{candidate_weights, dot};
use crate::prior::{BranchBlock, Memberships, Urn};
use crate::random::{Rng, uniform, weighted_index};

#[derive(Clone, Copy, PartialEq)]
pub struct Label {
    pub membership: u32,
    /// Whether the block's rules are turned upside down.
    pub mirrored: bool,
}

/// The proposal is a mixture that follows the three ways in which the urn picks a membership.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    AnyGroup,
    UsedGroup(usize),
    UsedMembership(u32),
}

struct Component {
    source: Source,
    /// What multiplies the weights of the source's members.
    factor: f64,
    /// The sum of those weights.
    total: f64,
}

/// Variables are summed in runs of this many blocks, so that a draw skips most of them.
const RUN: usize = 4;

pub struct Candidates {
    /// Per variable: Σ λq, or zero if it is not a candidate.
    share: Column,
    /// Per variable: its mean q, or likewise zero.
    typical_q: Column,
    /// Per variable: the log likelihood if it took the block is about even ± odd.
    odd: Column,
    even: Column,
    weight: Column,
    run_totals: Vec<f64>,
    components: Vec<Component>,
}

impl Candidates {
    /// Only variables with an `eligible` number of levels are ever proposed.
    pub fn new(design: &Design, memberships: &Memberships, eligible: impl Fn(u32) -> bool) -> Self {
        let is_candidate = |j: usize| eligible(design.levels[j]);
        let typical_q = design.per_variable(|j| {
            let members = memberships.of_variable(j as u32).iter().filter(|_| is_candidate(j));
            members
                .map(|&m| memberships.weight(m) * memberships.q[m as usize] / memberships.share[j])
                .sum()
        });
        Self {
            share: design
                .per_variable(|j| if is_candidate(j) { memberships.share[j] } else { 0.0 }),
            odd: typical_q.clone(),
            even: typical_q.clone(),
            weight: typical_q.clone(),
            typical_q,
            run_totals: Vec::new(),
            components: Vec::new(),
        }
    }

    /// The odd and even scores, for a move to fill before it calls [`Self::prepare`].
    pub fn scores(&mut self) -> (&mut [Block], &mut [Block]) {
        (&mut self.odd, &mut self.even)
    }

    /// Prepares the proposal for a block that is out of the urn, and was chosen beside `peers`.
    pub fn prepare(&mut self, block: BranchBlock, peers: &[u32], urn: &Urn) {
        let inputs = [&*self.odd, &self.even, &self.typical_q];
        let shift = candidate_weights(inputs, urn.repeat_factors(block.size), &mut self.weight);
        self.run_totals.clear();
        let runs = self.share.chunks(RUN).zip(self.weight.chunks(RUN));
        self.run_totals.extend(runs.map(|(share, weight)| dot(share, weight)));

        self.list_sources(urn);
        let log_group_factor =
            |group| urn.log_group_factor(group, block.size) + block.log_choice(0);
        let mut components = std::mem::take(&mut self.components);
        for component in &mut components {
            let log_likelihood = |j: usize| {
                let odd = f64::from(column::values(&self.odd)[j]).abs();
                f64::from(column::values(&self.even)[j] - shift) + odd + (-2.0 * odd).exp().ln_1p()
            };
            (component.factor, component.total) = match component.source {
                Source::AnyGroup => (log_group_factor(None), self.run_totals.iter().sum()),
                Source::UsedGroup(g) => (log_group_factor(Some(g)), self.members(g, urn).sum()),
                Source::UsedMembership(m) => {
                    let j = urn.memberships.variable_of(m) as usize;
                    (
                        block.log_weight(m, peers, urn) + log_likelihood(j),
                        f64::from(self.is_candidate(j)),
                    )
                }
            };
        }
        let peak = components.iter().map(|component| component.factor).fold(f64::MIN, f64::max);
        components
            .iter_mut()
            .for_each(|component| component.factor = (component.factor - peak).exp());
        self.components = components;
    }

    pub fn draw(&self, urn: &Urn, rng: &mut Rng) -> Option<Label> {
        let mass: f64 = self.masses().sum();
        if !mass.is_normal() {
            return None;
        }
        let Component { source, total, .. } =
            self.components[weighted_index(rng, self.masses(), mass)];
        let membership = match source {
            Source::AnyGroup => {
                let run = weighted_index(rng, self.run_totals.iter().copied(), total);
                let first = run * RUN * column::BLOCK;
                let [share, weight] =
                    [&self.share, &self.weight].map(|c| &column::values(c)[first..]);
                let weights = share.iter().zip(weight).take(RUN * column::BLOCK);
                let weights = weights.map(|(&share, &weight)| f64::from(share) * f64::from(weight));
                let variable = first + weighted_index(rng, weights, self.run_totals[run]);
                urn.memberships.draw_for_variable(variable as u32, rng)
            }
            Source::UsedGroup(group) => {
                let position = weighted_index(rng, self.members(group, urn), total);
                (urn.memberships.of_group(group).start + position) as u32
            }
            Source::UsedMembership(membership) => membership,
        };
        let mirrored = uniform(rng) < self.way_up(Label { membership, mirrored: true }, urn);
        Some(Label { membership, mirrored })
    }

    /// The log probability of drawing `label`.
    pub fn log_density(&self, label: Label, urn: &Urn) -> f64 {
        let (m, memberships) = (label.membership, urn.memberships);
        let variable = memberships.variable_of(m) as usize;
        if !self.is_candidate(variable) {
            return f64::NEG_INFINITY;
        }
        let weight = f64::from(column::values(&self.weight)[variable]);
        let term = |component: &Component| match component.source {
            Source::AnyGroup => memberships.weight(m) * weight,
            Source::UsedGroup(g) if g == memberships.group_of(m) => {
                memberships.q[m as usize] * weight
            }
            Source::UsedMembership(used) if used == m => 1.0,
            _ => 0.0,
        };
        let mass: f64 = self.components.iter().map(|c| c.factor * term(c)).sum();
        (mass / self.masses().sum::<f64>() * self.way_up(label, urn)).ln()
    }

    fn masses(&self) -> impl Iterator<Item = f64> {
        self.components.iter().map(|component| component.factor * component.total)
    }

    fn is_candidate(&self, variable: usize) -> bool {
        column::values(&self.share)[variable] > 0.0
    }

    /// The probability of the label's orientation, given its membership.
    fn way_up(&self, label: Label, urn: &Urn) -> f64 {
        let variable = urn.memberships.variable_of(label.membership) as usize;
        let score = f64::from(column::values(&self.odd)[variable]);
        1.0 / (1.0 + (if label.mirrored { 2.0 * score } else { -2.0 * score }).exp())
    }

    fn list_sources(&mut self, urn: &Urn) {
        self.components.clear();
        let mut add = |source| {
            let is_new = self.components.iter().all(|component| component.source != source);
            self.components.extend(is_new.then_some(Component { source, factor: 0.0, total: 0.0 }));
            is_new
        };
        add(Source::AnyGroup);
        for &membership in urn.branches() {
            let group = urn.memberships.group_of(membership);
            if add(Source::UsedMembership(membership)) && urn.memberships.of_group(group).len() > 1
            {
                add(Source::UsedGroup(group));
            }
        }
    }

    /// The weights of a group's members.
    fn members(&self, group: usize, urn: &Urn) -> impl Iterator<Item = f64> {
        let members = urn.memberships.of_group(group);
        let (share, weight) = (column::values(&self.share), column::values(&self.weight));
        let pairs =
            urn.memberships.variable[members.clone()].iter().zip(&urn.memberships.q[members]);
        pairs.map(
            |(&j, q)| if share[j as usize] > 0.0 { q * f64::from(weight[j as usize]) } else { 0.0 },
        )
    }
}
