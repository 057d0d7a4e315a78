//! A binary response: the sign of a latent normal. A weight counts identical rows.

use super::censored::Censored;
use super::interface::{Family, Response};
use crate::column::Block;
use crate::random::Rng;

pub struct Probit(Censored);

impl Probit {
    pub fn new(response: &Response) -> Self {
        Self(Censored::new(response, |i| response.weight[i]))
    }
}

impl Family for Probit {
    fn work(&self) -> f64 {
        self.0.work()
    }

    fn draw_target(&mut self, fit: &[Block], target: &mut [Block], rng: &mut Rng) {
        self.0.draw_target(fit, 1.0, target, rng);
    }

    fn add_row_likelihoods(&mut self, fit: &[Block], out: &mut [Block]) {
        self.0.add_log_likelihood(fit, 1.0, out);
    }
}
