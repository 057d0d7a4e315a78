//! The forest as a term: which moves a sweep makes, and how often.

use super::moves::{Handover, InformedGrowth, JointLeaves, TreeUpdate};
use super::prior::ForestPrior;
use super::state::State;
use crate::column::{Block, Column};
use crate::data::Design;
use crate::error::Result;
use crate::moves::{Move, Moves};
use crate::prior::{Memberships, draw_scale};
use crate::random::{index, uniform};
use crate::record::{Record, Role, Saved};
use crate::term::{Step, Term};
use crate::tree::{Node, ReachCache, Tree};

/// What a move that scores every variable may cost, in units of the work of updating every tree.
struct Ration {
    /// All of its turns in a sweep together.
    share: f64,
    /// One turn, apart from its scoring.
    overhead: f64,
}

const GROWTH: Ration = Ration { share: 0.4, overhead: 0.2 };
const HANDOVER: Ration = Ration { share: 1.25, overhead: 0.8 };

impl Ration {
    fn turns(&self, state: &mut State) -> usize {
        let scan = state.design.scan_work() / state.prior.work(state.design.rows);
        (self.share / (self.overhead + scan) + uniform(state.rng)) as usize
    }
}

pub struct Forest<'a> {
    design: &'a Design,
    prior: &'a ForestPrior,
    trees: Vec<Tree>,
    cache: ReachCache,
    leaf_scale: f64,
    tree_update: TreeUpdate,
    informed_growth: InformedGrowth,
    handover: Handover,
    joint_leaves: JointLeaves,
}

impl<'a> Forest<'a> {
    /// `root` holds the square roots of the rows' weights.
    pub fn new(
        design: &'a Design,
        prior: &'a ForestPrior,
        memberships: &Memberships,
        root: Column,
        moves: &Moves,
    ) -> Self {
        let bare =
            Tree { nodes: vec![Node::leaf(0)], bandwidth: prior.bandwidth.mean(), gram: vec![] };
        Self {
            design,
            prior,
            trees: vec![bare; prior.trees],
            cache: ReachCache::new(root),
            leaf_scale: prior.leaves.scale,
            tree_update: TreeUpdate::new(moves),
            informed_growth: InformedGrowth::new(design, memberships),
            handover: Handover::new(design, memberships),
            joint_leaves: JointLeaves::new(design, prior),
        }
    }
}

impl Term for Forest<'_> {
    fn update(&mut self, step: &mut Step) -> Result<()> {
        let Self { tree_update, informed_growth, handover, joint_leaves, .. } = self;
        let state = &mut State {
            design: self.design,
            prior: self.prior,
            trees: &mut self.trees,
            cache: &mut self.cache,
            leaf_scale: &mut self.leaf_scale,
            urn: &mut step.splits.urn,
            explicit: step.splits.explicit.as_ref(),
            noise_precision: step.family.sigma().powi(-2),
            family: step.family,
            target: step.target,
            residual: step.residual,
            moves: step.moves,
            rng: step.rng,
        };
        for tree in 0..state.trees.len() {
            step.signal.check()?;
            tree_update.run(state, tree)?;
        }
        if state.moves.contains(Move::JointLeaves) && (step.sweeps - 1) % joint_leaves.interval == 0
        {
            joint_leaves.run(state);
        }
        if state.prior.leaves.is_learned {
            update_leaf_scale(state);
        }
        if state.explicit.is_some() {
            return Ok(());
        }
        if state.moves.contains(Move::InformedGrowth) {
            for _ in 0..GROWTH.turns(state) {
                let tree = index(state.rng, state.trees.len());
                tree_update.run_with(state, tree, Move::InformedGrowth, |tree, state| {
                    informed_growth.propose(tree, state)
                })?;
            }
        }
        // Handovers integrate a latent target out, so nothing that uses it may follow them.
        if state.moves.contains(Move::Handover) {
            for _ in 0..HANDOVER.turns(state) {
                handover.run(state)?;
            }
        }
        Ok(())
    }

    fn add_fit(&self, total: &mut [Block]) {
        self.trees.iter().for_each(|tree| self.cache.add_fit(tree, 1.0, total));
    }

    fn record(&self, record: &mut Record) -> Result<()> {
        record.put("leaf_scale", Role::Link, [self.leaf_scale]);
        self.trees.iter().try_for_each(|tree| record.trees.push(tree))
    }

    fn restore(&mut self, saved: &mut Saved) -> Result<()> {
        self.leaf_scale = saved.take_positive("leaf_scale")?;
        self.trees.iter_mut().try_for_each(|tree| {
            saved.trees.read(tree)?;
            self.cache.attach(tree, |rule| self.design.feature(rule.variable))
        })
    }

    fn trees(&mut self) -> &mut [Tree] {
        &mut self.trees
    }
}

fn update_leaf_scale(State { prior, trees, leaf_scale, rng, .. }: &mut State) {
    let count = trees.iter().map(Tree::leaf_count).sum();
    let squares = trees.iter().flat_map(Tree::leaves).map(|leaf| leaf.value.powi(2)).sum();
    **leaf_scale = draw_scale(**leaf_scale, prior.leaves.scale, count, squares, rng);
}
