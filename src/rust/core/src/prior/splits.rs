//! The split prior as a chain holds it, for all its forests together.

use super::block::Branches;
use super::explicit::SplitProbabilities;
use super::hyperparameter::Hyperparameter;
use super::memberships::Memberships;
use super::regroup::{draw_groups, regroup, swap_group};
use super::urn::Urn;
use crate::error::{Result, ensure};
use crate::moves::{Move, Moves};
use crate::random::Rng;
use crate::record::{Record, Role, Saved};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sampler {
    /// π and W are integrated out.
    Collapsed,
    /// Algorithm 1 of Du and Linero (2019).
    Gibbs,
}

pub struct GroupPrior {
    pub memberships: Memberships,
    pub alpha: Hyperparameter,
    pub psi: Hyperparameter,
    sampler: Sampler,
}

impl GroupPrior {
    pub fn new(
        memberships: Memberships,
        [alpha, psi]: [Hyperparameter; 2],
        sampler: Sampler,
    ) -> Result<Self> {
        ensure(alpha.typical() > 0.0 && psi.typical() > 0.0, "alpha or psi is out of range")?;
        Ok(Self { memberships, alpha, psi, sampler })
    }

    /// A rough count of the nanoseconds that drawing π and W takes.
    pub fn work(&self) -> f64 {
        if self.sampler == Sampler::Gibbs { 20.0 * self.memberships.count() as f64 } else { 0.0 }
    }
}

pub struct SplitPrior<'a> {
    prior: &'a GroupPrior,
    /// The groups and variables of all the branches, with α and ψ.
    pub urn: Urn<'a>,
    /// π and W, under the Gibbs sampler only.
    pub explicit: Option<SplitProbabilities>,
    has_overlap: bool,
}

impl<'a> SplitPrior<'a> {
    pub fn new(prior: &'a GroupPrior) -> Self {
        let urn = Urn::new(&prior.memberships, prior.alpha.typical(), prior.psi.typical());
        Self { prior, urn, explicit: None, has_overlap: prior.memberships.overlap() }
    }

    /// Counts the branches that the chain starts with.
    pub fn start(&mut self, branches: &mut impl Branches, rng: &mut Rng) {
        branches.rules().for_each(|rule| self.urn.add(rule.membership));
        self.explicit =
            (self.prior.sampler == Sampler::Gibbs).then(|| SplitProbabilities::new(&self.urn, rng));
    }

    /// The groups Z, then α and ψ given Z, then π and W if they are kept.
    pub fn update(&mut self, branches: &mut impl Branches, moves: &mut Moves, rng: &mut Rng) {
        let urn = &mut self.urn;
        if let Some(probabilities) = &self.explicit {
            draw_groups(branches, urn, probabilities, rng);
        } else if self.has_overlap {
            if moves.contains(Move::Regroup) {
                regroup(branches, urn, moves, rng);
            }
            if moves.contains(Move::SwapGroup) {
                swap_group(branches, urn, moves, rng);
            }
        }
        urn.update_concentrations(self.prior.alpha, self.prior.psi, rng);
        if let Some(probabilities) = &mut self.explicit {
            probabilities.redraw(urn, rng);
        }
    }

    pub fn record(&self, record: &mut Record) {
        record.put("alpha", Role::Number, [self.urn.alpha]);
        record.put("psi", Role::Number, [self.urn.psi]);
        record.put("branches", Role::Number, [self.urn.branches().len() as f64]);
    }

    pub fn restore(&mut self, saved: &mut Saved) -> Result<()> {
        let (alpha, psi) = (saved.take_positive("alpha")?, saved.take_positive("psi")?);
        self.urn = Urn::new(&self.prior.memberships, alpha, psi);
        Ok(())
    }
}
