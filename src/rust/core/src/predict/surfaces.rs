//! Smooth trees on the same one or two variables, summed over all draws into one polynomial.
//!
//! The sum is taken at a few Chebyshev nodes of each variable. A row then reads its value off the
//! polynomial through them, however many draws there are.

use std::sync::LazyLock;

use super::{Branch, add_widened};
use crate::column::{self, BLOCK, Block, Column};
use crate::data::Feature;
use crate::kernels::multiply;
use crate::tree::Test;

/// A variable's values: its nodes, and last a missing value.
const VALUES: usize = 48;
const NODES: usize = VALUES - 1;
/// From this bandwidth up, the nodes give a gate to about a millionth of its height.
const SMOOTH: f32 = 2.3 / NODES as f32;
/// Trees that are summed in single precision.
const RUN: usize = 64;

/// A function of one variable, at its values.
type Factor = [Block; VALUES / BLOCK];

/// Chebyshev's points of the second kind, on [0, 1], and a missing value.
static POINTS: LazyLock<Column> = LazyLock::new(|| {
    let angle = std::f64::consts::PI / (NODES - 1) as f64;
    let node = |k: usize| 0.5 - 0.5 * (angle * k as f64).cos();
    column::from_fn(VALUES, |k| if k < NODES { node(k) } else { f64::NAN })
});

/// The variables of a tree that can join a surface, the lower first. One variable is named twice.
pub fn smooth_variables(tree: &[Branch]) -> Option<[u32; 2]> {
    let (mut ends, mut gates) = ([u32::MAX, 0], [0; 2]);
    for Branch { rule, .. } in tree {
        ends = [ends[0].min(rule.variable), ends[1].max(rule.variable)];
    }
    for Branch { rule, .. } in tree {
        let axis = ends.iter().position(|&end| end == rule.variable)?;
        gates[axis] += matches!(rule.test, Test::Cut(_)).then_some(1u32)?;
    }
    // A product of gates on one variable is sharper than each.
    let sharpening = (gates[0].max(gates[1]) as f32).sqrt();
    (tree[0].bandwidth >= SMOOTH * sharpening).then_some(ends)
}

pub struct Surface {
    pub variables: [u32; 2],
    /// A row for each value of the first variable. It has an entry for each of the second's, or
    /// one entry if they are the same variable.
    values: Vec<f32>,
}

impl Surface {
    /// `scale` times the sum of the branches of `trees`, which all have these `variables`.
    pub fn new(variables: [u32; 2], trees: &[&[Branch]], scale: f64, deepest: usize) -> Self {
        let width = if variables[0] == variables[1] { 1 } else { VALUES };
        let x = Feature { values: &POINTS, has_missing: true };
        let mut ones = Factor::default();
        column::values_mut(&mut ones).fill(1.0);
        // As in `Reaches`, but a reach is the product of a factor for each variable.
        let mut reaches = vec![[[ones; 2]; 2]; deepest + 2];
        let (mut sum, mut part) = (vec![0.0; VALUES * width], column::zeros(VALUES * width));
        let (mut firsts, mut seconds) = (Vec::new(), Vec::new());
        for run in trees.chunks(RUN) {
            firsts.clear();
            seconds.clear();
            for branch in run.iter().copied().flatten() {
                let axis = usize::from(branch.rule.variable != variables[0]);
                let (above, below) = reaches.split_at_mut(usize::from(branch.depth) + 1);
                let reach = &above[usize::from(branch.depth)][usize::from(branch.is_right_child)];
                let [left, right] = &mut below[0];
                if width > 1 {
                    (left[1 - axis], right[1 - axis]) = (reach[1 - axis], reach[1 - axis]);
                }
                branch.split(x, &reach[axis], [&mut left[axis], &mut right[axis]]);
                firsts.extend_from_slice(&left[0]);
                let shares = &column::values(&left[1])[..width];
                seconds.extend(shares.iter().map(|share| branch.weight as f32 * share));
            }
            multiply(VALUES / BLOCK, &firsts, &seconds, &mut part);
            add_widened(&mut sum, &part, scale);
        }
        let by_row = (0..VALUES * width).map(|cell| sum[cell % width * VALUES + cell / width]);
        Self { variables, values: by_row.map(|value| value as f32).collect() }
    }

    /// Adds the surface to `out`, given the [`basis`] of each of its variables.
    pub fn add(&self, [first, second]: [&Column; 2], out: &mut [f64]) {
        let (rows, width) = (first.len() * BLOCK / VALUES, self.values.len() / VALUES);
        let mut along = column::zeros(rows * width);
        multiply(rows / BLOCK, first, &self.values, &mut along);
        if width == 1 {
            return add_widened(out, &along, 1.0);
        }
        let mut total = column::zeros(rows);
        let [along, second] = [&along, second].map(|part| column::values(part).chunks_exact(rows));
        for (along, second) in along.zip(second) {
            let terms = column::values_mut(&mut total).iter_mut().zip(along).zip(second);
            terms.for_each(|((total, a), b)| *total += a * b);
        }
        add_widened(out, &total, 1.0);
    }
}

/// Rows × values, by columns: each row's weights in the barycentric formula.
pub fn basis(x: &[Block]) -> Column {
    let x = column::values(x);
    // `multiply` takes blocks in threes.
    let rows = x.len().next_multiple_of(3 * BLOCK);
    let (mut basis, mut totals) = (column::zeros(rows * VALUES), vec![0.0; x.len()]);
    let columns = column::values_mut(&mut basis).chunks_exact_mut(rows);
    for (k, (weights, node)) in columns.zip(&column::values(&POINTS)[..NODES]).enumerate() {
        let sign = if k % 2 == 0 { 1.0 } else { -1.0 };
        let weight = if k == 0 || k == NODES - 1 { 0.5 * sign } else { sign };
        for ((out, total), x) in weights.iter_mut().zip(&mut totals).zip(x) {
            // The offset only keeps a row that is on a node from dividing by zero.
            *out = weight / (x - node + 1e-20);
            *total += *out;
        }
    }
    totals.iter_mut().for_each(|total| *total = 1.0 / *total);
    for (k, weights) in column::values_mut(&mut basis).chunks_exact_mut(rows).enumerate() {
        let missing = f32::from(k == NODES);
        for (out, unit) in weights.iter_mut().zip(&totals) {
            *out = if unit.is_nan() { missing } else { *out * unit };
        }
    }
    basis
}
