//! Columns with independent normal coefficients.

use faer::{Mat, MatRef, Side};

use super::interface::{Step, Term};
use crate::column::{self, Block, Column};
use crate::data::RawMatrix;
use crate::error::{Error, Result, ensure};
use crate::kernels::{add_scaled, dot};
use crate::random::normal;
use crate::record::{Record, Role, Saved};

/// The columns are rotated to be orthogonal. The prior is unchanged by that, and the rotated
/// coefficients are independent given the other terms, so drawing each in turn is a joint draw.
pub struct Linear<'a> {
    name: &'a str,
    rotated: Vec<Column>,
    squared_norms: Vec<f64>,
    rotation: Mat<f64>,
    scale: f64,
    /// Of the rotated columns.
    coefficients: Vec<f64>,
}

impl<'a> Linear<'a> {
    pub fn new(name: &'a str, basis: RawMatrix, weights: &[f64], scale: f64) -> Result<Self> {
        let RawMatrix { rows, columns, .. } = basis;
        ensure(rows == weights.len() && columns > 0 && scale > 0.0, "a linear term is invalid")?;
        let weighted = Mat::from_fn(rows, columns, |i, k| basis.column(k)[i] * weights[i].sqrt());
        let rotation = (weighted.transpose() * &weighted)
            .self_adjoint_eigen(Side::Lower)
            .map_err(|_| Error::Invalid("a linear term is not finite".to_owned()))?
            .U()
            .to_owned();
        let product = &weighted * &rotation;
        let rotated: Vec<Column> =
            (0..columns).map(|k| column::from_fn(rows, |i| product[(i, k)])).collect();
        Ok(Self {
            name,
            squared_norms: rotated.iter().map(|column| dot(column, column)).collect(),
            rotated,
            rotation,
            scale,
            coefficients: vec![0.0; columns],
        })
    }
}

impl Term for Linear<'_> {
    fn update(&mut self, step: &mut Step) -> Result<()> {
        let noise = step.family.sigma().powi(-2);
        let columns = self.rotated.iter().zip(&self.squared_norms);
        for (coefficient, (column, squared_norm)) in self.coefficients.iter_mut().zip(columns) {
            let projection = dot(column, step.residual) + squared_norm * *coefficient;
            let variance = 1.0 / (squared_norm * noise + self.scale.powi(-2));
            let drawn = variance * projection * noise + variance.sqrt() * normal(step.rng);
            add_scaled(step.residual, std::iter::once((&**column, *coefficient - drawn)));
            *coefficient = drawn;
        }
        Ok(())
    }

    fn add_fit(&self, total: &mut [Block]) {
        add_scaled(total, self.rotated.iter().map(|c| &**c).zip(self.coefficients.iter().copied()));
    }

    fn record(&self, record: &mut Record) -> Result<()> {
        record.put(self.name, Role::Effect, times(self.rotation.transpose(), &self.coefficients));
        Ok(())
    }

    fn restore(&mut self, saved: &mut Saved) -> Result<()> {
        let given = saved.take(self.name, self.coefficients.len())?;
        self.coefficients = times(self.rotation.as_ref(), given).collect();
        Ok(())
    }
}

/// A row vector times a matrix.
fn times(matrix: MatRef<f64>, row: &[f64]) -> impl Iterator<Item = f64> {
    matrix.col_iter().map(move |column| column.iter().zip(row).map(|(a, b)| a * b).sum())
}
