//! Random intercepts: a column for each level of a factor.

use super::shrunken::Basis;
use crate::column::{self, Block};
use crate::error::{Result, ensure};

pub struct Levels {
    /// Per row: its level, from zero, and the square root of its weight.
    rows: Vec<(u32, f32)>,
    count: usize,
}

impl Levels {
    /// `of_row` counts from 1.
    pub fn new(of_row: &[i32], count: usize, weights: &[f64]) -> Result<Self> {
        let is_level = |&level: &i32| (1..=count).contains(&(level as usize));
        ensure(
            of_row.len() == weights.len() && of_row.iter().all(is_level),
            "a cluster is invalid",
        )?;
        let rows =
            of_row.iter().zip(weights).map(|(&level, w)| (level as u32 - 1, w.sqrt() as f32));
        Ok(Self { rows: rows.collect(), count })
    }
}

impl Basis for Levels {
    fn norms(&self) -> Vec<f64> {
        let mut norms = vec![0.0; self.count];
        self.rows.iter().for_each(|&(level, root)| norms[level as usize] += f64::from(root * root));
        norms
    }

    fn project(&self, column: &[Block], projections: &mut [f64]) {
        for (&(level, root), value) in self.rows.iter().zip(column::values(column)) {
            projections[level as usize] += f64::from(root * value);
        }
    }

    fn add(&self, coefficients: &[f64], total: &mut [Block]) {
        for (&(level, root), total) in self.rows.iter().zip(column::values_mut(total)) {
            *total += root * coefficients[level as usize] as f32;
        }
    }
}
