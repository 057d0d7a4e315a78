//! The predictors, as the trees see them.

mod components;
mod design;
mod packed;
mod predictors;
mod ranks;

pub use components::Components;
pub use design::{Design, SCAN_NODE, SCAN_SCALE};
pub use packed::Source;
pub use predictors::{Cells, Predictors, to_byte};
pub use ranks::Scale;

use crate::column::Block;
use crate::error::{Result, ensure};

/// A subset of levels is stored as the bits of a double.
pub const MAX_LEVELS: u32 = 52;

/// A column-major matrix in the user's units. NaN is missing; levels count from 1.
#[derive(Clone, Copy)]
pub struct RawMatrix<'a> {
    values: &'a [f64],
    pub rows: usize,
    pub columns: usize,
}

impl<'a> RawMatrix<'a> {
    pub fn new(values: &'a [f64], rows: usize, columns: usize) -> Result<Self> {
        ensure(rows.checked_mul(columns) == Some(values.len()), "a matrix has the wrong size")?;
        Ok(Self { values, rows, columns })
    }

    pub fn column(&self, j: usize) -> &'a [f64] {
        &self.values[j * self.rows..(j + 1) * self.rows]
    }
}

/// One variable: ranks in [0, 1] or zero-based levels, with NaN where missing.
#[derive(Clone, Copy)]
pub struct Feature<'a> {
    pub values: &'a [Block],
    pub has_missing: bool,
}

/// Checks the number of levels of each variable, which is zero unless it is a factor.
pub fn check_levels(levels: &[u32], variables: usize) -> Result<()> {
    let valid = levels.iter().all(|&count| count != 1 && count <= MAX_LEVELS);
    ensure(valid && levels.len() == variables, "the numbers of levels are invalid")
}
