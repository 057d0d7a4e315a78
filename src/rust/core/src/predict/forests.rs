//! Stored forests as weighted sums of reaches.
//!
//! A tree is its rightmost leaf plus, for each branch, a weight times the share of a row that
//! reaches the branch's left child. So leaves take no work, and a lone leaf is only a constant.

use crate::column::Block;
use crate::data::Feature;
use crate::error::{Result, ensure, reserve};
use crate::kernels::{split_by_cut, split_by_levels};
use crate::tree::{MAX_DEPTH, Rule, Test, Tree, TreeReader};

#[derive(Clone, Copy)]
pub struct Branch {
    pub rule: Rule,
    pub bandwidth: f32,
    /// The rightmost leaf below the left child, less the rightmost below the right child.
    pub weight: f64,
    /// How many places before this branch its parent is; 0 at a root.
    pub to_parent: u32,
    pub depth: u8,
    pub is_right_child: bool,
    /// Whether both children are leaves.
    pub is_twig: bool,
}

impl Branch {
    /// Divides `reach` between the left and the right child.
    pub fn split(&self, x: Feature, reach: &[Block], children: [&mut [Block]; 2]) {
        let Rule { test, missing_left, .. } = self.rule;
        match test {
            Test::Cut(cut) => {
                let missing_left = x.has_missing.then_some(missing_left);
                split_by_cut(x.values, cut, self.bandwidth, missing_left, reach, children);
            }
            Test::Levels(levels) => {
                split_by_levels(x.values, levels, missing_left, reach, children)
            }
        }
    }
}

/// Divides branches among their trees.
pub fn trees(branches: &[Branch]) -> impl Iterator<Item = &[Branch]> {
    branches.chunk_by(|_, next| next.depth > 0)
}

/// The stored trees of a fit, and which of a draw's forests is meant.
#[derive(Clone, Copy)]
pub struct StoredForests<'a> {
    pub trees: TreeReader<'a>,
    pub trees_per_forest: usize,
    /// A draw holds this many forests in turn.
    pub links: usize,
    pub link: usize,
    /// Whether to take off the mean of all links, on which no class depends.
    pub is_contrast: bool,
}

/// One link's forest in every draw, read and checked once.
pub struct Forests {
    /// In preorder, tree after tree.
    branches: Vec<Branch>,
    /// Where each draw's branches start, and then where the last ones end.
    starts: Vec<usize>,
    /// Each draw's sum of rightmost leaves.
    pub constants: Vec<f64>,
    pub deepest: usize,
}

impl Forests {
    pub fn read(stored: StoredForests) -> Result<Self> {
        let StoredForests { mut trees, trees_per_forest, links, link, is_contrast } = stored;
        let per_draw = trees_per_forest.saturating_mul(links);
        ensure(
            link < links && trees.trees_left().checked_rem(per_draw) == Some(0),
            "the parts of the fit do not agree in size",
        )?;
        let draws = trees.trees_left() / per_draw;
        let mut forests =
            Self { branches: Vec::new(), starts: vec![0], constants: Vec::new(), deepest: 0 };
        reserve(&mut forests.branches, trees.node.len().saturating_sub(trees.trees_left()) / 2)?;
        reserve(&mut forests.starts, draws)?;
        reserve(&mut forests.constants, draws)?;
        let shared = if is_contrast { 1.0 / links as f64 } else { 0.0 };
        let mut tree = Tree::default();
        for _ in 0..draws {
            let mut constant = 0.0;
            for forest in 0..links {
                let factor = f64::from(forest == link) - shared;
                let first = forests.branches.len();
                for _ in 0..trees_per_forest {
                    trees.read(&mut tree)?;
                    if factor != 0.0 {
                        constant += factor * forests.push(&tree, &mut 0, None);
                    }
                }
                forests.branches[first..].iter_mut().for_each(|branch| branch.weight *= factor);
            }
            forests.starts.push(forests.branches.len());
            forests.constants.push(constant);
        }
        trees.finish()?;
        Ok(forests)
    }

    /// Adds the subtree at node `next`, moves `next` past it, and gives its rightmost leaf.
    /// `parent` is the parent's place, and whether this is its right child.
    fn push(&mut self, tree: &Tree, next: &mut usize, parent: Option<(usize, bool)>) -> f64 {
        const { assert!(MAX_DEPTH <= u8::MAX as u32) };
        let node = &tree.nodes[*next];
        *next += 1;
        let Some(rule) = node.rule else { return node.value };
        let place = self.branches.len();
        let (parent, is_right_child) = parent.unwrap_or((place, false));
        self.deepest = self.deepest.max(node.depth as usize);
        self.branches.push(Branch {
            rule,
            bandwidth: tree.bandwidth as f32,
            weight: 0.0,
            to_parent: (place - parent) as u32,
            depth: node.depth as u8,
            is_right_child,
            is_twig: false,
        });
        let left = self.push(tree, next, Some((place, false)));
        let right = self.push(tree, next, Some((place, true)));
        self.branches[place].is_twig = self.branches.len() == place + 1;
        self.branches[place].weight = left - right;
        right
    }

    pub fn draw_count(&self) -> usize {
        self.constants.len()
    }

    pub fn branches(&self) -> &[Branch] {
        &self.branches
    }

    pub fn draw(&self, draw: usize) -> &[Branch] {
        &self.branches[self.starts[draw]..self.starts[draw + 1]]
    }
}
