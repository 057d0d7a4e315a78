//! X in the user's units, however R holds it. Columns are made on demand.

use std::borrow::Cow;
use std::iter::zip;

use super::RawMatrix;
use crate::error::{Result, ensure};

/// The code of a missing value among [`Cells::Bytes`].
pub const MISSING_BYTE: u8 = u8::MAX;

/// Column-major cells. NaN is missing, as is `i32::MIN`; levels count from 1.
#[derive(Clone, Copy)]
pub enum Cells<'a> {
    Numbers(&'a [f64]),
    Integers(&'a [i32]),
    /// Whole numbers, less the lowest of them.
    Bytes {
        codes: &'a [u8],
        low: f64,
    },
    /// Compressed columns, with rows counted from zero. Other cells are zero.
    Sparse {
        starts: &'a [i32],
        rows: &'a [i32],
        values: &'a [f64],
    },
}

#[derive(Clone, Copy)]
pub struct Predictors<'a> {
    pub(super) cells: Cells<'a>,
    pub rows: usize,
    pub columns: usize,
}

impl<'a> From<RawMatrix<'a>> for Predictors<'a> {
    fn from(RawMatrix { values, rows, columns }: RawMatrix<'a>) -> Self {
        Self { cells: Cells::Numbers(values), rows, columns }
    }
}

impl<'a> Predictors<'a> {
    pub fn new(cells: Cells<'a>, rows: usize, columns: usize) -> Result<Self> {
        let holds = |len| rows.checked_mul(columns) == Some(len);
        let valid = match cells {
            Cells::Numbers(values) => holds(values.len()),
            Cells::Integers(values) => holds(values.len()),
            Cells::Bytes { codes, .. } => holds(codes.len()),
            Cells::Sparse { starts, rows, values } => {
                starts.len() == columns + 1
                    && starts.is_sorted()
                    && starts[0] == 0
                    && [rows.len(), values.len()] == [starts[columns] as usize; 2]
            }
        };
        ensure(valid, "a matrix has the wrong size")?;
        Ok(Self { cells, rows, columns })
    }

    pub fn is_compact(&self) -> bool {
        matches!(self.cells, Cells::Bytes { .. } | Cells::Sparse { .. })
    }

    pub fn column(&self, j: usize) -> Cow<'a, [f64]> {
        let span = j * self.rows..(j + 1) * self.rows;
        match self.cells {
            Cells::Numbers(values) => values[span].into(),
            Cells::Integers(values) => values[span].iter().copied().map(from_integer).collect(),
            Cells::Bytes { codes, low } => {
                codes[span].iter().map(|&code| from_byte(code, low)).collect()
            }
            Cells::Sparse { .. } => {
                let mut column = vec![0.0; self.rows];
                self.entries(j).for_each(|(row, value)| column[row] = value);
                column.into()
            }
        }
    }

    /// Some rows of a column, without making the rest where that can be avoided.
    pub fn cells_at(&self, j: usize, rows: &[u32], out: &mut [f64]) {
        let places = zip(out, rows.iter().map(|&row| row as usize));
        if let Cells::Bytes { codes, low } = self.cells {
            places.for_each(|(out, row)| *out = from_byte(codes[j * self.rows + row], low));
        } else {
            let column = self.column(j);
            places.for_each(|(out, row)| *out = column[row]);
        }
    }

    /// The stored rows and values of a sparse column. A damaged fit's stray rows are skipped.
    pub(super) fn entries(&self, j: usize) -> impl Iterator<Item = (usize, f64)> {
        let (rows, values): (&[i32], &[f64]) = match self.cells {
            Cells::Sparse { starts, rows, values } => {
                let span = starts[j] as usize..starts[j + 1] as usize;
                (&rows[span.clone()], &values[span])
            }
            _ => (&[], &[]),
        };
        let count = self.rows;
        zip(rows, values).map(|(&row, &x)| (row as usize, x)).filter(move |&(row, _)| row < count)
    }

    /// Whether a column has one value throughout, or is all missing.
    pub fn is_constant(&self, j: usize) -> bool {
        let column = self.column(j);
        column.iter().all(|&x| x == column[0] || (x.is_nan() && column[0].is_nan()))
    }

    /// The lowest value, if all are whole numbers that [`Cells::Bytes`] can hold.
    pub fn byte_origin(&self) -> Option<f64> {
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        for j in 0..self.columns {
            let mut is_whole = true;
            for &x in self.column(j).iter().filter(|x| !x.is_nan()) {
                (low, high) = (if x < low { x } else { low }, if x > high { x } else { high });
                is_whole &= f64::from(x as i32) == x;
            }
            if !is_whole || high - low >= f64::from(MISSING_BYTE) {
                return None;
            }
        }
        Some(if low.is_finite() { low } else { 0.0 })
    }
}

/// The code of a value, given the matrix's [`Predictors::byte_origin`].
pub fn to_byte(value: f64, low: f64) -> u8 {
    if value.is_nan() { MISSING_BYTE } else { (value - low) as u8 }
}

fn from_byte(code: u8, low: f64) -> f64 {
    if code == MISSING_BYTE { f64::NAN } else { low + f64::from(code) }
}

fn from_integer(value: i32) -> f64 {
    if value == i32::MIN { f64::NAN } else { value.into() }
}
