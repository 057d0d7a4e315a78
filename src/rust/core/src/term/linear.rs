//! Any columns, rotated to be orthogonal. That leaves independent normal coefficients as they are.

use faer::{Mat, MatRef, Side};

use super::shrunken::Basis;
use crate::column::{self, Block, Column};
use crate::data::RawMatrix;
use crate::error::{Error, Result, ensure};
use crate::kernels::{add_scaled, dot, project};

pub struct Rotated {
    columns: Vec<Column>,
    all: Vec<u32>,
    rotation: Mat<f64>,
}

impl Rotated {
    pub fn new(given: RawMatrix, weights: &[f64]) -> Result<Self> {
        let RawMatrix { rows, columns, .. } = given;
        ensure(rows == weights.len() && columns > 0, "a linear term is invalid")?;
        let weighted = Mat::from_fn(rows, columns, |i, k| given.column(k)[i] * weights[i].sqrt());
        let rotation = (weighted.transpose() * &weighted)
            .self_adjoint_eigen(Side::Lower)
            .map_err(|_| Error::Invalid("a linear term is not finite".to_owned()))?
            .U()
            .to_owned();
        let product = &weighted * &rotation;
        Ok(Self {
            columns: (0..columns).map(|k| column::from_fn(rows, |i| product[(i, k)])).collect(),
            all: (0..columns as u32).collect(),
            rotation,
        })
    }
}

impl Basis for Rotated {
    fn norms(&self) -> Vec<f64> {
        self.columns.iter().map(|column| dot(column, column)).collect()
    }

    fn project(&self, column: &[Block], projections: &mut [f64]) {
        project(&self.columns, &self.all, column, projections);
    }

    fn add(&self, coefficients: &[f64], total: &mut [Block]) {
        let terms = self.columns.iter().map(|column| &**column).zip(coefficients.iter().copied());
        add_scaled(total, terms.filter(|&(_, coefficient)| coefficient != 0.0));
    }

    fn to_given(&self, coefficients: &[f64]) -> Vec<f64> {
        times(coefficients, self.rotation.transpose())
    }

    fn to_own(&self, coefficients: &[f64]) -> Vec<f64> {
        times(coefficients, self.rotation.as_ref())
    }
}

fn times(row: &[f64], matrix: MatRef<f64>) -> Vec<f64> {
    matrix.col_iter().map(|column| column.iter().zip(row).map(|(a, b)| a * b).sum()).collect()
}
