//! Computing reaches afresh for a few rows at a time, so that they never leave the fastest cache.

use std::mem::take;
use std::ops::Range;

use super::nodes::{Node, Rule, Test, Tree};
use crate::column::{self, BLOCK, Block, Column};
use crate::data::{Feature, Source};
use crate::kernels::{TILE, split_by_cut, split_by_levels};

/// A sample is one in this many runs of this many blocks. Short runs spread it over sorted data.
const SAMPLE: (usize, usize) = (16, 16);

/// The rows that a pass covers: runs of `len` blocks, `stride` apart.
#[derive(Clone, Copy)]
pub struct Rows {
    first: usize,
    len: usize,
    stride: usize,
}

impl Rows {
    pub const ALL: Self = Self { first: 0, len: TILE, stride: TILE };

    /// The sample of `blocks` blocks that a `position` between 0 and 1 picks.
    pub fn sample(blocks: usize, position: f64) -> Self {
        let (share, len) = SAMPLE;
        let first = len * (position * share.min(blocks.div_ceil(len)) as f64) as usize;
        Self { first, len, stride: share * len }
    }

    fn tiles(self, blocks: usize) -> impl Iterator<Item = Range<usize>> {
        (self.first..blocks).step_by(self.stride).map(move |at| at..blocks.min(at + self.len))
    }
}

/// One branch, and the columns of its own reach and of its children's.
struct Split {
    rule: Rule,
    bandwidth: f64,
    parent: u32,
    children: [u32; 2],
}

#[derive(Default)]
pub struct Tiles {
    /// The first is the root's.
    columns: Vec<Column>,
    splits: Vec<Split>,
    leaves: Vec<u32>,
    free: Vec<u32>,
    /// The columns of the nodes that are yet to be visited.
    waiting: Vec<u32>,
    expanded: Column,
}

impl Tiles {
    /// See [`super::ReachCache::for_each_tile`]. With `is_level`, only the padding of `root` differs
    /// from its first row.
    #[inline]
    pub fn for_each<'t, 'a>(
        &mut self,
        trees: impl Iterator<Item = &'t Tree>,
        feature: impl Fn(&Rule) -> Source<'a>,
        (root, is_level): (&[Block], bool),
        rows: Rows,
        mut visit: impl FnMut(&[Column], &[u32], Range<usize>),
    ) {
        self.plan(trees);
        for tile in rows.tiles(root.len()) {
            if !is_level || tile.start == rows.first || tile.end == root.len() {
                self.columns[0][..tile.len()].copy_from_slice(&root[tile.clone()]);
            }
            for Split { rule, bandwidth, parent, children } in &self.splits {
                let x = feature(rule).expand_part(tile.clone(), &mut self.expanded);
                split(&mut self.columns, rule, x, *bandwidth, *parent, *children);
            }
            visit(&self.columns, &self.leaves, tile);
        }
    }

    /// Lists the branches and the leaves. A branch's column is used again once it has been split.
    fn plan<'t>(&mut self, trees: impl Iterator<Item = &'t Tree>) {
        self.splits.clear();
        self.leaves.clear();
        self.free.clear();
        let mut used = 1;
        for tree in trees {
            self.waiting.push(Node::ROOT);
            for node in &tree.nodes {
                let Some(parent) = self.waiting.pop() else { break };
                let Some(rule) = node.rule else {
                    self.leaves.push(parent);
                    continue;
                };
                let children = [(); 2].map(|()| {
                    self.free.pop().unwrap_or_else(|| {
                        used += 1;
                        used - 1
                    })
                });
                self.splits.push(Split { rule, bandwidth: tree.bandwidth, parent, children });
                self.waiting.extend(children.iter().rev());
                self.free.extend((parent != Node::ROOT).then_some(parent));
            }
        }
        let count = self.columns.len().max(used as usize);
        self.columns.resize_with(count, || column::zeros(TILE * BLOCK));
    }
}

/// Divides column `parent` between two others, for as many rows as `x` has.
#[inline]
pub(super) fn split(
    columns: &mut [Column],
    rule: &Rule,
    x: Feature,
    bandwidth: f64,
    parent: u32,
    children: [u32; 2],
) {
    let [left_index, right_index] = children.map(|child| child as usize);
    let mut left = take(&mut columns[left_index]);
    let mut right = take(&mut columns[right_index]);
    let (parent, outputs) = (&columns[parent as usize], [&mut *left, &mut *right]);
    match rule.test {
        Test::Cut(cut) => {
            let missing_left = x.has_missing.then_some(rule.missing_left);
            split_by_cut(x.values, cut, bandwidth as f32, missing_left, parent, outputs);
        }
        Test::Levels(levels) => {
            split_by_levels(x.values, levels, rule.missing_left, parent, outputs);
        }
    }
    columns[left_index] = left;
    columns[right_index] = right;
}
