//! What a family is given, and what a chain asks of it.

use crate::column::{Block, Column};
use crate::error::{Result, ensure};
use crate::kernels::total;
use crate::random::Rng;
use crate::record::{Record, Saved};

/// The response on the model's scale, with the centre and any offset taken off.
#[derive(Clone, Copy)]
pub struct Response<'a> {
    pub family: &'a str,
    /// The target where it was seen, and otherwise the point that its bounds are measured from.
    pub value: &'a [f64],
    /// 0 if the target equals the value, 1 if it lies above and −1 if below. A family with several
    /// classes has each row's class here instead, from 1.
    pub side: &'a [f64],
    /// With none positive, a chain samples the prior.
    pub weight: &'a [f64],
    /// The number of classes, if the response is one.
    pub classes: usize,
    pub noise: NoisePrior,
}

/// The prior of a response that is measured with noise.
#[derive(Clone, Copy)]
pub struct NoisePrior {
    /// σ is half-Cauchy with this scale, above `smallest`.
    pub scale: f64,
    pub smallest: f64,
    pub has_outliers: bool,
}

impl Response<'_> {
    pub(super) fn check(&self) -> Result<()> {
        let Self { value, side, weight, .. } = *self;
        ensure(
            [side.len(), weight.len()] == [value.len(); 2]
                && value.iter().chain(side).chain(weight).all(|&x| (x as f32).is_finite())
                && weight.iter().all(|&weight| weight >= 0.0)
                && side.iter().all(|&side| side <= self.classes.max(1) as f64)
                && self.classes <= 1000
                && self.noise.scale > 0.0,
            "the response or its weights are invalid",
        )
    }
}

/// A family with several links attends to one at a time, and turns to the next in
/// [`Self::draw_target`].
pub trait Family {
    fn links(&self) -> usize {
        1
    }

    fn sigma(&self) -> f64 {
        1.0
    }

    fn has_unit_noise(&self) -> bool {
        true
    }

    /// A rough count of the nanoseconds that the updates of one sweep take.
    fn work(&self) -> f64;

    /// Sets any latent state that the fits imply, as a chain starts or resumes.
    fn start(&mut self, _fits: &[Column], _rng: &mut Rng) {}

    /// Called before each sweep of a warm-up, with the share of it that will then be done.
    fn warm_up(&mut self, _progress: f64) {}

    /// Writes the observed part of the target, and draws the rest given the fit.
    fn draw_target(&mut self, fit: &[Block], target: &mut [Block], rng: &mut Rng);

    /// Draws the family's own parameters and the target. The old target may be out of date.
    fn update(&mut self, fit: &[Block], target: &mut [Block], rng: &mut Rng) {
        self.draw_target(fit, target, rng);
    }

    /// Adds each row's log likelihood with the target integrated out, less terms free of the fit.
    fn add_row_likelihoods(&mut self, fit: &[Block], out: &mut [Block]);

    /// The sum of [`Self::add_row_likelihoods`].
    fn sum_row_likelihoods(&mut self, fit: &[Block], scratch: &mut [Block]) -> f64 {
        scratch.fill(Block::default());
        self.add_row_likelihoods(fit, scratch);
        total(scratch)
    }

    /// Stretches any parameters in the unit of the link; see [`crate::term::Term::stretch`].
    fn stretch(&mut self, _factor: f64) -> f64 {
        0.0
    }

    /// The whole log likelihood of the response as it was given.
    fn log_likelihood(&mut self, fits: &[Column]) -> f64 {
        self.sum_row_likelihoods(&fits[0], &mut fits[0].clone())
    }

    /// Puts the family's parameters under names of its own.
    fn record(&self, _record: &mut Record) {}

    fn restore(&mut self, _saved: &mut Saved) -> Result<()> {
        Ok(())
    }
}
