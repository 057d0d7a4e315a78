//! Trees on a single variable, summed over all draws into one curve for each variable.
//!
//! A row then reads its value off the curve, however many draws there are.

use std::ops::Range;

use super::{Branch, Features, Forests, Reaches, add_widened, trees};
use crate::column::{self, Block};
use crate::data::Feature;
use crate::error::{Result, ensure_memory};
use crate::parallel::Signal;
use crate::tree::Test;

/// A curve's values: at evenly spaced knots, and last for a missing value.
const VALUES: usize = 128;
/// The knots around a row through which a polynomial is laid.
const STENCIL: usize = 8;
/// Knots before 0, so that a row there is in the middle of its stencil too.
const MARGIN: usize = STENCIL / 2 - 1;
const KNOTS_PER_UNIT: f64 = (VALUES - 1 - STENCIL) as f64;
/// With this many knots in a bandwidth, a gate's error is that of single precision. A product of
/// gates is sharper, by about the square root of their number.
const KNOTS_PER_GATE: f64 = 3.0;
/// Reading a curve takes about as long as this many trees.
const FEWEST_TREES: usize = 64;
/// Trees that are summed in single precision.
const RUN: usize = 128;

/// The mean over draws of all branches.
pub struct MeanForest<'a> {
    curves: Vec<Curve>,
    /// The trees that are in no curve.
    others: Vec<&'a [Branch]>,
    deepest: usize,
    share: f64,
}

impl<'a> MeanForest<'a> {
    pub fn new(forests: &'a Forests, features: &Features) -> Result<Self> {
        ensure_memory(64 * forests.branches().len() + 32 * features.variable_count())?;
        let mut by_variable = vec![Vec::new(); features.variable_count()];
        let mut mean = Self {
            curves: Vec::new(),
            others: Vec::new(),
            deepest: forests.deepest,
            share: 1.0 / forests.draw_count() as f64,
        };
        for tree in trees(forests.branches()) {
            let own = &mut by_variable[tree[0].rule.variable as usize];
            if is_smooth_curve(tree) { own } else { &mut mean.others }.push(tree);
        }
        for (variable, trees) in (0..).zip(&by_variable) {
            if trees.len() < FEWEST_TREES {
                mean.others.extend_from_slice(trees);
            } else {
                let has_missing = features.get(variable, &(0..0)).has_missing;
                mean.curves.push(mean.curve(variable, trees, has_missing));
            }
        }
        Ok(mean)
    }

    fn curve(&self, variable: u32, trees: &[&[Branch]], has_missing: bool) -> Curve {
        let knots = column::from_fn(VALUES, |k| match k {
            k if k == VALUES - 1 && has_missing => f64::NAN,
            k => (k as f64 - MARGIN as f64) / KNOTS_PER_UNIT,
        });
        let mut curve = Curve { variable, values: [0.0; VALUES] };
        let mut reaches = Reaches::new(VALUES, self.deepest);
        let feature = |_| Feature { values: &knots, has_missing };
        for run in trees.chunks(RUN) {
            self.add_run(run, &mut reaches, feature, &mut curve.values);
        }
        curve
    }

    /// Adds the mean at `rows` to `out`.
    pub fn add(
        &self,
        features: &Features,
        rows: &Range<usize>,
        out: &mut [f64],
        signal: &Signal,
    ) -> Result<()> {
        let mut reaches = Reaches::new(rows.len(), self.deepest);
        for run in self.others.chunks(RUN) {
            signal.check()?;
            self.add_run(run, &mut reaches, |j| features.get(j, rows), out);
        }
        for curve in &self.curves {
            curve.add(features.get(curve.variable, rows).values, out);
        }
        Ok(())
    }

    fn add_run<'x>(
        &self,
        run: &[&[Branch]],
        reaches: &mut Reaches,
        feature: impl Fn(u32) -> Feature<'x>,
        out: &mut [f64],
    ) {
        let mut total = column::zeros(out.len());
        run.iter().for_each(|tree| reaches.add(tree, &feature, &mut total));
        add_widened(out, &total, self.share);
    }
}

fn is_smooth_curve(tree: &[Branch]) -> bool {
    let Branch { rule, bandwidth, .. } = tree[0];
    let gates = tree.iter().fold(1, |most, branch| most.max(branch.depth + 1));
    matches!(rule.test, Test::Cut(_))
        && f64::from(bandwidth) * KNOTS_PER_UNIT >= KNOTS_PER_GATE * f64::from(gates).sqrt()
        && tree.iter().all(|branch| branch.rule.variable == rule.variable)
}

struct Curve {
    variable: u32,
    values: [f64; VALUES],
}

impl Curve {
    fn add(&self, x: &[Block], out: &mut [f64]) {
        out.iter_mut().zip(column::values(x)).for_each(|(out, &x)| *out += self.at(x));
    }

    /// Newton's forward differences.
    fn at(&self, x: f32) -> f64 {
        if x.is_nan() {
            return self.values[VALUES - 1];
        }
        let position = f64::from(x.clamp(0.0, 1.0)) * KNOTS_PER_UNIT;
        let first = position as usize;
        let steps = position - first as f64 + MARGIN as f64;
        let mut differences: [f64; STENCIL] = std::array::from_fn(|k| self.values[first + k]);
        let (mut value, mut binomial) = (0.0, 1.0);
        for order in 0..STENCIL {
            value += binomial * differences[0];
            binomial *= (steps - order as f64) * (1.0 / (order + 1) as f64);
            for k in 0..STENCIL - 1 - order {
                differences[k] = differences[k + 1] - differences[k];
            }
        }
        value
    }
}
