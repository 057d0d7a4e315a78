//! Cached products of gates: the share of each row that reaches each node.
//!
//! A proposal shares the reaches that it leaves unchanged with the tree that it came from. With many
//! rows nothing is kept, since the reaches would outgrow the processor's caches.

use std::cell::RefCell;
use std::ops::Range;

use super::nodes::{Node, Rule, Tree};
use super::tiles::{Rows, Tiles, split};
use crate::column::{self, BLOCK, Block, Column, chosen};
use crate::data::{Design, Source};
use crate::error::{Result, filled};
use crate::kernels::add_scaled;

/// From this many rows, reaches are computed by tiles whenever they are needed.
pub const TILED_ROWS: usize = 8192;

impl Design {
    /// Finds the variable of a rule.
    #[inline]
    pub fn features<'a>(&'a self) -> impl Fn(&Rule) -> Source<'a> + Copy {
        |rule| self.feature(rule.variable)
    }
}

pub struct ReachCache {
    columns: Vec<Column>,
    /// How many nodes use each column. The root's count starts too high ever to reach zero.
    users: Vec<u32>,
    free: Vec<u32>,
    /// Where a packed variable is expanded.
    expanded: Column,
    tiles: Option<RefCell<Tiles>>,
    /// Whether the rows have one weight.
    is_level: bool,
    leaves: Vec<u32>,
}

impl ReachCache {
    /// `root` is what reaches the root: the square root of each row's weight, and zero in the
    /// padding. Every sum over rows is thereby weighted at no cost.
    pub fn new(root: Column, is_tiled: bool) -> Self {
        let unpadded = &column::values(&root)[..(root.len() - 1) * BLOCK];
        Self {
            is_level: unpadded.iter().all(|&value| value == unpadded[0]),
            tiles: is_tiled.then(RefCell::default),
            leaves: Vec::new(),
            columns: vec![root],
            users: vec![u32::MAX / 2],
            free: Vec::new(),
            expanded: Column::default(),
        }
    }

    #[inline]
    pub fn is_tiled(&self) -> bool {
        self.tiles.is_some()
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    #[inline]
    pub fn reach(&self, column: u32) -> &[Block] {
        &self.columns[column as usize]
    }

    /// Computes the tree's stale reaches and claims its others, until [`Self::release`].
    #[inline]
    pub fn attach<'a>(
        &mut self,
        tree: &mut Tree,
        feature: impl Fn(&Rule) -> Source<'a>,
    ) -> Result<()> {
        if self.is_tiled() {
            return Ok(());
        }
        for i in 0..tree.nodes.len() {
            let node = tree.nodes[i];
            self.users[node.reach as usize] += 1;
            let Some(rule) = node.rule else { continue };
            if tree.nodes[i + 1].reach == Node::STALE {
                let children = [self.unused()?, self.unused()?];
                let x = feature(&rule).expand(&mut self.expanded);
                split(&mut self.columns, &rule, x, tree.bandwidth, node.reach, children);
                let right = tree.right_child(i);
                [tree.nodes[i + 1].reach, tree.nodes[right].reach] = children;
            }
        }
        Ok(())
    }

    #[inline]
    pub fn release(&mut self, tree: &Tree) {
        if self.is_tiled() {
            return;
        }
        for node in &tree.nodes {
            let users = &mut self.users[node.reach as usize];
            *users -= 1;
            if *users == 0 {
                self.free.push(node.reach);
            }
        }
    }

    /// Calls `visit` with some columns, those among them that are the leaves of attached `trees`,
    /// and the blocks that they cover. Cached reaches are one tile of all the rows.
    #[inline]
    pub fn for_each_tile<'t, 'a>(
        &mut self,
        trees: impl Iterator<Item = &'t Tree>,
        feature: impl Fn(&Rule) -> Source<'a>,
        rows: Rows,
        mut visit: impl FnMut(&[Column], &[u32], Range<usize>),
    ) {
        let root = &*self.columns[0];
        if let Some(tiles) = &mut self.tiles {
            return tiles.get_mut().for_each(trees, feature, (root, self.is_level), rows, visit);
        }
        self.leaves.clear();
        self.leaves.extend(trees.flat_map(Tree::leaves).map(|leaf| leaf.reach));
        visit(&self.columns, &self.leaves, 0..root.len());
    }

    /// Adds `scale` times the fit of an attached tree to `total`.
    #[inline]
    pub fn add_fit<'a>(
        &self,
        tree: &Tree,
        feature: impl Fn(&Rule) -> Source<'a>,
        scale: f64,
        total: &mut [Block],
    ) {
        let values = || tree.leaves().map(|leaf| scale * leaf.value);
        let Some(tiles) = &self.tiles else {
            return add_scaled(
                total,
                tree.leaves().map(|leaf| self.reach(leaf.reach)).zip(values()),
            );
        };
        let (trees, root) = ([tree].into_iter(), (self.reach(Node::ROOT), self.is_level));
        tiles.borrow_mut().for_each(trees, feature, root, Rows::ALL, |columns, leaves, tile| {
            add_scaled(&mut total[tile], chosen(columns, leaves).zip(values()));
        });
    }

    /// Adds the fit of a tree that is not attached to `total`.
    pub fn evaluate<'a>(
        &mut self,
        tree: &mut Tree,
        feature: impl Fn(&Rule) -> Source<'a>,
        total: &mut [Block],
    ) -> Result<()> {
        self.attach(tree, &feature)?;
        self.add_fit(tree, feature, 1.0, total);
        self.release(tree);
        Ok(())
    }

    #[inline]
    fn unused(&mut self) -> Result<u32> {
        self.free.pop().map_or_else(|| self.allocate(), Ok)
    }

    /// Runs only when the forest is larger than it has ever been.
    #[cold]
    fn allocate(&mut self) -> Result<u32> {
        self.columns.push(filled(Block::default(), self.columns[0].len())?.into());
        self.users.push(0);
        Ok(self.columns.len() as u32 - 1)
    }
}
