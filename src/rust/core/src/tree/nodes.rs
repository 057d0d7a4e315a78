//! A tree's nodes, and edits that need no data.

use std::ops::Range;

/// Nodes this deep never split. With β ≥ ½ the prior chance of reaching one is below 1e-25.
pub const MAX_DEPTH: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Test {
    /// Smaller values go left.
    Cut(f32),
    /// The levels whose bits are set go left.
    Levels(u64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    /// The pair of group and variable that the rule was drawn from.
    pub membership: u32,
    pub variable: u32,
    pub test: Test,
    pub missing_left: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// `None` at a leaf.
    pub rule: Option<Rule>,
    /// Used at a leaf only.
    pub value: f64,
    pub depth: u32,
    /// Where the cache keeps the share of each row that reaches this node.
    pub reach: u32,
}

impl Node {
    /// The `reach` of a root, and of a node whose reach is yet to be computed.
    pub const ROOT: u32 = 0;
    pub const STALE: u32 = u32::MAX;

    pub fn leaf(depth: u32) -> Self {
        let reach = if depth == 0 { Self::ROOT } else { Self::STALE };
        Self { rule: None, value: 0.0, depth, reach }
    }
}

/// Nodes are in preorder: a branch is followed by its left subtree, then its right one.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    pub bandwidth: f64,
    /// Multiplies the prior scale of its leaves, in a forest of effects.
    pub size: f64,
    /// Inner products of the leaves' reaches, a packed lower triangle; empty when out of date.
    pub gram: Vec<f64>,
}

impl Tree {
    /// Becomes a copy of `other` that shares its cached reaches, keeping its own buffers.
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.nodes.clear();
        self.nodes.extend_from_slice(&other.nodes);
        (self.bandwidth, self.size) = (other.bandwidth, other.size);
        self.gram.clear();
    }

    pub fn leaves(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| node.rule.is_none())
    }

    pub fn leaf_squares(&self) -> f64 {
        self.leaves().map(|leaf| leaf.value * leaf.value).sum()
    }

    #[inline]
    pub fn add_to_leaves(&mut self, constant: f64) {
        self.nodes.iter_mut().for_each(|node| node.value += constant);
    }

    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.nodes.iter().filter_map(|node| node.rule.as_ref())
    }

    pub fn rules_mut(&mut self) -> impl Iterator<Item = &mut Rule> {
        self.nodes.iter_mut().filter_map(|node| node.rule.as_mut())
    }

    #[inline]
    pub fn leaf_count(&self) -> usize {
        self.nodes.len().div_ceil(2)
    }

    /// Whether node `i` is a branch whose children are both leaves.
    #[inline]
    pub fn is_twig(&self, i: usize) -> bool {
        let nodes = &self.nodes;
        nodes[i].rule.is_some() && nodes[i + 1].rule.is_none() && nodes[i + 2].rule.is_none()
    }

    pub fn twigs(&self) -> impl Iterator<Item = usize> {
        (0..self.nodes.len()).filter(|&i| self.is_twig(i))
    }

    /// Node `i` and all below it.
    #[inline]
    pub fn subtree(&self, i: usize) -> Range<usize> {
        let depth = self.nodes[i].depth;
        i..i + 1 + self.nodes[i + 1..].iter().take_while(|node| node.depth > depth).count()
    }

    #[inline]
    pub fn right_child(&self, i: usize) -> usize {
        self.subtree(i + 1).end
    }

    /// The cuts on `variable` that the ancestors of node `i` leave open.
    pub fn open_interval(&self, i: usize, variable: u32) -> (f32, f32) {
        let (mut low, mut high) = (0f32, 1f32);
        let mut child = i;
        for parent in (0..i).rev() {
            if self.nodes[parent].depth >= self.nodes[child].depth {
                continue;
            }
            match self.nodes[parent].rule {
                Some(Rule { variable: used, test: Test::Cut(cut), .. }) if used == variable => {
                    if child == parent + 1 {
                        high = high.min(cut)
                    } else {
                        low = low.max(cut)
                    }
                }
                _ => {}
            }
            child = parent;
        }
        (low, high)
    }

    /// Marks the reaches below node `i` as out of date.
    #[inline]
    pub fn invalidate_below(&mut self, i: usize) {
        let end = self.subtree(i).end;
        for node in &mut self.nodes[i + 1..end] {
            node.reach = Node::STALE;
        }
    }

    /// Rewrites branch `i` so that it does to 1 − x what it did to x, or to a factor's `count` levels
    /// in reverse what it did to them in order.
    pub fn mirror(&mut self, i: usize, count: u32) {
        if let Some(Rule { test: Test::Levels(levels), .. }) = &mut self.nodes[i].rule {
            *levels = levels.reverse_bits() >> (64 - count);
            return;
        }
        let (right, end) = (self.right_child(i), self.subtree(i).end);
        self.nodes[i + 1..end].rotate_left(right - i - 1);
        if let Some(Rule { test: Test::Cut(cut), missing_left, .. }) = &mut self.nodes[i].rule {
            *cut = 1.0 - *cut;
            *missing_left = !*missing_left;
        }
    }
}
