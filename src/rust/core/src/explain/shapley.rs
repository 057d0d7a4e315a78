//! Posterior means and credible intervals of Shapley values.

use super::{Explainer, Measure, Part, Site};
use crate::column::{self, Block};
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
                let (out, mut dense) = (&mut out[rows.clone()], column::zeros(rows.len()));
                self.dense_part(player, (x, &rows))?.add(None, &mut dense);
                add_widened(out, &dense, 1.0);
                self.for_each_draw(sites, Measure::Shapley, (x, &rows), signal, |_, values| {
                    add_widened(out, values, share);
                })
            })
        };
        workers.map(out.chunks_mut(x.rows.max(1)).enumerate(), fill).map(drop)
    }

    /// Fills `out`, 2 × rows × players, with the quantiles that leave `tail` below and above.
    pub fn shapley_intervals(
        &self,
        x: &Features,
        tail: f64,
        out: &mut [f64],
        workers: &Workers,
    ) -> Result<()> {
        ensure((0.0..=0.5).contains(&tail) && self.draw_count() > 0, "the interval is invalid")?;
        let position = tail * (self.draw_count() - 1) as f64;
        let fill = |(player, out): (usize, &mut [f64]), signal: &Signal| {
            out.fill(0.0);
            let sites = &self.sites[player][..];
            for rows in tiles(x.rows) {
                let dense = self.dense_part(player, (x, &rows))?;
                if sites.is_empty() && dense.variable_count() == 0 {
                    break;
                }
                let others = self.other_draws(sites, &dense, position.ceil() as usize + 1);
                let count = sites.chunk_by(|a, b| a.draw == b.draw).count() + others.len();
                let (mut by_row, mut next) = (filled(0.0, count * rows.len())?, 0);
                let mut keep = |draw, values: &mut [Block]| {
                    dense.add(Some(draw), values);
                    let slots = by_row[next..].iter_mut().step_by(count);
                    slots.zip(column::values(values)).for_each(|(slot, &value)| *slot = value);
                    next += 1;
                };
                let sites = (sites, &[player as u32][..]);
                self.for_each_draw(sites, Measure::Shapley, (x, &rows), signal, &mut keep)?;
                let mut values = column::zeros(rows.len());
                for draw in others {
                    signal.check()?;
                    values.fill(Block::default());
                    keep(draw, &mut values);
                }
                for (out, values) in
                    out[2 * rows.start..].chunks_mut(2).zip(by_row.chunks_mut(count))
                {
                    out[0] = quantile(values, position);
                    out[1] = quantile(values, (count - 1) as f64 - position);
                }
            }
            Ok(())
        };
        workers.map(out.chunks_mut(2 * x.rows.max(1)).enumerate(), fill).map(drop)
    }

    /// The draws without any of `sites` that can be among a row's `extremes` lowest or highest.
    /// With one variable they are in the order of its slope, or the reverse, for every row.
    fn other_draws(&self, sites: &[Site], dense: &Part, extremes: usize) -> Vec<usize> {
        let mut is_other = vec![true; self.draw_count()];
        sites.iter().for_each(|site| is_other[site.draw as usize] = false);
        let others = (0..self.draw_count()).filter(|&draw| is_other[draw]);
        if dense.variable_count() > 1 {
            return others.collect();
        }
        let mut ranked: Vec<(f64, usize)> =
            others.map(|draw| (dense.slopes(Some(draw)).sum(), draw)).collect();
        ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        if ranked.len() > 2 * extremes {
            ranked.drain(extremes..ranked.len() - extremes);
        }
        ranked.into_iter().map(|(_, draw)| draw).collect()
    }
}

/// The value at `position` in sorted order, counted from 0 and linear in between, as in R.
fn quantile(values: &mut [f32], position: f64) -> f64 {
    let (_, &mut below, above) = values.select_nth_unstable_by(position as usize, f32::total_cmp);
    let above = above.iter().copied().reduce(f32::min).unwrap_or(below);
    f64::from(below) + position.fract() * f64::from(above - below)
}
