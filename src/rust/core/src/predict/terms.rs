//! What a prediction adds to its forest.

use std::ops::Range;

use super::Rows;
use super::features::blocks;
use crate::column::{self, Block, Column};
use crate::data::RawMatrix;
use crate::error::{Result, ensure, ensure_memory};
use crate::kernels::add_scaled;

#[derive(Clone, Copy)]
pub struct Linear<'a> {
    /// Rows × columns.
    pub columns: RawMatrix<'a>,
    /// Draws × columns.
    pub coefficients: RawMatrix<'a>,
}

/// Random intercepts.
#[derive(Clone, Copy)]
pub struct Clusters<'a> {
    /// Each row's cluster, from 1. A row in none of them gets no intercept.
    pub of_row: &'a [i32],
    /// Draws × clusters.
    pub intercepts: RawMatrix<'a>,
}

pub struct Terms<'a> {
    shift: Option<Column>,
    columns: Vec<Column>,
    coefficients: RawMatrix<'a>,
    clusters: Vec<Clusters<'a>>,
}

impl<'a> Terms<'a> {
    pub fn new(rows: Rows<'a>, draws: usize, adds_shift: bool) -> Result<Self> {
        let Rows { x, linear: Linear { columns, coefficients }, clusters, shift } = rows;
        ensure(
            [columns.rows, shift.len()] == [x.rows; 2]
                && [coefficients.rows, coefficients.columns] == [draws, columns.columns]
                && clusters.iter().all(|c| [c.of_row.len(), c.intercepts.rows] == [x.rows, draws]),
            "the parts of the fit do not agree in size",
        )?;
        let mut effects = clusters.iter().map(|c| c.intercepts).chain([coefficients]);
        ensure(effects.all(is_single_precision), "the coefficients are damaged")?;
        ensure(is_single_precision(columns), "a covariate is too large")?;
        ensure_memory(4 * x.rows * (columns.columns + 1))?;
        Ok(Self {
            shift: adds_shift.then(|| column::from_fn(x.rows, |i| shift[i])),
            columns: (0..columns.columns)
                .map(|k| column::from_fn(x.rows, |i| columns.column(k)[i]))
                .collect(),
            coefficients,
            clusters,
        })
    }

    pub fn add_draw(&self, draw: usize, rows: &Range<usize>, total: &mut [Block]) {
        self.add(|draws| draws[draw], rows, total);
    }

    pub fn add_mean(&self, rows: &Range<usize>, total: &mut [Block]) {
        self.add(|draws| draws.iter().sum::<f64>() / draws.len() as f64, rows, total);
    }

    /// `pick` makes one number of an effect's draws.
    fn add(&self, pick: impl Fn(&[f64]) -> f64, rows: &Range<usize>, total: &mut [Block]) {
        let linear = self.columns.iter().enumerate();
        let linear = linear.map(|(k, x)| (&x[blocks(rows)], pick(self.coefficients.column(k))));
        add_scaled(total, linear.chain(self.shift.iter().map(|shift| (&shift[blocks(rows)], 1.0))));
        for Clusters { of_row, intercepts } in &self.clusters {
            for (total, &cluster) in column::values_mut(total).iter_mut().zip(&of_row[rows.clone()])
            {
                if cluster >= 1 && cluster as usize <= intercepts.columns {
                    *total += pick(intercepts.column(cluster as usize - 1)) as f32;
                }
            }
        }
    }
}

fn is_single_precision(matrix: RawMatrix) -> bool {
    (0..matrix.columns).flat_map(|k| matrix.column(k)).all(|&value| (value as f32).is_finite())
}
