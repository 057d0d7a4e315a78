//! The prior with π and W integrated out: a two-level Pólya urn over the branches.

use super::hyperparameter::Hyperparameter;
use super::memberships::Memberships;
use crate::random::{LogProduct, Rng, accept, index, normal, uniform};

/// Beyond this the counts vanish in double precision, so it stands in for infinity.
const LARGEST: f64 = 1e20;

/// Given B branches, n_g of them in group g and n_gj of those on variable j, the next is (g, j)
/// with probability (αλ_g + n_g) / (α + B) × (ψq_gj + n_gj) / (ψ + n_g).
pub struct Urn<'a> {
    pub memberships: &'a Memberships,
    pub alpha: f64,
    pub psi: f64,
    /// The membership of every branch, in no order.
    branches: Vec<u32>,
    in_group: Vec<u32>,
    in_membership: Vec<u32>,
}

impl<'a> Urn<'a> {
    pub fn new(memberships: &'a Memberships, alpha: f64, psi: f64) -> Self {
        Self {
            memberships,
            alpha: alpha.min(LARGEST),
            psi: psi.min(LARGEST),
            branches: Vec::new(),
            in_group: vec![0; memberships.lambda.len()],
            in_membership: vec![0; memberships.count()],
        }
    }

    /// Empties the urn, and gives it a new α and ψ.
    pub fn restart(&mut self, concentrations: [f64; 2]) {
        [self.alpha, self.psi] = concentrations.map(|value| value.min(LARGEST));
        while let Some(&membership) = self.branches.last() {
            self.remove(membership);
        }
    }

    pub fn branches(&self) -> &[u32] {
        &self.branches
    }

    #[inline]
    pub fn in_group(&self, group: usize) -> usize {
        self.in_group[group] as usize
    }

    #[inline]
    pub fn in_membership(&self, membership: u32) -> usize {
        self.in_membership[membership as usize] as usize
    }

    #[inline]
    pub fn add(&mut self, membership: u32) {
        self.branches.push(membership);
        self.in_group[self.memberships.group_of(membership)] += 1;
        self.in_membership[membership as usize] += 1;
    }

    #[inline]
    pub fn remove(&mut self, membership: u32) {
        let position = self.branches.iter().rposition(|&m| m == membership);
        self.branches.swap_remove(position.expect("the urn holds every branch"));
        self.in_group[self.memberships.group_of(membership)] -= 1;
        self.in_membership[membership as usize] -= 1;
    }

    /// The membership of a branch chosen uniformly, if there is one.
    pub fn random_branch(&self, rng: &mut Rng) -> Option<u32> {
        (!self.branches.is_empty()).then(|| self.branches[index(rng, self.branches.len())])
    }

    /// Draws the membership of the next branch, at a cost free of the numbers of groups.
    #[inline]
    pub fn draw(&self, rng: &mut Rng) -> u32 {
        let position = uniform(rng) * (self.alpha + self.branches.len() as f64);
        if let Some(&copied) = self.branches.get(position as usize) {
            // The copied branch is also a uniform choice among those of its group.
            let group = self.memberships.group_of(copied);
            let count = self.in_group(group) as f64;
            let is_repeat = uniform(rng) * (self.psi + count) < count;
            return if is_repeat { copied } else { self.memberships.draw_in_group(group, rng) };
        }
        let fresh = self.memberships.draw(rng);
        let group = self.memberships.group_of(fresh);
        if self.in_group(group) == 0 {
            return fresh;
        }
        let position = uniform(rng) * (self.psi + self.in_group(group) as f64);
        let mut same_group =
            self.branches.iter().filter(|&&m| self.memberships.group_of(m) == group);
        same_group.nth(position as usize).copied().unwrap_or(fresh)
    }

    /// The probability that the next branch has `membership`, after `repeats` more that have.
    #[inline]
    pub fn probability(&self, membership: u32, repeats: usize) -> f64 {
        let group = self.memberships.group_of(membership);
        let total = (self.branches.len() + repeats) as f64;
        let in_group = (self.in_group(group) + repeats) as f64;
        let in_membership = (self.in_membership(membership) + repeats) as f64;
        let group_weight = self.alpha * self.memberships.lambda[group] + in_group;
        let member_weight = self.psi * self.memberships.q[membership as usize] + in_membership;
        group_weight * member_weight / ((self.alpha + total) * (self.psi + in_group))
    }

    /// The log probability that the next `size` branches all have `membership`.
    pub fn log_block_probability(&self, membership: u32, size: usize) -> f64 {
        LogProduct::of((0..size).map(|repeats| self.probability(membership, repeats)))
    }

    /// The factor of [`Self::log_block_probability`] that all unused members of a used group share,
    /// or, for `None`, that of a typical unused group, over its λ. The other factors are q and
    /// [`Self::repeat_factors`].
    pub fn log_group_factor(&self, group: Option<usize>, size: usize) -> f64 {
        let (alpha, psi, total) = (self.alpha, self.psi, self.branches.len() as f64);
        let (lambda, count) = group.map_or((self.memberships.typical_lambda, 0.0), |g| {
            (self.memberships.lambda[g], self.in_group(g) as f64)
        });
        let terms = (0..size).map(|i| i as f64).map(|i| {
            (alpha * lambda + count + i) * (psi + i) / ((alpha + total + i) * (psi + count + i))
        });
        LogProduct::of(terms.chain([if group.is_none() { 1.0 / lambda } else { 1.0 }]))
    }

    /// The chance that an unused member is drawn again, within its group, is linear in its q. This
    /// gives the slope and intercept for each repeat in a block of `size`.
    pub fn repeat_factors(&self, size: usize) -> impl Iterator<Item = [f32; 2]> {
        (1..size).map(|i| [self.psi, i as f64].map(|part| (part / (self.psi + i as f64)) as f32))
    }

    /// One Metropolis-Hastings step each for α and ψ, if they are learned.
    pub fn update_concentrations(
        &mut self,
        alpha: Hyperparameter,
        psi: Hyperparameter,
        rng: &mut Rng,
    ) {
        type Field<'a> = for<'u> fn(&'u mut Urn<'a>) -> &'u mut f64;
        let fields: [(_, Field<'a>); 2] =
            [(alpha, |urn| &mut urn.alpha), (psi, |urn| &mut urn.psi)];
        let mut log_likelihood = None;
        for (prior, field) in fields {
            let Hyperparameter::Exponential { mean } = prior else { continue };
            let before = *log_likelihood.get_or_insert_with(|| self.log_likelihood());
            let (current, step) = (*field(self), normal(rng));
            let proposed = current * step.exp();
            *field(self) = proposed;
            let after = self.log_likelihood();
            // Likelihood, exponential prior, and the Jacobian of a walk on the log scale.
            if accept(rng, after - before - (proposed - current) / mean + step) {
                log_likelihood = Some(after);
            } else {
                *field(self) = current;
            }
        }
    }

    /// The log probability of all the branches, found by drawing them again in turn.
    pub fn log_likelihood(&mut self) -> f64 {
        let count = self.branches.len();
        let mut product = LogProduct::ONE;
        for &membership in &self.branches {
            self.in_group[self.memberships.group_of(membership)] = 0;
            self.in_membership[membership as usize] = 0;
        }
        // The list stays whole meanwhile, so each term's α + B is corrected to α + drawn.
        for drawn in 0..count {
            let membership = self.branches[drawn];
            let correction = (self.alpha + count as f64) / (self.alpha + drawn as f64);
            product = product.times(self.probability(membership, 0) * correction);
            self.in_group[self.memberships.group_of(membership)] += 1;
            self.in_membership[membership as usize] += 1;
        }
        product.ln()
    }
}
