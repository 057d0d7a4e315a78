//! A binary response: the sign of a latent normal. A weight counts identical rows.

use super::censored::Censored;
use super::{Family, Observations};
use crate::column::Block;
use crate::random::Rng;

pub struct Probit(Censored);

impl Probit {
    pub fn new(observed: &Observations) -> Self {
        Self(Censored::new(observed, |i| observed.weight[i]))
    }
}

impl Family for Probit {
    fn has_noise_scale(&self) -> bool {
        false
    }

    fn draw_target(&self, fit: &[Block], sigma: f64, target: &mut [Block], rng: &mut Rng) {
        self.0.draw_target(fit, sigma, target, rng);
    }

    fn add_log_likelihood(&self, fit: &[Block], sigma: f64, out: &mut [Block]) {
        self.0.add_log_likelihood(fit, sigma, out);
    }
}
