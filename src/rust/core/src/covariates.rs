//! Linear terms that are always in the model, with independent normal priors.

use faer::{Mat, Side};

use crate::column::{self, Block, Column};
use crate::data::RawMatrix;
use crate::error::{Error, Result};
use crate::kernels::{add_scaled, dot};
use crate::random::{Rng, normal};

/// The columns are rotated to be orthogonal. The prior is unchanged by that, and the rotated
/// coefficients are independent given the trees, so drawing each in turn is a joint draw.
pub struct Covariates {
    rotated: Vec<Column>,
    squared_norms: Vec<f64>,
    rotation: Mat<f64>,
    prior_precision: f64,
}

impl Covariates {
    pub fn new(x: RawMatrix, weights: &[f64], prior_sd: f64) -> Result<Self> {
        let weighted = Mat::from_fn(x.rows, x.columns, |i, k| x.column(k)[i] * weights[i].sqrt());
        let rotation = if x.columns == 0 {
            Mat::new()
        } else {
            (weighted.transpose() * &weighted)
                .self_adjoint_eigen(Side::Lower)
                .map_err(|_| Error::Invalid("the covariates are not finite".to_owned()))?
                .U()
                .to_owned()
        };
        let product = &weighted * &rotation;
        let rotated: Vec<Column> =
            (0..x.columns).map(|k| column::from_fn(x.rows, |i| product[(i, k)])).collect();
        Ok(Self {
            squared_norms: rotated.iter().map(|column| dot(column, column)).collect(),
            rotated,
            rotation,
            prior_precision: prior_sd.powi(-2),
        })
    }

    pub fn count(&self) -> usize {
        self.rotated.len()
    }

    /// Adds the linear terms, given rotated coefficients, to `total`.
    pub fn add_fit(&self, coefficients: &[f64], total: &mut [Block]) {
        add_scaled(total, self.rotated.iter().map(|c| &**c).zip(coefficients.iter().copied()));
    }

    /// Draws the rotated coefficients and keeps the residual up to date.
    pub fn update(
        &self,
        coefficients: &mut [f64],
        residual: &mut [Block],
        sigma: f64,
        rng: &mut Rng,
    ) {
        let terms = self.rotated.iter().zip(&self.squared_norms);
        for (coefficient, (column, squared_norm)) in coefficients.iter_mut().zip(terms) {
            let projection = dot(column, residual) + squared_norm * *coefficient;
            let variance = 1.0 / (squared_norm / (sigma * sigma) + self.prior_precision);
            let drawn = variance * projection / (sigma * sigma) + variance.sqrt() * normal(rng);
            add_scaled(residual, std::iter::once((&**column, *coefficient - drawn)));
            *coefficient = drawn;
        }
    }

    /// The coefficients of the columns as given.
    pub fn unrotate(&self, coefficients: &[f64]) -> impl Iterator<Item = f64> {
        self.rotation
            .row_iter()
            .map(move |row| row.iter().zip(coefficients).map(|(a, b)| a * b).sum())
    }

    pub fn rotate(&self, coefficients: &[f64]) -> impl Iterator<Item = f64> {
        self.rotation
            .col_iter()
            .map(move |col| col.iter().zip(coefficients).map(|(a, b)| a * b).sum())
    }
}
