//! Ordered classes: the interval between cutpoints in which a latent normal falls. A weight counts
//! identical rows.

use pulp::{Arch, Simd};

use super::interface::{Family, Response};
use crate::column::{self, Block, Column};
use crate::error::Result;
use crate::kernels::{Lanes, log_normal_cdf, total, vectors, vectors_mut};
use crate::prior::Hyperparameter;
use crate::random::{Rng, accept, exponential, index, normal, normal_above, uniform};
use crate::record::{Record, Role, Saved};

/// Stands in for infinity at the outer classes.
const FAR: f64 = 1e4;
/// Of each gap between cutpoints.
const GAP_PRIOR: Hyperparameter = Hyperparameter::LogNormal { median: 1.0, spread: 1.0 };

pub struct Ordinal {
    /// From zero.
    class: Vec<usize>,
    value: Vec<f64>,
    count: Column,
    /// 1 / √count, which takes a fit to that of one observation.
    unit: Column,
    /// The classes' edges: −∞, the cutpoints, ∞. The first cutpoint stays at zero.
    edges: Vec<f64>,
    /// Per row: the ends of one observation's interval.
    bounds: [Column; 2],
    scratch: Column,
}

impl Ordinal {
    pub fn new(&Response { value, side, weight, classes, .. }: &Response) -> Self {
        let (rows, cutpoints) = (value.len(), classes.max(2) - 1);
        let cutpoints = (0..cutpoints).map(|k| 2.0 * k as f64 / cutpoints as f64);
        let mut family = Self {
            class: side.iter().map(|&class| (class - 1.0) as usize).collect(),
            value: value.to_vec(),
            count: column::from_fn(rows, |i| weight[i]),
            unit: column::from_fn(rows, |i| weight[i].max(1.0).sqrt().recip()),
            edges: [-FAR].into_iter().chain(cutpoints).chain([FAR]).collect(),
            bounds: [column::zeros(rows), column::zeros(rows)],
            scratch: column::zeros(rows),
        };
        family.set_bounds();
        family
    }

    fn set_bounds(&mut self) {
        for (end, bounds) in self.bounds.iter_mut().enumerate() {
            let rows = self.class.iter().zip(&self.value);
            for (bound, (class, value)) in column::values_mut(bounds).iter_mut().zip(rows) {
                *bound = (value + self.edges[class + end]) as f32;
            }
        }
    }

    fn log_prior(&self) -> f64 {
        let gaps = self.edges[1..self.edges.len() - 1].windows(2).map(|pair| pair[1] - pair[0]);
        gaps.map(|gap| GAP_PRIOR.log_density(gap) - gap.ln()).sum()
    }

    fn log_posterior(&mut self, fit: &[Block]) -> f64 {
        self.scratch.fill(Block::default());
        let [lower, upper] = &self.bounds;
        add_log_interval(&mut self.scratch, fit, [lower, upper, &self.unit, &self.count]);
        self.log_prior() + total(&self.scratch)
    }

    /// Shifts a cutpoint, alone or with all above it. The latent values would hardly leave it room,
    /// so they are integrated out. Steps of many sizes suit any number of rows.
    fn move_cutpoint(&mut self, fit: &[Block], rng: &mut Rng) {
        let last = self.edges.len() - 2;
        let first = 2 + index(rng, last - 1);
        let moved = first..=if uniform(rng) < 0.5 { first } else { last };
        let step = normal(rng) * (1.0 + total(&self.count)).powf(-0.5 * uniform(rng));
        let before = self.log_posterior(fit);
        let shift = |family: &mut Self, step: f64| {
            family.edges[moved.clone()].iter_mut().for_each(|edge| *edge += step);
            family.set_bounds();
        };
        shift(self, step);
        // Cutpoints out of order make the prior NaN, which rejects.
        if !accept(rng, self.log_posterior(fit) - before) {
            shift(self, -step);
        }
    }
}

impl Family for Ordinal {
    fn work(&self) -> f64 {
        10.0 * total(&self.count)
    }

    /// A row's target is the sum of its observations' latent values over √count.
    fn draw_target(&mut self, fit: &[Block], target: &mut [Block], rng: &mut Rng) {
        let [lower, upper] = &self.bounds;
        let [fit, lower, upper, unit, count] =
            [fit, lower, upper, &self.unit, &self.count].map(column::values);
        for (i, target) in column::values_mut(target).iter_mut().enumerate() {
            let [low, high] = [lower[i], upper[i]].map(|end| f64::from(end - fit[i] * unit[i]));
            let noise: f64 = (0..count[i] as u32).map(|_| normal_between(rng, low, high)).sum();
            *target = fit[i] + unit[i] * noise as f32;
        }
    }

    fn update(&mut self, fit: &[Block], target: &mut [Block], rng: &mut Rng) {
        (3..self.edges.len().min(6)).for_each(|_| self.move_cutpoint(fit, rng));
        self.draw_target(fit, target, rng);
    }

    fn add_row_likelihoods(&mut self, fit: &[Block], out: &mut [Block]) {
        let [lower, upper] = &self.bounds;
        add_log_interval(out, fit, [lower, upper, &self.unit, &self.count]);
    }

    fn stretch(&mut self, factor: f64) -> f64 {
        let (before, last) = (self.log_prior(), self.edges.len() - 2);
        self.edges[2..=last].iter_mut().for_each(|edge| *edge *= factor);
        self.set_bounds();
        self.log_prior() - before + (last - 1) as f64 * factor.ln()
    }

    fn record(&self, record: &mut Record) {
        record.put("cutpoint", Role::Link, self.edges[1..self.edges.len() - 1].iter().copied());
    }

    fn restore(&mut self, saved: &mut Saved) -> Result<()> {
        let count = self.edges.len() - 2;
        self.edges[1..=count].copy_from_slice(saved.take("cutpoint", count)?);
        self.set_bounds();
        Saved::check(self.edges.is_sorted())
    }
}

/// A standard normal draw, given that it lies between `low` and `high`.
fn normal_between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    if low + high < 0.0 {
        return -normal_between(rng, -high, -low);
    }
    let peak = low.max(0.0);
    loop {
        // Where the density is nearly flat, most draws from the tail would overshoot.
        let (draw, is_rejected) = if high * high - peak * peak < 2.0 {
            let draw = low + (high - low) * uniform(rng);
            (draw, 2.0 * exponential(rng) < draw * draw - peak * peak)
        } else {
            let draw = normal_above(rng, low);
            (draw, draw > high && high > low)
        };
        if !is_rejected {
            return draw;
        }
    }
}

/// Adds count × log(Φ(upper − fit × unit) − Φ(lower − fit × unit)) to each element of `out`.
#[pulp::with_simd(add_log_interval = Arch::new())]
#[inline(always)]
fn add_log_interval_on<'a, S: Simd>(
    simd: S,
    out: &'a mut [Block],
    fit: &'a [Block],
    lower_upper_unit_count: [&'a [Block]; 4],
) {
    let [lower, upper, unit, count] = lower_upper_unit_count;
    for (i, out) in vectors_mut::<S>(out).iter_mut().enumerate() {
        let mean = Lanes::new(simd, vectors::<S>(fit)[i]) * Lanes::new(simd, vectors::<S>(unit)[i]);
        let low = Lanes::new(simd, vectors::<S>(lower)[i]) - mean;
        let high = Lanes::new(simd, vectors::<S>(upper)[i]) - mean;
        // Mirrored into the lower tail, where Φ is accurate.
        let near = log_normal_cdf((low + high).if_negative(high, low * -1.0));
        let far = log_normal_cdf((low + high).if_negative(low, high * -1.0));
        let share = (near.constant(1.0) - (far - near).exp_of_negative()).clamp(1e-7, 1.0);
        let count = Lanes::new(simd, vectors::<S>(count)[i]);
        *out = (near + share.ln()).mul_add(count, Lanes::new(simd, *out)).raw;
    }
}
