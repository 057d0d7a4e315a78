//! A continuous response or a log time, which may be censored. A weight divides the variance.

use std::f64::consts::TAU;

use super::censored::Censored;
use super::interface::{Family, Response};
use crate::column::{self, Block, Column};
use crate::error::Result;
use crate::kernels::{add_squared_error, difference, dot};
use crate::prior::draw_scale;
use crate::random::Rng;
use crate::record::{Record, Role, Saved};

pub struct Normal {
    observed: Column,
    /// 1 where the target is seen, else 0.
    seen: Column,
    censored: Censored,
    seen_rows: usize,
    /// Half the sum over them of log(weight / 2π).
    log_constant: f64,
    sigma: f64,
    sigma_scale: f64,
    errors: Column,
}

impl Normal {
    pub fn new(response: &Response) -> Self {
        let Response { value, side, weight, sigma_scale, .. } = *response;
        let is_seen = |i: usize| side[i] == 0.0 && weight[i] > 0.0;
        let seen = (0..value.len()).filter(|&i| is_seen(i));
        Self {
            observed: column::from_fn(value.len(), |i| value[i] * weight[i].sqrt()),
            seen: column::from_fn(value.len(), |i| f64::from(is_seen(i))),
            censored: Censored::new(response, |_| 1.0),
            seen_rows: seen.clone().count(),
            log_constant: seen.map(|i| 0.5 * (weight[i] / TAU).ln()).sum(),
            sigma: sigma_scale,
            sigma_scale,
            errors: column::zeros(value.len()),
        }
    }
}

impl Family for Normal {
    fn sigma(&self) -> f64 {
        self.sigma
    }

    fn work(&self) -> f64 {
        self.censored.work()
    }

    fn draw_target(&mut self, fit: &[Block], target: &mut [Block], rng: &mut Rng) {
        target.copy_from_slice(&self.observed);
        self.censored.draw_target(fit, self.sigma, target, rng);
    }

    fn update(&mut self, fit: &[Block], target: &mut [Block], rng: &mut Rng) {
        self.draw_target(fit, target, rng);
        difference(&mut self.errors, target, fit);
        let rows = self.seen_rows + self.censored.rows().len();
        let squares = dot(&self.errors, &self.errors);
        self.sigma = draw_scale(self.sigma, self.sigma_scale, rows, squares, rng);
    }

    fn add_row_likelihoods(&mut self, fit: &[Block], out: &mut [Block]) {
        let scale = (-0.5 * self.sigma.powi(-2)) as f32;
        add_squared_error(out, fit, [&self.observed, &self.seen], scale);
        self.censored.add_log_likelihood(fit, self.sigma, out);
    }

    fn log_likelihood(&mut self, fits: &[Column]) -> f64 {
        let mut scratch = std::mem::take(&mut self.errors);
        let rows = self.sum_row_likelihoods(&fits[0], &mut scratch);
        self.errors = scratch;
        rows + self.log_constant - self.seen_rows as f64 * self.sigma.ln()
    }

    fn record(&self, record: &mut Record) {
        record.put("sigma", Role::Noise, [self.sigma]);
    }

    fn restore(&mut self, saved: &mut Saved) -> Result<()> {
        self.sigma = saved.take_positive("sigma")?;
        Ok(())
    }
}
