//! Forests as flat arrays, the form in which R stores them.

use super::nodes::{MAX_DEPTH, Node, Rule, Test, Tree};
use crate::data::MAX_LEVELS;
use crate::error::{Error, Result, ensure, reserve};

/// Trees one after another, each in preorder.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StoredTrees {
    /// 0 at a leaf; at a branch its one-based membership, negated if missing values go right.
    pub node: Vec<i32>,
    /// A leaf's value, a cut, or a subset of levels as the bits of a whole number.
    pub value: Vec<f64>,
    /// One per tree.
    pub bandwidth: Vec<f64>,
}

impl StoredTrees {
    pub fn push(&mut self, tree: &Tree) -> Result<()> {
        reserve(&mut self.node, tree.nodes.len())?;
        reserve(&mut self.value, tree.nodes.len())?;
        reserve(&mut self.bandwidth, 1)?;
        self.bandwidth.push(tree.bandwidth);
        for node in &tree.nodes {
            let (code, value) = node.rule.map_or((0, node.value), |rule| {
                let code = rule.membership as i32 + 1;
                let value = match rule.test {
                    Test::Cut(cut) => f64::from(cut),
                    Test::Levels(levels) => levels as f64,
                };
                (if rule.missing_left { code } else { -code }, value)
            });
            self.node.push(code);
            self.value.push(value);
        }
        Ok(())
    }
}

/// Decodes stored trees in turn, trusting nothing in them.
#[derive(Clone, Copy)]
pub struct TreeReader<'a> {
    pub node: &'a [i32],
    pub value: &'a [f64],
    pub bandwidth: &'a [f64],
    /// The variable of each membership.
    pub variables: &'a [u32],
    /// The number of levels of each variable.
    pub levels: &'a [u32],
}

fn damaged() -> Error {
    Error::Invalid("the stored trees are damaged".to_owned())
}

fn take_first<T: Copy>(items: &mut &[T]) -> Result<T> {
    let (&first, rest) = items.split_first().ok_or_else(damaged)?;
    *items = rest;
    Ok(first)
}

impl TreeReader<'_> {
    pub fn trees_left(&self) -> usize {
        self.bandwidth.len()
    }

    /// Checks that the last tree ended where the arrays do.
    pub fn finish(&self) -> Result<()> {
        let is_empty = self.node.is_empty() && self.value.is_empty() && self.bandwidth.is_empty();
        ensure(is_empty, "the stored trees are damaged")
    }

    /// Visits all the remaining trees.
    pub fn for_each(mut self, mut visit: impl FnMut(&Tree)) -> Result<()> {
        let mut tree = Tree::default();
        while self.trees_left() > 0 {
            self.read(&mut tree)?;
            visit(&tree);
        }
        self.finish()
    }

    pub fn read(&mut self, tree: &mut Tree) -> Result<()> {
        tree.nodes.clear();
        tree.gram.clear();
        tree.bandwidth = take_first(&mut self.bandwidth)?;
        if !(0.0..=f64::from(f32::MAX)).contains(&tree.bandwidth) {
            return Err(damaged());
        }
        self.read_subtree(tree, 0)
    }

    fn read_subtree(&mut self, tree: &mut Tree, depth: u32) -> Result<()> {
        let (code, value) = (take_first(&mut self.node)?, take_first(&mut self.value)?);
        if !(value as f32).is_finite() || (code != 0 && depth >= MAX_DEPTH) {
            return Err(damaged());
        }
        if code == 0 {
            tree.nodes.push(Node { value, ..Node::leaf(depth) });
            return Ok(());
        }
        let rule = self.rule(code, value).ok_or_else(damaged)?;
        tree.nodes.push(Node { rule: Some(rule), ..Node::leaf(depth) });
        self.read_subtree(tree, depth + 1)?;
        self.read_subtree(tree, depth + 1)
    }

    fn rule(&self, code: i32, value: f64) -> Option<Rule> {
        let membership = code.unsigned_abs() - 1;
        let variable = *self.variables.get(membership as usize)?;
        let test = match *self.levels.get(variable as usize)? {
            0 if (0.0..=1.0).contains(&value) => Test::Cut(value as f32),
            levels @ 2..=MAX_LEVELS if (1..(1 << levels) - 1).contains(&(value as u64)) => {
                Test::Levels(value as u64)
            }
            _ => return None,
        };
        Some(Rule { membership, variable, test, missing_left: code > 0 })
    }
}
