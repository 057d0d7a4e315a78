//! Evaluating a fit on new rows.

mod background;
mod dependence;
mod features;
mod forests;
mod mean_forest;
mod reaches;
mod surfaces;
mod terms;

use std::ops::Range;

pub use background::Background;
pub use features::{Features, TILE_ROWS, Training, tiles};
use forests::trees;
pub use forests::{Branch, Forests, StoredForests};
use mean_forest::MeanForest;
use reaches::Reaches;
use terms::Terms;
pub use terms::{Clusters, Linear};

use crate::column::{self, Block, Column};
use crate::data::Predictors;
use crate::error::Result;
use crate::kernels::normal_cdf;
use crate::parallel::{Signal, Workers};

/// Draws that are written out together, so that each row's fill whole cache lines.
const BATCH: usize = 16;

/// The trees of a fit, and the rows that set the scale of their cuts.
#[derive(Clone, Copy)]
pub struct Posterior<'a> {
    pub forests: StoredForests<'a>,
    /// `None` if new rows come already scaled.
    pub training: Option<Predictors<'a>>,
    pub linear_share: f64,
}

impl<'a> Posterior<'a> {
    pub fn training(&self) -> Training<'a> {
        Training {
            x: self.training,
            levels: self.forests.trees.levels,
            linear_share: self.linear_share,
        }
    }
}

/// How the sum of the forest and the other terms becomes a prediction.
#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    /// `unit` times the sum, plus the row's shift, which can be too large for single precision.
    Link { unit: f64 },
    /// Φ of the sum plus the shift.
    Probability,
}

/// New rows.
pub struct Rows<'a> {
    pub x: Predictors<'a>,
    pub linear: Linear<'a>,
    pub clusters: Vec<Clusters<'a>>,
    pub shift: &'a [f64],
}

pub struct Predictor<'a> {
    training: Training<'a>,
    forests: Forests,
    features: Features,
    terms: Terms<'a>,
    shift: &'a [f64],
    output: Output,
}

impl<'a> Predictor<'a> {
    pub fn new(
        posterior: Posterior<'a>,
        rows: Rows<'a>,
        output: Output,
        workers: &Workers,
    ) -> Result<Self> {
        let (training, forests) = (posterior.training(), Forests::read(posterior.forests)?);
        let used = forests.branches().iter().map(|branch| branch.rule.variable);
        let features = Features::new(training, rows.x, used, workers)?;
        let shift = rows.shift;
        let terms = Terms::new(rows, forests.draw_count(), output == Output::Probability)?;
        Ok(Self { training, forests, features, terms, shift, output })
    }

    /// Takes a result from the sampler's units to the user's.
    #[inline]
    fn finish(&self, value: f64, shift: f64) -> f64 {
        match self.output {
            Output::Link { unit } => unit * value + shift,
            Output::Probability => value,
        }
    }

    pub fn draw_count(&self) -> usize {
        self.forests.draw_count()
    }

    /// Fills `out`, a column-major matrix of draws × rows.
    pub fn draws(&self, out: &mut [f64], workers: &Workers) -> Result<()> {
        let draws = self.draw_count();
        let tasks = tiles(self.features.rows).zip(out.chunks_mut((TILE_ROWS * draws).max(1)));
        let fill = |(rows, out): (Range<usize>, &mut [f64]), signal: &Signal| {
            let mut totals = vec![column::zeros(rows.len()); BATCH];
            let (shifts, mut tile) = (&self.shift[rows.clone()], Tile::new(self, rows));
            for batch in (0..draws).step_by(BATCH).map(|start| start..draws.min(start + BATCH)) {
                signal.check()?;
                batch.clone().zip(&mut totals).for_each(|(draw, total)| tile.predict(draw, total));
                for (i, row) in out.chunks_exact_mut(draws).enumerate() {
                    for (slot, total) in row[batch.clone()].iter_mut().zip(&totals) {
                        *slot = self.finish(f64::from(column::values(total)[i]), shifts[i]);
                    }
                }
            }
            Ok(())
        };
        workers.map(tasks, fill).map(drop)
    }

    /// Fills `out` with each row's mean over the draws.
    pub fn means(&self, out: &mut [f64], workers: &Workers) -> Result<()> {
        out.fill(0.0);
        let tasks = tiles(self.features.rows).zip(out.chunks_mut(TILE_ROWS));
        if self.output == Output::Probability {
            let fill = |(rows, out), signal: &Signal| Tile::new(self, rows).add_means(out, signal);
            return workers.map(tasks, fill).map(drop);
        }
        // The mean of a link is the sum of the means of its parts.
        let forest = MeanForest::new(&self.forests)?;
        let constant = self.forests.constants.iter().sum::<f64>() / self.draw_count() as f64;
        let fill = |(rows, out): (Range<usize>, &mut [f64]), signal: &Signal| {
            let mut total = column::from_fn(rows.len(), |_| constant);
            self.terms.add_mean(&rows, &mut total);
            add_widened(out, &total, 1.0);
            forest.add(&self.features, &rows, out, signal)?;
            for (out, &shift) in out.iter_mut().zip(&self.shift[rows]) {
                *out = self.finish(*out, shift);
            }
            Ok(())
        };
        workers.map(tasks, fill).map(drop)
    }
}

/// The work space for one run of rows.
struct Tile<'p, 'a> {
    predictor: &'p Predictor<'a>,
    rows: Range<usize>,
    reaches: Reaches,
}

impl<'p, 'a> Tile<'p, 'a> {
    fn new(predictor: &'p Predictor<'a>, rows: Range<usize>) -> Self {
        Self { predictor, reaches: Reaches::new(rows.len(), predictor.forests.deepest), rows }
    }

    fn zeros(&self) -> Column {
        column::zeros(self.rows.len())
    }

    /// Sets `total` to all of a draw's link but its branches.
    fn start(&self, draw: usize, total: &mut [Block]) {
        let Predictor { forests, terms, .. } = self.predictor;
        column::values_mut(total).fill(forests.constants[draw] as f32);
        terms.add_draw(draw, &self.rows, total);
    }

    fn add_branches(&mut self, branches: &[Branch], total: &mut [Block]) {
        self.reaches.add(branches, |j| self.predictor.features.get(j, &self.rows), total);
    }

    fn predict(&mut self, draw: usize, total: &mut [Block]) {
        self.start(draw, total);
        self.add_branches(self.predictor.forests.draw(draw), total);
        if self.predictor.output == Output::Probability {
            normal_cdf(total);
        }
    }

    fn add_means(mut self, out: &mut [f64], signal: &Signal) -> Result<()> {
        let (draws, mut total) = (self.predictor.draw_count(), self.zeros());
        for draw in 0..draws {
            signal.check()?;
            self.predict(draw, &mut total);
            add_widened(out, &total, 1.0 / draws as f64);
        }
        Ok(())
    }
}

/// Adds `scale` times `values` to sums in double precision.
pub fn add_widened(sums: &mut [f64], values: &[Block], scale: f64) {
    for (sum, &value) in sums.iter_mut().zip(column::values(values)) {
        *sum += scale * f64::from(value);
    }
}
