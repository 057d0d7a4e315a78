//! Orthogonal columns whose coefficients are independent normals, with a fixed or learned scale.
//!
//! They are then also independent given the other terms, so all of them can be drawn at once, or be
//! integrated out.

use super::interface::{Collapsible, Step, Term};
use crate::column::Block;
use crate::error::{Result, ensure};
use crate::prior::Hyperparameter;
use crate::random::{LogProduct, Rng, accept, normal, uniform};
use crate::record::{Record, Role, Saved};

/// The columns, which carry the square roots of the rows' weights.
pub trait Basis {
    /// Each column's inner product with itself.
    fn norms(&self) -> Vec<f64>;

    /// Adds each column's inner product with `column` to `projections`.
    fn project(&self, column: &[Block], projections: &mut [f64]);

    /// Adds each column, times its coefficient, to `total`.
    fn add(&self, coefficients: &[f64], total: &mut [Block]);

    /// Turns coefficients into those of the columns that the caller gave.
    fn to_given(&self, coefficients: &[f64]) -> Vec<f64> {
        coefficients.to_vec()
    }

    fn to_own(&self, coefficients: &[f64]) -> Vec<f64> {
        coefficients.to_vec()
    }
}

#[derive(Clone, Copy)]
pub struct ScalePrior {
    pub scale: Hyperparameter,
    /// The probability that the scale is zero instead, and the term absent.
    pub absent: f64,
}

pub struct Shrunken<'a, B> {
    name: &'a str,
    scale_name: String,
    basis: B,
    norms: Vec<f64>,
    prior: ScalePrior,
    scale: f64,
    coefficients: Vec<f64>,
    projections: Vec<f64>,
}

impl<'a, B: Basis> Shrunken<'a, B> {
    pub fn new(name: &'a str, basis: B, prior: ScalePrior) -> Result<Self> {
        let is_valid = prior.scale.typical() > 0.0 && (0.0..1.0).contains(&prior.absent);
        ensure(is_valid, "a term's prior is invalid")?;
        let norms = basis.norms();
        Ok(Self {
            name,
            scale_name: format!("sd[{name}]"),
            basis,
            prior,
            scale: prior.scale.typical(),
            coefficients: vec![0.0; norms.len()],
            projections: vec![0.0; norms.len()],
            norms,
        })
    }

    /// Projects all that the term has to explain: the residual and its own fit.
    fn project(&mut self, residual: &[Block]) {
        let own = self.coefficients.iter().zip(&self.norms).map(|(value, norm)| value * norm);
        self.projections.iter_mut().zip(own).for_each(|(projection, own)| *projection = own);
        self.basis.project(residual, &mut self.projections);
    }

    /// Draws the scale, with the coefficients integrated out.
    fn update_scale(&mut self, noise: f64, rng: &mut Rng) {
        let log_evidence = |scale: f64| {
            let (ratio, mut explained) = (scale * scale * noise, 0.0);
            let terms = self.norms.iter().zip(&self.projections).map(|(norm, projection)| {
                let shrinkage = 1.0 / (1.0 + ratio * norm);
                explained += projection * projection * shrinkage;
                shrinkage
            });
            0.5 * (LogProduct::of(terms) + explained * ratio * noise)
        };
        let ScalePrior { scale: law, absent } = self.prior;
        if absent > 0.0 && uniform(rng) < 0.5 {
            let (odds, is_absent) = ((1.0 - absent) / absent, self.scale == 0.0);
            let present = if is_absent { law.draw(rng) } else { self.scale };
            let log_odds = odds.ln() + log_evidence(present);
            if accept(rng, if is_absent { log_odds } else { -log_odds }) {
                self.scale = if is_absent { present } else { 0.0 };
            }
        } else if self.scale > 0.0 {
            let width = 1.5 * (self.norms.len() as f64).powf(-0.5 * uniform(rng));
            self.scale = law.walk(self.scale, width, log_evidence, rng);
        }
    }

    fn draw_coefficients(&mut self, residual: &mut [Block], noise: f64, rng: &mut Rng) {
        let ratio = self.scale * self.scale * noise;
        let columns = self.projections.iter_mut().zip(&self.norms);
        for (coefficient, (projection, norm)) in self.coefficients.iter_mut().zip(columns) {
            let gain = ratio / (1.0 + ratio * norm);
            let spread = if gain > 0.0 { (gain / noise).sqrt() * normal(rng) } else { 0.0 };
            let drawn = gain * *projection + spread;
            *projection = std::mem::replace(coefficient, drawn) - drawn;
        }
        self.basis.add(&self.projections, residual);
    }
}

impl<B: Basis> Term for Shrunken<'_, B> {
    fn update(&mut self, step: &mut Step, _: &mut [Box<dyn Term + '_>]) -> Result<()> {
        let noise = step.family.sigma().powi(-2);
        self.project(step.residual);
        self.update_scale(noise, step.rng);
        self.draw_coefficients(step.residual, noise, step.rng);
        Ok(())
    }

    fn add_fit(&self, total: &mut [Block]) {
        self.basis.add(&self.coefficients, total);
    }

    fn stretch(&mut self, factor: f64) -> f64 {
        if self.scale == 0.0 {
            return 0.0;
        }
        let squares = self.coefficients.iter().map(|value| value * value).sum();
        self.coefficients.iter_mut().for_each(|value| *value *= factor);
        self.prior.scale.stretch(&mut self.scale, self.coefficients.len(), squares, factor)
    }

    fn record(&mut self, record: &mut Record) -> Result<()> {
        record.put(self.name, Role::Effect, self.basis.to_given(&self.coefficients));
        if self.prior.scale.is_learned() {
            record.put(&self.scale_name, Role::Link, [self.scale]);
        }
        Ok(())
    }

    fn restore(&mut self, saved: &mut Saved) -> Result<()> {
        self.coefficients = self.basis.to_own(saved.take(self.name, self.norms.len())?);
        if self.prior.scale.is_learned() {
            self.scale = saved.take(&self.scale_name, 1)?[0];
        }
        Saved::check(self.scale >= 0.0)
    }

    fn collapsible(&mut self) -> Option<&mut dyn Collapsible> {
        (self.scale > 0.0).then_some(self)
    }
}

impl<B: Basis> Collapsible for Shrunken<'_, B> {
    fn take_out(&mut self, residual: &mut [Block]) {
        self.add_fit(residual);
        self.coefficients.fill(0.0);
    }

    fn whiten(&mut self, column: &mut [Block], noise: f64) {
        let ratio = self.scale * self.scale * noise;
        self.project(column);
        for (projection, norm) in self.projections.iter_mut().zip(&self.norms) {
            let root = (1.0 + ratio * norm).sqrt();
            *projection *= -ratio / (root * (1.0 + root));
        }
        self.basis.add(&self.projections, column);
    }

    fn put_back(&mut self, residual: &mut [Block], noise: f64, rng: &mut Rng) {
        self.project(residual);
        self.draw_coefficients(residual, noise, rng);
    }
}
