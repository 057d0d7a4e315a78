//! How the response depends on the fit.
//!
//! The trees always see a normal *target*, which a family imputes where it was not observed.
//! Targets and fits carry the square root of the row's weight, so their noise has one variance.

mod censored;
mod gaussian;
mod probit;
mod survival;

use crate::column::Block;
use crate::error::{Error, Result, ensure};
use crate::random::Rng;

pub trait Family: Send + Sync {
    /// Whether σ is unknown. If not, it is 1.
    fn has_noise_scale(&self) -> bool {
        true
    }

    /// Whether part of the target is unobserved, so that it must be drawn in every sweep.
    fn has_latent_target(&self) -> bool {
        true
    }

    /// Writes the observed part of the target, and draws the rest given the fit.
    fn draw_target(&self, fit: &[Block], sigma: f64, target: &mut [Block], rng: &mut Rng);

    /// Adds each row's log likelihood of what was observed, less terms free of the fit, to `out`.
    fn add_log_likelihood(&self, fit: &[Block], sigma: f64, out: &mut [Block]);
}

/// The response on the model's scale, with the centre and any offset taken off.
pub struct Observations<'a> {
    /// The target where it was seen, and otherwise the bound that it is known to pass.
    pub value: &'a [f64],
    /// 0 if the target equals the value, 1 if it lies above and −1 if below.
    pub side: &'a [f64],
    pub weight: &'a [f64],
}

pub fn from_name(name: &str, observed: &Observations) -> Result<Box<dyn Family>> {
    let Observations { value, side, weight } = *observed;
    ensure(
        side.len() == value.len()
            && weight.len() == value.len()
            && value.iter().chain(side).chain(weight).all(|&number| (number as f32).is_finite())
            && weight.iter().all(|&weight| weight >= 0.0),
        "the response or its weights are invalid",
    )?;
    match name {
        "gaussian" => Ok(Box::new(gaussian::Gaussian::new(observed))),
        "probit" => Ok(Box::new(probit::Probit::new(observed))),
        "survival" => Ok(Box::new(survival::Survival::new(observed))),
        _ => Err(Error::Invalid("the family is unknown".to_owned())),
    }
}
