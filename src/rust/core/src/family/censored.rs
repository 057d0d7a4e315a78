//! Rows whose target is only known to lie above or below a bound.

use super::interface::Response;
use crate::column::{self, Block, Column};
use crate::kernels::{add_log_normal_cdf, total};
use crate::random::{Rng, normal_above};

pub struct Censored {
    rows: Vec<u32>,
    bound: Column,
    /// How many identical observations a row stands for; zero if it is not censored.
    count: Column,
    /// ±1 / √count: turns fit − bound into one observation's margin, in units of σ.
    direction: Column,
}

impl Censored {
    pub fn new(response: &Response, count: impl Fn(usize) -> f64) -> Self {
        let Response { value, side, weight, .. } = *response;
        let len = value.len();
        let is_censored = |i: usize| side[i] != 0.0 && weight[i] > 0.0;
        let where_censored = |value: &dyn Fn(usize) -> f64| {
            column::from_fn(len, |i| if is_censored(i) { value(i) } else { 0.0 })
        };
        Self {
            rows: (0..len as u32).filter(|&i| is_censored(i as usize)).collect(),
            bound: where_censored(&|i| value[i] * weight[i].sqrt()),
            count: where_censored(&count),
            direction: where_censored(&|i| side[i] / count(i).sqrt()),
        }
    }

    /// Makes the noise of a row, which must count once, `width` times σ.
    pub fn widen(&mut self, row: usize, width: f32) {
        let direction = &mut column::values_mut(&mut self.direction)[row];
        *direction = direction.signum() / width;
    }

    /// Every copy of a row needs a latent draw.
    pub fn work(&self) -> f64 {
        4.0 * total(&self.count)
    }

    /// A row's target is the sum of its observations' latent values over √count.
    pub fn draw_target(&self, fit: &[Block], sigma: f64, target: &mut [Block], rng: &mut Rng) {
        let [fit, bound, count, direction] =
            [fit, &self.bound, &self.count, &self.direction].map(column::values);
        let target = column::values_mut(target);
        let inverse_sigma = 1.0 / sigma;
        for &row in &self.rows {
            let i = row as usize;
            let margin = f64::from((fit[i] - bound[i]) * direction[i]) * inverse_sigma;
            let noise: f64 = (0..count[i] as u32).map(|_| normal_above(rng, -margin)).sum();
            target[i] = fit[i] + (sigma * noise) as f32 / (direction[i] * count[i]);
        }
    }

    pub fn add_log_likelihood(&self, fit: &[Block], sigma: f64, out: &mut [Block]) {
        if self.rows.is_empty() {
            return;
        }
        let rows = [&*self.bound, &self.direction, &self.count];
        add_log_normal_cdf(out, fit, rows, sigma.recip() as f32);
    }
}
