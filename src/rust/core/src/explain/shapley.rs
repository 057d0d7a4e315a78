//! Posterior means and quantiles of Shapley values.

use super::{Explainer, Measure};
use crate::column;
use crate::error::{Result, ensure, filled};
use crate::parallel::{Signal, Workers};
use crate::predict::{Features, add_widened, tiles};

impl Explainer<'_> {
    /// Fills `out`, rows × players.
    pub fn shapley_means(&self, x: &Features, out: &mut [f64], workers: &Workers) -> Result<()> {
        let share = 1.0 / self.draw_count() as f64;
        let fill = |(player, out): (usize, &mut [f64]), signal: &Signal| {
            out.fill(0.0);
            let sites = (&self.sites[player][..], &[player as u32][..]);
            tiles(x.rows).try_for_each(|rows| {
                self.for_each_draw(sites, Measure::Shapley, (x, &rows), signal, |_, values| {
                    add_widened(&mut out[rows.clone()], values, share);
                })
            })
        };
        workers.map(out.chunks_mut(x.rows.max(1)).enumerate(), fill).map(drop)
    }

    /// Fills `out`, an array of probabilities × rows × players.
    pub fn shapley_quantiles(
        &self,
        x: &Features,
        probabilities: &[f64],
        out: &mut [f64],
        workers: &Workers,
    ) -> Result<()> {
        let is_valid = probabilities.iter().all(|p| (0.0..=1.0).contains(p));
        ensure(is_valid && self.draw_count() > 0, "the quantiles are invalid")?;
        let fill = |(player, out): (usize, &mut [f64]), signal: &Signal| {
            let sites = &self.sites[player][..];
            let included = sites.chunk_by(|a, b| a.draw == b.draw).count();
            let mut outputs = out.chunks_exact_mut(probabilities.len());
            for rows in tiles(x.rows) {
                let (mut by_row, mut filled_in) = (filled(0.0, included * rows.len())?, 0);
                let sites = (sites, &[player as u32][..]);
                self.for_each_draw(sites, Measure::Shapley, (x, &rows), signal, |_, values| {
                    let slots = by_row[filled_in..].iter_mut().step_by(included);
                    slots.zip(column::values(values)).for_each(|(slot, &value)| *slot = value);
                    filled_in += 1;
                })?;
                for (i, out) in (0..rows.len()).zip(&mut outputs) {
                    let values = &mut by_row[i * included..][..included];
                    for (out, &p) in out.iter_mut().zip(probabilities) {
                        *out = quantile(values, self.draw_count() - included, p);
                    }
                }
            }
            Ok(())
        };
        let tasks = out.chunks_mut((x.rows * probabilities.len()).max(1)).enumerate();
        workers.map(tasks, fill).map(drop)
    }
}

/// R's default quantile of `values` together with `zeros` zeros.
fn quantile(values: &mut [f32], zeros: usize, p: f64) -> f64 {
    let negatives = values.iter().filter(|&&value| value < 0.0).count();
    let position = p * (values.len() + zeros - 1) as f64;
    let [below, above] = [position.floor(), position.ceil()].map(|rank| {
        let rank = match rank as usize {
            rank if rank < negatives => rank,
            rank if rank < negatives + zeros => return 0.0,
            rank => rank - zeros,
        };
        f64::from(*values.select_nth_unstable_by(rank, f32::total_cmp).1)
    });
    below + position.fract() * (above - below)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zeros_take_their_place_between_the_signs() {
        let at = |p| quantile(&mut [4.0, -2.0, 1.0], 2, p);
        assert_eq!([0.0, 0.125, 0.5, 0.625, 0.875, 1.0].map(at), [-2.0, -1.0, 0.0, 0.5, 2.5, 4.0]);
        assert_eq!(quantile(&mut [], 3, 0.3), 0.0);
    }
}
