//! New rows on the scale of the training rows.

use std::ops::Range;

use crate::column::{self, BLOCK, Block, Column, blocks_for};
use crate::data::{Feature, Predictors, Scale};
use crate::error::{Result, ensure, ensure_memory, filled};
use crate::parallel::{Signal, Workers};

/// What maps a variable to the scale of the trees.
#[derive(Clone, Copy)]
pub struct Training<'a> {
    /// `None` if new rows come already scaled.
    pub x: Option<Predictors<'a>>,
    pub levels: &'a [u32],
    pub linear_share: f64,
}

pub struct Features {
    pub rows: usize,
    /// Per variable: its scaled values and whether one is missing, if it is used.
    columns: Vec<Option<(Column, bool)>>,
}

impl Features {
    /// Scales the `used` columns of `x`.
    pub fn new(
        training: Training,
        x: Predictors,
        used: impl Iterator<Item = u32>,
        workers: &Workers,
    ) -> Result<Self> {
        training.check(x, workers)?;
        ensure_memory(32 * x.columns)?;
        let mut is_used = vec![false; x.columns];
        used.for_each(|j| is_used[j as usize] = true);

        const PER_TASK: usize = 16;
        let mut columns = vec![None; x.columns];
        workers.map(columns.chunks_mut(PER_TASK).enumerate(), |(task, columns), signal| {
            let mut scale = Scale::default();
            for (slot, j) in columns.iter_mut().zip(task * PER_TASK..).filter(|&(_, j)| is_used[j])
            {
                signal.check()?;
                let mut scaled = filled(Block::default(), blocks_for(x.rows))?;
                let values = column::values_mut(&mut scaled);
                training.scale(j, &x.column(j), &mut scale, values);
                let has_missing = values.iter().fold(false, |any, value| any | value.is_nan());
                *slot = Some((scaled.into(), has_missing));
            }
            Ok(())
        })?;
        Ok(Self { rows: x.rows, columns })
    }

    /// A used variable at `rows`, which start at the start of a block.
    #[inline]
    pub fn get(&self, variable: u32, rows: &Range<usize>) -> Feature<'_> {
        let column = self.columns[variable as usize].as_ref();
        let (values, has_missing) = column.expect("every used variable is scaled");
        Feature { values: &values[blocks(rows)], has_missing: *has_missing }
    }
}

impl Training<'_> {
    /// Checks that `x` can be scaled.
    pub fn check(&self, x: Predictors, workers: &Workers) -> Result<()> {
        let training = self.x.unwrap_or(x);
        ensure(
            [x.columns, training.columns] == [self.levels.len(); 2],
            "the parts of the fit do not agree in size",
        )?;
        ensure_memory(workers.threads * training.rows * Scale::BYTES_PER_ROW)
    }

    /// Scales `values` of variable `j`, with `scale` as work space.
    pub fn scale(&self, j: usize, values: &[f64], scale: &mut Scale, out: &mut [f32]) {
        let Some(training) = self.x else {
            return out.iter_mut().zip(values).for_each(|(out, &value)| *out = value as f32);
        };
        let training = training.column(j);
        scale.fit(&training, self.levels[j], self.linear_share);
        if values.iter().map(|x| x.to_bits()).eq(training.iter().map(|x| x.to_bits())) {
            scale.apply_to_training(values, out);
        } else {
            scale.apply(values, out);
        }
    }

    /// Fills `out` with the `wanted` columns of `x`, scaled, and zeros elsewhere.
    pub fn scale_all(
        &self,
        x: Predictors,
        wanted: &[bool],
        out: &mut [f64],
        workers: &Workers,
    ) -> Result<()> {
        self.check(x, workers)?;
        let fill = |(j, out): (usize, &mut [f64]), _: &Signal| {
            let mut scaled = filled(0.0, x.rows)?;
            if wanted.get(j) == Some(&true) {
                self.scale(j, &x.column(j), &mut Scale::default(), &mut scaled);
            }
            out.iter_mut().zip(scaled).for_each(|(out, value)| *out = f64::from(value));
            Ok(())
        };
        workers.map(out.chunks_mut(x.rows.max(1)).enumerate(), fill).map(drop)
    }
}

/// Rows evaluated together; a tree's reaches on them fit the first-level cache.
pub const TILE_ROWS: usize = 1024;

pub fn tiles(rows: usize) -> impl ExactSizeIterator<Item = Range<usize>> + Send {
    (0..rows.div_ceil(TILE_ROWS)).map(move |t| t * TILE_ROWS..rows.min((t + 1) * TILE_ROWS))
}

pub fn blocks(rows: &Range<usize>) -> Range<usize> {
    rows.start / BLOCK..blocks_for(rows.end)
}
