//! Mean predictions while some variables are held at given values.

use super::{Branch, Output, Predictor, Tile, tiles, trees};
use crate::column;
use crate::data::{Feature, RawMatrix, Scale};
use crate::error::{Result, ensure, ensure_memory};
use crate::kernels::{add_scaled, dot, normal_cdf};
use crate::parallel::{Signal, Workers};

impl Predictor<'_> {
    /// Fills `out`, draws × points, with the mean over rows when `variables` are held at each row
    /// of `points`. `additions`, of the same shape, is what else a point adds to every row's sum.
    pub fn dependence(
        &self,
        (variables, points): (&[u32], RawMatrix),
        additions: &[f64],
        out: &mut [f64],
        workers: &Workers,
    ) -> Result<()> {
        let training = self.training;
        let is_known = |&j: &u32| (j as usize) < training.levels.len();
        ensure(
            points.columns == variables.len()
                && variables.iter().all(is_known)
                && additions.len() == out.len(),
            "the grid is invalid",
        )?;
        ensure_memory(4 * points.rows * points.columns)?;
        let mut scale = Scale::default();
        let mut held = vec![vec![0.0; points.rows]; variables.len()];
        for (k, &j) in variables.iter().enumerate() {
            training.scale(j as usize, points.column(k), &mut scale, &mut held[k]);
        }
        out.fill(0.0);
        // Each task takes a part of the grid, and every point is summed in the same order.
        let per_task = points.rows.div_ceil(workers.threads.max(1)).max(1);
        let cells = (per_task * self.draw_count()).max(1);
        let tasks = out.chunks_mut(cells).enumerate();
        let fill = |(task, out): (usize, &mut [f64]), signal: &Signal| {
            let held: Vec<&[f32]> = held.iter().map(|values| &values[task * per_task..]).collect();
            let additions = &additions[task * cells..];
            tiles(self.features.rows).try_for_each(|rows| {
                Tile::new(self, rows).add_dependence((variables, &held), additions, out, signal)
            })
        };
        workers.map(tasks, fill)?;
        let shift = self.shift.iter().sum::<f64>() / self.shift.len() as f64;
        out.iter_mut().for_each(|mean| *mean = self.finish(*mean, shift));
        Ok(())
    }
}

impl Tile<'_, '_> {
    /// Only the trees that use a held variable are evaluated anew at each point.
    fn add_dependence(
        mut self,
        (variables, held): (&[u32], &[&[f32]]),
        additions: &[f64],
        out: &mut [f64],
        signal: &Signal,
    ) -> Result<()> {
        let Predictor { forests, features, output, .. } = self.predictor;
        let position = |variable| variables.iter().position(|&j| j == variable);
        let mut constants = vec![self.zeros(); variables.len()];
        let (mut fixed, mut total) = (self.zeros(), self.zeros());
        let mut varying: Vec<Branch> = Vec::new();
        for draw in 0..forests.draw_count() {
            signal.check()?;
            self.start(draw, &mut fixed);
            varying.clear();
            for tree in trees(forests.draw(draw)) {
                if tree.iter().any(|branch| position(branch.rule.variable).is_some()) {
                    varying.extend_from_slice(tree);
                } else {
                    self.add_branches(tree, &mut fixed);
                }
            }
            for (point, out) in out.chunks_exact_mut(forests.draw_count()).enumerate() {
                for (constant, values) in constants.iter_mut().zip(held) {
                    column::values_mut(constant).fill(values[point]);
                }
                let feature = |variable| match position(variable) {
                    Some(k) => {
                        Feature { values: &constants[k], has_missing: held[k][point].is_nan() }
                    }
                    None => features.get(variable, &self.rows),
                };
                total.copy_from_slice(&fixed);
                let addition = additions[point * forests.draw_count() + draw];
                add_scaled(&mut total, std::iter::once((self.reaches.root(), addition)));
                self.reaches.add(&varying, feature, &mut total);
                if *output == Output::Probability {
                    normal_cdf(&mut total);
                }
                out[draw] += dot(&total, self.reaches.root()) / features.rows as f64;
            }
        }
        Ok(())
    }
}
