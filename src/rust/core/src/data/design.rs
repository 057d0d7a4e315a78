//! The training predictors, scaled once and shared by all chains.

use super::{Feature, RawMatrix, Scale, check_levels};
use crate::column::{self, Block, Column, blocks_for};
use crate::error::{Result, ensure, ensure_memory, filled};
use crate::kernels::{PANEL, PanelRow, scan};
use crate::parallel::Workers;

/// The 8-bit copy of a rank x is (x − ½) times this.
pub const SCAN_SCALE: f64 = 254.0;

pub struct Design {
    pub rows: usize,
    /// Per variable: the number of levels of a factor, or zero.
    pub levels: Vec<u32>,
    /// Per variable: Σ_i (x_i − ½)².
    pub spread: Column,
    columns: Vec<Block>,
    has_missing: Vec<bool>,
    /// An 8-bit copy for scoring, in which factors and missing values are zero.
    panels: Vec<PanelRow>,
}

impl Design {
    pub fn new(x: RawMatrix, levels: &[u32], workers: &Workers) -> Result<Self> {
        ensure(x.rows > 0 && x.columns > 0, "there are no predictors")?;
        check_levels(levels, x.columns)?;
        let blocks = blocks_for(x.rows);
        let panel_count = x.columns.div_ceil(PANEL);
        let mut columns = filled(Block::default(), blocks * x.columns)?;
        let mut panels = filled(PanelRow([0; PANEL]), panel_count * x.rows)?;
        ensure_memory(workers.threads * x.rows * Scale::BYTES_PER_ROW + 64 * x.columns)?;

        let tasks = columns.chunks_mut(blocks * PANEL).zip(panels.chunks_mut(x.rows));
        let summaries = workers.map(tasks.enumerate(), |(p, (columns, panel)), signal| {
            let mut scale = Scale::default();
            let mut summaries = Vec::with_capacity(PANEL);
            for (lane, column) in columns.chunks_mut(blocks).enumerate() {
                signal.check()?;
                let j = p * PANEL + lane;
                let ranks = &mut column::values_mut(column)[..x.rows];
                scale.fit(x.column(j), levels[j]);
                scale.apply_to_training(x.column(j), ranks);
                let spread = if levels[j] == 0 { quantise(ranks, lane, panel) } else { 0.0 };
                summaries.push((spread, ranks.iter().any(|rank| rank.is_nan())));
            }
            Ok(summaries)
        })?;

        let (spread, has_missing): (Vec<f64>, Vec<bool>) = summaries.into_iter().flatten().unzip();
        // Padding repeats a real spread, so that it never stands out as a candidate.
        let spread = column::from_fn(panel_count * PANEL, |j| spread[j.min(x.columns - 1)]);
        Ok(Self { rows: x.rows, levels: levels.to_vec(), spread, columns, has_missing, panels })
    }

    pub fn variables(&self) -> usize {
        self.levels.len()
    }

    #[inline]
    pub fn feature(&self, variable: u32) -> Feature<'_> {
        let (j, blocks) = (variable as usize, blocks_for(self.rows));
        Feature {
            values: &self.columns[j * blocks..(j + 1) * blocks],
            has_missing: self.has_missing[j],
        }
    }

    /// A column with one element per variable, as [`Self::score`] needs.
    pub fn per_variable(&self, value: impl Fn(usize) -> f64) -> Column {
        let padded = column::values(&self.spread).len();
        column::from_fn(padded, |j| if j < self.variables() { value(j) } else { 0.0 })
    }

    /// The inner product of `weights` with each variable's 8-bit copy, or with its square.
    pub fn score(&self, weights: &[Block], squared: bool, scores: &mut [Block]) {
        scan(&self.panels, &column::values(weights)[..self.rows], squared, scores);
    }
}

/// Writes one variable into its panel and returns its spread.
fn quantise(ranks: &[f32], lane: usize, panel: &mut [PanelRow]) -> f64 {
    let mut squares = 0;
    for (row, &rank) in panel.iter_mut().zip(ranks) {
        let centred = (rank - 0.5) * SCAN_SCALE as f32;
        row.0[lane] = (centred + 0.5f32.copysign(centred)) as i8;
        squares += i64::from(row.0[lane]).pow(2);
    }
    squares as f64 / SCAN_SCALE.powi(2)
}
