//! Summing trees over a run of rows.

use super::Branch;
use crate::column::{self, Block, Column};
use crate::data::Feature;
use crate::kernels::{NARROWEST, add_left_share, add_scaled};
use crate::tree::Test;

/// For each depth, the share of each row that reaches a left and a right child there. In
/// preorder, neither is overwritten before its own branch has used it.
pub struct Reaches(Vec<[Column; 2]>);

impl Reaches {
    pub fn new(rows: usize, deepest: usize) -> Self {
        let ones = column::from_fn(rows, |_| 1.0);
        Self(vec![[ones.clone(), ones]; deepest + 2])
    }

    /// 1 for a row and 0 in the padding.
    pub fn root(&self) -> &[Block] {
        &self.0[0][0]
    }

    /// Adds whole trees, less their rightmost leaves, to `total`.
    pub fn add<'a>(
        &mut self,
        branches: &[Branch],
        feature: impl Fn(u32) -> Feature<'a>,
        total: &mut [Block],
    ) {
        for branch in branches {
            let (above, below) = self.0.split_at_mut(usize::from(branch.depth) + 1);
            let reach = &above[usize::from(branch.depth)][usize::from(branch.is_right_child)];
            let x = feature(branch.rule.variable);
            let [left, right] = &mut below[0];
            match branch.rule.test {
                Test::Cut(cut) if !x.has_missing && branch.bandwidth >= NARROWEST => {
                    let gate = [cut, branch.bandwidth, branch.weight as f32];
                    let children = (!branch.is_twig).then_some([&mut **left, &mut **right]);
                    add_left_share(x.values, gate, reach, children, total);
                }
                _ => {
                    branch.split(x, reach, [left, right]);
                    add_scaled(total, std::iter::once((&**left, branch.weight)));
                }
            }
        }
    }
}
