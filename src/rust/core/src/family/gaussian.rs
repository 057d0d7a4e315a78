//! Rows whose target is seen exactly.

use super::{Family, Observations};
use crate::column::{self, Block, Column};
use crate::kernels::{difference, dot, multiply};
use crate::random::Rng;

pub struct Gaussian {
    target: Column,
    /// 1 where the target is seen, else 0.
    seen: Column,
    seen_count: f64,
}

impl Gaussian {
    pub fn new(observed: &Observations) -> Self {
        let Observations { value, side, weight } = *observed;
        let seen = column::from_fn(value.len(), |i| f64::from(side[i] == 0.0));
        Self {
            target: column::from_fn(value.len(), |i| value[i] * weight[i].sqrt()),
            seen_count: dot(&seen, &seen),
            seen,
        }
    }
}

impl Family for Gaussian {
    fn has_latent_target(&self) -> bool {
        false
    }

    fn draw_target(&self, _fit: &[Block], _sigma: f64, target: &mut [Block], _rng: &mut Rng) {
        target.copy_from_slice(&self.target);
    }

    fn log_likelihood(&self, fit: &[Block], sigma: f64, scratch: &mut [Block]) -> f64 {
        difference(scratch, &self.target, fit);
        multiply(scratch, &self.seen, 1.0);
        -0.5 * dot(scratch, scratch) / (sigma * sigma) - self.seen_count * sigma.ln()
    }

    fn gradient(&self, fit: &[Block], sigma: f64, out: &mut [Block], _scratch: &mut [Block]) {
        difference(out, &self.target, fit);
        multiply(out, &self.seen, sigma.powi(-2) as f32);
    }

    fn relative_information(&self) -> f64 {
        1.0
    }
}
