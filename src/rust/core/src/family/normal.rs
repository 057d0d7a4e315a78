//! A continuous response or a log time, which may be censored. A weight divides the variance.

use std::f64::consts::TAU;
use std::mem::take;

use super::censored::Censored;
use super::interface::{Family, Response};
use super::outliers::{HIGHEST_RATE, Outliers};
use crate::column::{self, Block, Column};
use crate::error::Result;
use crate::kernels::{add_scaled, add_squared_error, difference, dot, log_add_exp, total};
use crate::prior::{Hyperparameter, draw_scale};
use crate::random::{Rng, normal};
use crate::record::{Record, Role, Saved};

/// Sweeps between draws of which rows are outliers.
const OUTLIER_INTERVAL: u32 = 4;
/// The largest error early in a warm-up, in units of σ.
const PULL: f64 = 3.0;

pub struct Normal {
    observed: Column,
    /// The same, but early in a warm-up held within reach of the fit.
    shown: Column,
    /// Where the target is seen, 1 over the square of the row's widening; else 0.
    seen: Column,
    censored: Censored,
    /// All the rows with a positive weight.
    rows: Vec<u32>,
    /// Half the sum over the seen ones of log(weight / 2π).
    log_constant: f64,
    sigma: f64,
    sigma_prior: Hyperparameter,
    smallest_sigma: f64,
    outliers: Option<Outliers>,
    updates: u32,
    is_bounded: bool,
    errors: Column,
}

impl Normal {
    pub fn new(response: &Response) -> Self {
        let Response { value, side, weight, noise, .. } = *response;
        let is_seen = |i: usize| side[i] == 0.0 && weight[i] > 0.0;
        let seen = (0..value.len()).filter(|&i| is_seen(i));
        let observed = column::from_fn(value.len(), |i| value[i] * weight[i].sqrt());
        Self {
            shown: observed.clone(),
            observed,
            seen: column::from_fn(value.len(), |i| f64::from(is_seen(i))),
            censored: Censored::new(response, |_| 1.0),
            rows: (0..value.len() as u32).filter(|&i| weight[i as usize] > 0.0).collect(),
            log_constant: seen.map(|i| 0.5 * (weight[i] / TAU).ln()).sum(),
            sigma: noise.scale.max(noise.smallest),
            sigma_prior: Hyperparameter::HalfCauchy { scale: noise.scale },
            smallest_sigma: noise.smallest,
            outliers: noise.has_outliers.then(Outliers::new),
            updates: 0,
            is_bounded: false,
            errors: column::zeros(value.len()),
        }
    }

    /// Makes the rows' likelihoods follow their widenings, or else forget them.
    fn widen(&mut self, follow: bool) {
        for &(row, width) in self.outliers.iter().flat_map(|outliers| &outliers.widened) {
            let (row, width) = (row as usize, if follow { width as f32 } else { 1.0 });
            let seen = &mut column::values_mut(&mut self.seen)[row];
            if *seen > 0.0 { *seen = width.powi(-2) } else { self.censored.widen(row, width) }
        }
    }

    /// Fills in the censored rows, and leaves each row's whole error in `errors`.
    fn impute(&mut self, fit: &[Block], target: &mut [Block], rng: &mut Rng) {
        target.copy_from_slice(&self.observed);
        self.censored.draw_target(fit, self.sigma, target, rng);
        if self.is_bounded {
            let reach = (PULL * self.sigma) as f32;
            for (target, fit) in column::values_mut(target).iter_mut().zip(column::values(fit)) {
                *target = target.min(fit + reach).max(fit - reach);
            }
        }
        self.shown.copy_from_slice(target);
        difference(&mut self.errors, target, fit);
    }

    fn draw_outliers(&mut self, rng: &mut Rng) {
        self.widen(false);
        if let Some(outliers) = &mut self.outliers {
            let (errors, unit) = (column::values(&self.errors), self.sigma.recip());
            let errors = self.rows.iter().map(|&row| (row, f64::from(errors[row as usize]) * unit));
            let counts = outliers.draw_levels(errors, rng);
            outliers.draw_rate(counts, rng);
        }
        self.widen(true);
    }

    /// Leaves `errors` with the variance σ² in every row.
    fn standardise(&mut self) {
        for &(row, width) in self.outliers.iter().flat_map(|outliers| &outliers.widened) {
            column::values_mut(&mut self.errors)[row as usize] /= width as f32;
        }
    }

    /// A wide error is an ordinary one plus a shift. The terms see the target less that shift, so
    /// the rows' weights, and the gates that carry them, never change.
    fn unshift(&self, fit: &[Block], target: &mut [Block], rng: &mut Rng) {
        for &(row, width) in self.outliers.iter().flat_map(|outliers| &outliers.widened) {
            let mean = f64::from(column::values(&self.errors)[row as usize]) / width;
            let error = mean + self.sigma * (1.0 - width.powi(-2)).sqrt() * normal(rng);
            column::values_mut(target)[row as usize] =
                column::values(fit)[row as usize] + error as f32;
        }
    }

    fn add_rows(&self, fit: &[Block], sigma: f64, out: &mut [Block]) {
        add_squared_error(out, fit, [&self.shown, &self.seen], (-0.5 * sigma.powi(-2)) as f32);
        self.censored.add_log_likelihood(fit, sigma, out);
    }
}

impl Family for Normal {
    fn sigma(&self) -> f64 {
        self.sigma
    }

    fn has_unit_noise(&self) -> bool {
        false
    }

    fn work(&self) -> f64 {
        self.censored.work()
    }

    /// A few rows with a large, real effect would be set aside at once, and never be explained. So
    /// at first no row is, and each pulls on the fit with a bounded force. Several rows can then
    /// draw a tree to themselves, but one can hardly.
    fn warm_up(&mut self, progress: f64) {
        let was_bounded = self.is_bounded;
        self.is_bounded = self.outliers.is_some() && progress < 0.5;
        if self.is_bounded {
            self.widen(false);
            self.outliers.iter_mut().for_each(|outliers| outliers.widened.clear());
        } else if was_bounded {
            // Values that come into view must not pass for ordinary noise.
            self.updates = OUTLIER_INTERVAL - 1;
        }
    }

    fn draw_target(&mut self, fit: &[Block], target: &mut [Block], rng: &mut Rng) {
        self.impute(fit, target, rng);
        self.draw_outliers(rng);
        self.standardise();
        self.unshift(fit, target, rng);
    }

    fn update(&mut self, fit: &[Block], target: &mut [Block], rng: &mut Rng) {
        self.impute(fit, target, rng);
        self.updates = (self.updates + 1) % OUTLIER_INTERVAL;
        if self.updates == 0 && !self.is_bounded {
            self.draw_outliers(rng);
        }
        self.standardise();
        let squares = dot(&self.errors, &self.errors);
        let drawn = draw_scale(self.sigma_prior, self.sigma, self.rows.len(), squares, rng);
        if drawn >= self.smallest_sigma {
            self.sigma = drawn;
        }
        self.unshift(fit, target, rng);
    }

    fn add_row_likelihoods(&mut self, fit: &[Block], out: &mut [Block]) {
        self.add_rows(fit, self.sigma, out);
    }

    /// Each row's is a sum over the levels of its noise.
    fn log_likelihood(&mut self, fits: &[Column]) -> f64 {
        self.widen(false);
        let (mut mixed, mut level) = (take(&mut self.errors), fits[0].clone());
        column::values_mut(&mut mixed).fill(f32::MIN);
        let normal = self.outliers.is_none().then_some((1.0, 1.0));
        for (width, chance) in self.outliers.iter().flat_map(Outliers::levels).chain(normal) {
            column::values_mut(&mut level).fill(chance.ln() as f32);
            add_scaled(&mut level, std::iter::once((&*self.seen, -(width * self.sigma).ln())));
            self.add_rows(&fits[0], width * self.sigma, &mut level);
            log_add_exp(&mut mixed, &level);
        }
        self.errors = mixed;
        self.widen(true);
        self.log_constant + total(&self.errors)
    }

    fn record(&self, record: &mut Record) {
        record.put("sigma", Role::Noise, [self.sigma]);
        if let Some(outliers) = &self.outliers {
            record.put("outlier_rate", Role::Number, [outliers.rate]);
        }
    }

    fn restore(&mut self, saved: &mut Saved) -> Result<()> {
        self.sigma = saved.take_positive("sigma")?;
        let Some(outliers) = &mut self.outliers else { return Ok(()) };
        outliers.rate = saved.take_positive("outlier_rate")?;
        Saved::check(outliers.rate < HIGHEST_RATE)
    }
}
