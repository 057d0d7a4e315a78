//! What a forest's trees have in common: how much they split, how smoothly, and how large they are.

use super::prior::ForestPrior;
use crate::error::Result;
use crate::prior::{Hyperparameter, draw_scale};
use crate::random::{LogProduct, Rng, accept, normal};
use crate::record::{Record, Role, Saved};
use crate::tree::{MAX_DEPTH, Precisions, Tree};

/// Past about this bandwidth a gate is a straight line, whose slope falls as the bandwidth grows.
const STRAIGHT: f64 = 0.18;

pub struct Parameters<'a> {
    pub prior: &'a ForestPrior,
    gamma: f64,
    delta: f64,
    /// By depth, (1 + d)^−β.
    decay: Vec<f64>,
    bandwidth_median: f64,
    leaf_scale: f64,
    pub intercept: f64,
}

impl<'a> Parameters<'a> {
    pub fn new(prior: &'a ForestPrior) -> Self {
        let decay = (0..MAX_DEPTH).map(|depth| f64::from(1 + depth).powf(-prior.beta));
        Self {
            prior,
            gamma: prior.gamma.typical(),
            delta: prior.delta.typical(),
            decay: decay.chain([0.0; 2]).collect(),
            bandwidth_median: prior.bandwidth.typical(),
            leaf_scale: prior.leaf_scale.typical(),
            intercept: 0.0,
        }
    }

    /// A draw of all but the leaf scale and the intercept.
    pub fn from_prior(prior: &'a ForestPrior, rng: &mut Rng) -> Self {
        let [gamma, delta] = [prior.gamma, prior.delta].map(|law| law.draw(rng));
        let bandwidth_median =
            if prior.bandwidth_spread > 0.0 { prior.bandwidth.draw(rng) } else { 0.0 };
        Self { gamma, delta, bandwidth_median, ..Self::new(prior) }
    }

    #[inline]
    pub fn split_probability(&self, depth: u32) -> f64 {
        if depth == 0 { self.gamma } else { self.delta * self.decay[depth as usize] }
    }

    /// The prior odds of a branch with two leaves against one leaf, leaving out the rule.
    #[inline]
    pub fn twig_odds(&self, depth: u32) -> f64 {
        let (here, below) = (self.split_probability(depth), self.split_probability(depth + 1));
        here * (1.0 - below).powi(2) / (1.0 - here)
    }

    #[inline]
    pub fn bandwidth_law(&self) -> Hyperparameter {
        match self.prior.bandwidth_spread {
            0.0 => self.prior.bandwidth,
            spread => Hyperparameter::LogNormal { median: self.bandwidth_median, spread },
        }
    }

    /// Whether the tree adds nothing. Its bandwidth and size are then integrated out.
    #[inline]
    pub fn is_idle(&self, tree: &Tree) -> bool {
        self.prior.effects.is_some() && tree.leaf_count() == 1
    }

    /// Gives an idle tree a bandwidth and a size, before a move that may need them.
    #[inline]
    pub fn wake(&self, tree: &mut Tree, rng: &mut Rng) {
        if self.is_idle(tree) {
            self.draw_attributes(tree, rng);
        }
    }

    #[inline]
    pub fn draw_attributes(&self, tree: &mut Tree, rng: &mut Rng) {
        tree.bandwidth = self.bandwidth_law().draw(rng);
        tree.size = self.prior.effects.map_or(1.0, |effects| (effects.spread * normal(rng)).exp());
    }

    /// The prior variance of the tree's leaves, over the square of the leaf scale.
    #[inline]
    fn relative_variance(&self, tree: &Tree) -> f64 {
        match self.prior.effects {
            Some(_) => tree.size.powi(2) * (1.0 + (tree.bandwidth / STRAIGHT).powi(2)),
            None => 1.0,
        }
    }

    pub fn typical_leaf_precision(&self) -> f64 {
        self.leaf_scale.powi(-2)
    }

    #[inline]
    pub fn leaf_precision(&self, tree: &Tree) -> f64 {
        1.0 / (self.leaf_scale.powi(2) * self.relative_variance(tree))
    }

    /// The prior of the tree's leaves with the intercept added to each.
    #[inline]
    pub fn precisions(&self, tree: &Tree, noise: f64) -> Precisions {
        let variance = self.prior.effects.map_or(0.0, |effects| effects.intercept_sd.powi(2));
        if self.is_idle(tree) {
            return Precisions { noise, leaf: 1.0 / variance, shared: 0.0 };
        }
        let leaf = self.leaf_precision(tree);
        let shared = variance * leaf / (1.0 + tree.leaf_count() as f64 * variance * leaf);
        Precisions { noise, leaf, shared }
    }

    /// Draws the intercept out of leaves that include it.
    #[inline]
    pub fn separate_intercept(&mut self, tree: &mut Tree, rng: &mut Rng) {
        if self.prior.effects.is_none() {
            return;
        }
        let sum: f64 = tree.leaves().map(|leaf| leaf.value).sum();
        self.intercept = if self.is_idle(tree) {
            sum
        } else {
            let Precisions { leaf, shared, .. } = self.precisions(tree, 0.0);
            shared * sum + (shared / leaf).sqrt() * normal(rng)
        };
        tree.add_to_leaves(-self.intercept);
    }

    pub fn update(&mut self, trees: &mut [Tree], rng: &mut Rng) {
        self.update_shape(trees, rng);
        if self.prior.bandwidth_spread > 0.0 {
            let (spread, count) = (self.prior.bandwidth_spread, self.active(trees).count() as f64);
            let logs = LogProduct::of(self.active(trees).map(|tree| tree.bandwidth));
            let likelihood = |m: f64| m.ln() * (logs - 0.5 * count * m.ln()) / (spread * spread);
            let width = 2.0 * spread / (1.0 + count).sqrt();
            self.bandwidth_median =
                self.prior.bandwidth.walk(self.bandwidth_median, width, likelihood, rng);
        }
        self.update_sizes(trees, rng);
        let (count, squares) = self.standard_leaves(trees);
        self.leaf_scale = draw_scale(self.prior.leaf_scale, self.leaf_scale, count, squares, rng);
    }

    fn active<'t>(&self, trees: &'t [Tree]) -> impl Iterator<Item = &'t Tree> {
        trees.iter().filter(|tree| !self.is_idle(tree))
    }

    fn update_shape(&mut self, trees: &[Tree], rng: &mut Rng) {
        if let Hyperparameter::Beta { a, b } = self.prior.gamma {
            let split = trees.iter().filter(|tree| tree.leaf_count() > 1).count() as f64;
            let posterior =
                Hyperparameter::Beta { a: a + split, b: b + trees.len() as f64 - split };
            self.gamma = posterior.draw(rng).clamp(1e-12, 1.0 - 1e-12);
        }
        let likelihood = |delta: f64| {
            LogProduct::of(trees.iter().flat_map(|tree| &tree.nodes[1..]).map(|node| {
                let chance = delta * self.decay[node.depth as usize];
                if node.rule.is_some() { chance } else { 1.0 - chance }
            }))
        };
        self.delta = self.prior.delta.walk(self.delta, 1.0, likelihood, rng);
    }

    /// Proposes each tree's size from its prior.
    fn update_sizes(&self, trees: &mut [Tree], rng: &mut Rng) {
        let Some(effects) = self.prior.effects else { return };
        for tree in trees.iter_mut().filter(|tree| !self.is_idle(tree)) {
            let shrinkage = tree.size.ln() - effects.spread * normal(rng);
            let standard = tree.leaf_squares() * self.leaf_precision(tree);
            let excess = standard * (2.0 * shrinkage).exp_m1();
            if accept(rng, tree.leaf_count() as f64 * shrinkage - 0.5 * excess) {
                tree.size *= (-shrinkage).exp();
            }
        }
    }

    /// The number of leaves, and their sum of squares once each has the leaf scale.
    fn standard_leaves(&self, trees: &[Tree]) -> (usize, f64) {
        let squares = |tree: &Tree| tree.leaf_squares() / self.relative_variance(tree);
        (self.active(trees).map(Tree::leaf_count).sum(), self.active(trees).map(squares).sum())
    }

    /// See [`crate::term::Term::stretch`].
    pub fn stretch(&mut self, trees: &mut [Tree], factor: f64) -> f64 {
        let (count, squares) = self.standard_leaves(trees);
        let mut ratio = self.prior.leaf_scale.stretch(&mut self.leaf_scale, count, squares, factor);
        trees.iter_mut().flat_map(|tree| &mut tree.nodes).for_each(|node| node.value *= factor);
        if let Some(mut sd) = self.prior.effects.map(|effects| effects.intercept_sd) {
            ratio += Hyperparameter::Fixed(sd).stretch(&mut sd, 1, self.intercept.powi(2), factor);
            self.intercept *= factor;
        }
        ratio
    }

    /// The parameters that are reported only where they are learned.
    fn optional(&mut self) -> impl Iterator<Item = (&'static str, &mut f64)> {
        let ForestPrior { gamma, delta, bandwidth_spread, .. } = self.prior;
        [
            gamma.is_learned().then_some(("gamma", &mut self.gamma)),
            delta.is_learned().then_some(("delta", &mut self.delta)),
            (*bandwidth_spread > 0.0).then_some(("median_bandwidth", &mut self.bandwidth_median)),
        ]
        .into_iter()
        .flatten()
    }

    pub fn record(&mut self, record: &mut Record) {
        record.put("leaf_scale", Role::Link, [self.leaf_scale]);
        self.optional().for_each(|(name, value)| record.put(name, Role::Number, [*value]));
    }

    pub fn restore(&mut self, saved: &mut Saved) -> Result<()> {
        self.leaf_scale = saved.take_positive("leaf_scale")?;
        for (name, value) in self.optional() {
            *value = saved.take_positive(name)?;
        }
        Saved::check(self.gamma < 1.0 && self.delta < 1.0)
    }
}
