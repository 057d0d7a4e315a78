//! Rows whose target is seen exactly.

use super::{Family, Observations};
use crate::column::{self, Block, Column};
use crate::kernels::add_squared_error;
use crate::random::Rng;

pub struct Gaussian {
    target: Column,
    /// 1 where the target is seen, else 0.
    seen: Column,
}

impl Gaussian {
    pub fn new(observed: &Observations) -> Self {
        let Observations { value, side, weight } = *observed;
        let seen = column::from_fn(value.len(), |i| f64::from(side[i] == 0.0));
        Self { target: column::from_fn(value.len(), |i| value[i] * weight[i].sqrt()), seen }
    }
}

impl Family for Gaussian {
    fn has_latent_target(&self) -> bool {
        false
    }

    fn draw_target(&self, _fit: &[Block], _sigma: f64, target: &mut [Block], _rng: &mut Rng) {
        target.copy_from_slice(&self.target);
    }

    fn add_log_likelihood(&self, fit: &[Block], sigma: f64, out: &mut [Block]) {
        add_squared_error(out, fit, [&self.target, &self.seen], (-0.5 / (sigma * sigma)) as f32);
    }
}
