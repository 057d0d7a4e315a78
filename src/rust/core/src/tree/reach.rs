//! Cached products of gates: the share of each row that reaches each node.
//!
//! A proposal shares the reaches that it leaves unchanged with the tree that it came from.

use std::mem::take;

use super::nodes::{Node, Rule, Test, Tree};
use crate::column::{Block, Column};
use crate::data::Source;
use crate::error::{Result, filled};
use crate::kernels::{add_scaled, split_by_cut, split_by_levels};

pub struct ReachCache {
    columns: Vec<Column>,
    /// How many nodes use each column. The root's count starts too high ever to reach zero.
    users: Vec<u32>,
    free: Vec<u32>,
    /// Where a packed variable is expanded.
    expanded: Column,
}

impl ReachCache {
    /// `root` is what reaches the root: the square root of each row's weight, and zero in the
    /// padding. Every sum over rows is thereby weighted at no cost.
    pub fn new(root: Column) -> Self {
        Self {
            columns: vec![root],
            users: vec![u32::MAX / 2],
            free: Vec::new(),
            expanded: Column::default(),
        }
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
        for i in 0..tree.nodes.len() {
            let node = tree.nodes[i];
            self.users[node.reach as usize] += 1;
            let Some(rule) = node.rule else { continue };
            if tree.nodes[i + 1].reach == Node::STALE {
                let children = [self.unused()?, self.unused()?];
                self.split(&rule, feature(&rule), tree.bandwidth, node.reach, children);
                let right = tree.right_child(i);
                [tree.nodes[i + 1].reach, tree.nodes[right].reach] = children;
            }
        }
        Ok(())
    }

    #[inline]
    pub fn release(&mut self, tree: &Tree) {
        for node in &tree.nodes {
            let users = &mut self.users[node.reach as usize];
            *users -= 1;
            if *users == 0 {
                self.free.push(node.reach);
            }
        }
    }

    /// Adds `scale` times the fit of an attached tree to `total`.
    #[inline]
    pub fn add_fit(&self, tree: &Tree, scale: f64, total: &mut [Block]) {
        let leaves = tree.leaves();
        add_scaled(total, leaves.map(|leaf| (self.reach(leaf.reach), scale * leaf.value)));
    }

    /// Adds the fit of a tree that is not attached to `total`.
    pub fn evaluate<'a>(
        &mut self,
        tree: &mut Tree,
        feature: impl Fn(&Rule) -> Source<'a>,
        total: &mut [Block],
    ) -> Result<()> {
        self.attach(tree, feature)?;
        self.add_fit(tree, 1.0, total);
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

    #[inline]
    fn split(&mut self, rule: &Rule, x: Source, bandwidth: f64, parent: u32, children: [u32; 2]) {
        let [left_index, right_index] = children.map(|child| child as usize);
        let mut left = take(&mut self.columns[left_index]);
        let mut right = take(&mut self.columns[right_index]);
        let (parent, outputs) = (&self.columns[parent as usize], [&mut *left, &mut *right]);
        let x = x.expand(&mut self.expanded);
        match rule.test {
            Test::Cut(cut) => {
                let missing_left = x.has_missing.then_some(rule.missing_left);
                split_by_cut(x.values, cut, bandwidth as f32, missing_left, parent, outputs);
            }
            Test::Levels(levels) => {
                split_by_levels(x.values, levels, rule.missing_left, parent, outputs);
            }
        }
        self.columns[left_index] = left;
        self.columns[right_index] = right;
    }
}
