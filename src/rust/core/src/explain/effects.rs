//! What a player's branches do in each draw that includes it.

use super::{Explainer, Measure};
use crate::column::{self, Block};
use crate::data::RawMatrix;
use crate::error::{Result, ensure, ensure_memory};
use crate::kernels::dot;
use crate::parallel::{Signal, Workers};
use crate::predict::Features;

/// The draws that include a player, and the same number of values for each.
#[derive(Default)]
pub struct Occurrences {
    pub draws: Vec<u32>,
    pub values: Vec<f64>,
}

impl Explainer<'_> {
    /// Each player's main effect at every row of `points`: its centred partial dependence.
    pub fn main_effects(&self, points: &Features, workers: &Workers) -> Result<Vec<Occurrences>> {
        self.occurrences(Measure::Pure, points, points.rows, workers, |_, values, out| {
            out.extend(column::values(values)[..points.rows].iter().map(|&value| f64::from(value)));
        })
    }

    /// The sum over reference rows of each player's Shapley values times `weights`, a matrix of
    /// rows × draws.
    pub fn weighted_shapley(
        &self,
        weights: RawMatrix,
        workers: &Workers,
    ) -> Result<Vec<Occurrences>> {
        let (rows, draws) = (self.reference.rows, self.draw_count());
        ensure(
            [weights.rows, weights.columns] == [rows, draws],
            "the weights have the wrong size",
        )?;
        ensure_memory(4 * (rows + 32) * draws)?;
        let weights: Vec<_> =
            (0..draws).map(|draw| column::from_fn(rows, |i| weights.column(draw)[i])).collect();
        self.occurrences(Measure::Shapley, &self.reference, 1, workers, |draw, values, out| {
            out.push(dot(values, &weights[draw]));
        })
    }

    /// `summarise` turns a draw's values at `x` into `width` numbers.
    fn occurrences(
        &self,
        measure: Measure,
        x: &Features,
        width: usize,
        workers: &Workers,
        summarise: impl Fn(usize, &[Block], &mut Vec<f64>) + Sync,
    ) -> Result<Vec<Occurrences>> {
        ensure_memory(32 * (width + 1) * self.sites.iter().map(Vec::len).sum::<usize>())?;
        workers.map(self.sites.iter().enumerate(), |(player, sites), signal: &Signal| {
            let mut found = Occurrences::default();
            let sites = (&sites[..], &[player as u32][..]);
            let at = (x, &(0..x.rows));
            self.for_each_draw(sites, measure, at, signal, |draw, values| {
                found.draws.push(draw as u32);
                summarise(draw, values, &mut found.values);
            })?;
            Ok(found)
        })
    }
}
