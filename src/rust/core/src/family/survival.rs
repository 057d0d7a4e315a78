//! Right-censored log times: normal, with the censored ones imputed. A weight divides the variance.

use super::censored::Censored;
use super::gaussian::Gaussian;
use super::{Family, Observations};
use crate::column::Block;
use crate::random::Rng;

pub struct Survival {
    events: Gaussian,
    censored: Censored,
}

impl Survival {
    pub fn new(observed: &Observations) -> Self {
        Self { events: Gaussian::new(observed), censored: Censored::new(observed, |_| 1.0) }
    }
}

impl Family for Survival {
    fn draw_target(&self, fit: &[Block], sigma: f64, target: &mut [Block], rng: &mut Rng) {
        self.events.draw_target(fit, sigma, target, rng);
        self.censored.draw_target(fit, sigma, target, rng);
    }

    fn add_log_likelihood(&self, fit: &[Block], sigma: f64, out: &mut [Block]) {
        self.events.add_log_likelihood(fit, sigma, out);
        self.censored.add_log_likelihood(fit, sigma, out);
    }
}
