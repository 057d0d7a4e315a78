//! The prior on a branch's rule, given its variable.

use rand::RngExt;

use super::nodes::{Node, Rule, Test, Tree};
use crate::random::{LogProduct, Rng};

impl Tree {
    /// Makes the nodes afresh, in preorder. `visit` may give each a rule, and so two children.
    #[inline]
    pub fn regrow(&mut self, visit: &mut impl FnMut(&mut Self, usize)) {
        self.nodes.clear();
        self.grow_subtree(0, visit);
    }

    fn grow_subtree(&mut self, depth: u32, visit: &mut impl FnMut(&mut Self, usize)) {
        let i = self.nodes.len();
        self.nodes.push(Node::leaf(depth));
        visit(self, i);
        if self.nodes[i].rule.is_some() {
            self.grow_subtree(depth + 1, visit);
            self.grow_subtree(depth + 1, visit);
        }
    }

    /// Draws the rest of a rule for node `i` from the prior, given its variable.
    #[inline]
    pub fn draw_rule(
        &self,
        i: usize,
        (membership, variable): (u32, u32),
        levels: u32,
        rng: &mut Rng,
    ) -> Rule {
        let test = if levels > 0 {
            Test::Levels(rng.random_range(1..(1 << levels) - 1))
        } else {
            let (low, high) = self.open_interval(i, variable);
            Test::Cut((low + (high - low) * rng.random::<f32>()).min(high))
        };
        Rule { membership, variable, test, missing_left: rng.random() }
    }

    /// The log prior density of the cuts; −∞ if one lies outside its open interval.
    pub fn log_cut_density(&self) -> f64 {
        let mut widths = LogProduct::ONE;
        for (i, node) in self.nodes.iter().enumerate() {
            if let Some(Rule { variable, test: Test::Cut(cut), .. }) = node.rule {
                let (low, high) = self.open_interval(i, variable);
                if !(low..=high).contains(&cut) || low == high {
                    return f64::NEG_INFINITY;
                }
                widths = widths.times(f64::from(high - low));
            }
        }
        -widths.ln()
    }
}
