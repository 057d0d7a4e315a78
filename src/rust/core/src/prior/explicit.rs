//! π and W drawn in full, as Algorithm 1 of Du and Linero (2019) does.

use super::memberships::Memberships;
use super::urn::Urn;
use crate::random::{Rng, accumulate, cumulative_index, log_gamma, weighted_index};

pub struct SplitProbabilities {
    /// Per group.
    pub pi: Vec<f64>,
    /// Per membership.
    pub omega: Vec<f64>,
    /// Running sums of π_g ω_gj.
    cumulative: Vec<f64>,
}

/// Fills `out` with a Dirichlet draw. A shape of zero gives a probability of zero.
fn draw_dirichlet(out: &mut [f64], shape: impl Fn(usize) -> f64, rng: &mut Rng) {
    for (i, slot) in out.iter_mut().enumerate() {
        *slot = if shape(i) > 0.0 { log_gamma(rng, shape(i)) } else { f64::NEG_INFINITY };
    }
    let peak = out.iter().copied().fold(f64::MIN, f64::max);
    out.iter_mut().for_each(|slot| *slot = (*slot - peak).exp());
    let total: f64 = out.iter().sum();
    out.iter_mut().for_each(|slot| *slot /= total);
}

impl SplitProbabilities {
    pub fn new(urn: &Urn, rng: &mut Rng) -> Self {
        let (groups, count) = (urn.memberships.lambda.len(), urn.memberships.count());
        let mut drawn =
            Self { pi: vec![0.0; groups], omega: vec![0.0; count], cumulative: vec![0.0; count] };
        drawn.redraw(urn, rng);
        drawn
    }

    /// Steps 3 and 4: π and W given the branches.
    pub fn redraw(&mut self, urn: &Urn, rng: &mut Rng) {
        let Memberships { lambda, q, .. } = urn.memberships;
        draw_dirichlet(&mut self.pi, |g| urn.alpha * lambda[g] + urn.in_group(g) as f64, rng);
        for (group, pi) in self.pi.iter().enumerate() {
            let members = urn.memberships.of_group(group);
            let first = members.start;
            let shape = |i| urn.psi * q[first + i] + urn.in_membership((first + i) as u32) as f64;
            draw_dirichlet(&mut self.omega[members.clone()], shape, rng);
            for m in members {
                self.cumulative[m] = pi * self.omega[m];
            }
        }
        accumulate(&mut self.cumulative);
    }

    /// Draws a membership with probability π_g ω_gj.
    pub fn draw(&self, rng: &mut Rng) -> u32 {
        cumulative_index(rng, &self.cumulative) as u32
    }

    /// Step 2: a branch's group given its variable.
    pub fn draw_for_variable(
        &self,
        memberships: &Memberships,
        variable: u32,
        rng: &mut Rng,
    ) -> u32 {
        let candidates = memberships.of_variable(variable);
        let weights =
            candidates.iter().map(|&m| self.pi[memberships.group_of(m)] * self.omega[m as usize]);
        candidates[weighted_index(rng, weights.clone(), weights.sum())]
    }
}
