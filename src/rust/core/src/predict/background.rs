//! The dense term: a small slope on every scaled variable, through a few components.

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, Par};

use super::Training;
use crate::data::{Predictors, RawMatrix, Scale};
use crate::error::{Result, ensure, ensure_memory};
use crate::parallel::{Signal, Workers};

/// Variables multiplied together.
const PANEL: usize = 64;
/// A thread keeps about this many rows of scores before they are summed.
const ROUND_ROWS: usize = 4096;

#[derive(Clone, Copy)]
pub struct Background<'a> {
    center: &'a [f64],
    /// Variables × components.
    loadings: RawMatrix<'a>,
}

impl<'a> Background<'a> {
    pub fn new(center: &'a [f64], loadings: RawMatrix<'a>, variables: usize) -> Result<Self> {
        ensure([center.len(), loadings.rows] == [variables; 2], "the background is damaged")?;
        Ok(Self { center, loadings })
    }

    pub fn components(&self) -> usize {
        self.loadings.columns
    }

    pub fn loadings(&self, variable: usize) -> impl Iterator<Item = f64> {
        (0..self.components()).map(move |k| self.loadings.column(k)[variable])
    }

    /// What a variable's slope multiplies, given its scaled value.
    pub fn centered(&self, variable: usize, value: f32) -> f32 {
        if value.is_nan() { 0.0 } else { value - self.center[variable] as f32 }
    }

    /// Fills `out`, rows × components.
    pub fn scores(
        &self,
        training: Training,
        x: Predictors,
        out: &mut [f64],
        workers: &Workers,
    ) -> Result<()> {
        training.check(x, workers)?;
        let (rows, components) = (x.rows, self.components());
        ensure_memory(workers.threads * rows.max(ROUND_ROWS) * (8 * PANEL + 24 * components))?;
        let panel = |first: usize, signal: &Signal| {
            let count = PANEL.min(x.columns - first);
            let (mut scale, mut values) = (Scale::default(), Mat::<f32>::zeros(rows, count));
            for (k, j) in (first..first + count).enumerate() {
                signal.check()?;
                let values = values.col_as_slice_mut(k);
                training.scale(j, &x.column(j), &mut scale, values);
                values.iter_mut().for_each(|value| *value = self.centered(j, *value));
            }
            let loadings =
                Mat::from_fn(count, components, |j, k| self.loadings.column(k)[first + j] as f32);
            let mut scores = Mat::zeros(rows, components);
            matmul(&mut scores, Accum::Replace, &values, &loadings, 1.0, Par::Seq);
            Ok(scores)
        };
        let mut out = MatMut::from_column_major_slice_mut(out, rows, components);
        out.fill(0.0);
        // Rounds bound the memory, and the order of the sum is the same with any threads.
        let firsts: Vec<usize> = (0..x.columns).step_by(PANEL).collect();
        let per_round = workers.threads.max(1) * (ROUND_ROWS / rows.max(1)).max(1);
        for round in firsts.chunks(per_round) {
            for scores in workers.map(round.iter().copied(), panel)? {
                faer::zip!(&mut out, &scores).for_each(|faer::unzip!(sum, part)| {
                    *sum += f64::from(*part);
                });
            }
        }
        Ok(())
    }
}
