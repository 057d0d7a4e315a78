//! Everything that stays fixed while a chain runs.

use crate::column::{self, Block, Column};
use crate::covariates::Covariates;
use crate::data::{Design, RawMatrix};
use crate::error::{Result, ensure};
use crate::family::{self, Family, Observations};
use crate::kernels::dot;
use crate::split::Memberships;
use crate::tree::TreePrior;

#[derive(Clone, Copy, Debug)]
pub enum Hyperparameter {
    Fixed(f64),
    Exponential { mean: f64 },
}

impl Hyperparameter {
    pub fn mean(self) -> f64 {
        match self {
            Self::Fixed(mean) | Self::Exponential { mean } => mean,
        }
    }
}

pub struct Prior {
    pub trees: usize,
    pub tree: TreePrior,
    pub memberships: Memberships,
    pub alpha: Hyperparameter,
    pub psi: Hyperparameter,
    /// σ_μ if it is fixed, and otherwise the scale of its half-Cauchy prior.
    pub leaf_scale: f64,
    pub learn_leaf_scale: bool,
    /// The scale of the half-Cauchy prior on σ.
    pub sigma_scale: f64,
}

/// The side of the data that a permutation test shuffles against the predictors.
pub struct Response {
    pub family: Box<dyn Family>,
    pub covariates: Covariates,
    pub root_weights: Column,
    /// Rows with a positive weight. With none, a chain samples the prior.
    pub informative_rows: usize,
    ones: Column,
    rows: usize,
}

impl Response {
    pub fn new(
        family: &str,
        observed: &Observations,
        covariates: RawMatrix,
        coefficient_sd: f64,
    ) -> Result<Self> {
        let weights = observed.weight;
        ensure(covariates.rows == weights.len(), "the covariates have the wrong length")?;
        Ok(Self {
            family: family::from_name(family, observed)?,
            covariates: Covariates::new(covariates, weights, coefficient_sd)?,
            root_weights: column::from_fn(weights.len(), |i| weights[i].sqrt()),
            informative_rows: weights.iter().filter(|&&weight| weight > 0.0).count(),
            ones: column::from_fn(weights.len(), |_| 1.0),
            rows: weights.len(),
        })
    }

    /// The log likelihood of what was observed, less terms free of the fit.
    pub fn log_likelihood(&self, fit: &[Block], sigma: f64, scratch: &mut [Block]) -> f64 {
        scratch.fill(Block::default());
        self.family.add_log_likelihood(fit, sigma, scratch);
        dot(scratch, &self.ones)
    }
}

#[derive(Clone, Copy)]
pub struct Model<'a> {
    pub design: &'a Design,
    pub prior: &'a Prior,
    pub response: &'a Response,
}

impl<'a> Model<'a> {
    pub fn new(design: &'a Design, prior: &'a Prior, response: &'a Response) -> Result<Self> {
        ensure(response.rows == design.rows, "the response has the wrong length")?;
        ensure(prior.memberships.share.len() == design.variables(), "the groups do not fit X")?;
        let positive = [prior.alpha.mean(), prior.psi.mean(), prior.leaf_scale, prior.sigma_scale];
        ensure(
            (1..=10_000).contains(&prior.trees)
                && positive.iter().all(|&value| value > 0.0)
                && prior.tree.bandwidth.mean() >= 0.0,
            "the prior is invalid",
        )?;
        Ok(Self { design, prior, response })
    }

    /// A rough count of the nanoseconds that updating every tree takes. Costly moves are rationed
    /// against it, since the clock would make runs irreproducible.
    pub fn tree_sweep_work(self) -> f64 {
        (self.prior.trees * (300 + self.design.rows)) as f64
    }
}
