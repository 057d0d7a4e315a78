//! The forest as a term: which moves a sweep makes, and how often.

use super::evidence::Workspace;
use super::moves::{
    Edit, Handover, JointLeaves, STUMP_STEPS, Scores, Stump, TreeUpdate, informed_growth, pair,
};
use super::parameters::Parameters;
use super::prior::ForestPrior;
use super::state::State;
use crate::column::{Block, Column};
use crate::data::Design;
use crate::error::Result;
use crate::kernels::add_scaled;
use crate::moves::{Move, Moves};
use crate::prior::Memberships;
use crate::random::{index, uniform};
use crate::record::{Record, Role, Saved};
use crate::term::{Step, Term};
use crate::tree::{Node, ReachCache, TILED_ROWS, Tree};

/// What each move that scores every variable may cost in a sweep, in units of the work of updating
/// every tree.
struct Shares {
    growth: f64,
    stump: f64,
    pair: f64,
    handover: f64,
}

impl Shares {
    fn new(prior: &ForestPrior, rows: usize, is_warming: bool) -> Self {
        if prior.effects.is_none() {
            return Self { growth: 0.4, stump: 0.0, pair: 0.0, handover: 1.25 };
        }
        // A pure interaction is found once, by trying many roots, and only in enough rows.
        let search = if is_warming { (rows as f64 / 70.0).min(7.0) } else { 0.0 };
        Self { growth: 0.1, stump: 1.0, pair: 0.05 + search, handover: 0.4 }
    }
}

/// How many times over a turn's overhead counts. With many rows the screen makes the prior's
/// proposals cheap, and among few variables those soon reach them all.
fn thrift(design: &Design) -> f64 {
    if design.rows < TILED_ROWS { 1.0 } else { (1e3 / design.variables() as f64).clamp(1.0, 10.0) }
}

/// How often to make a move for its `share`. `overhead` is a turn's work apart from the scoring.
fn turns(kind: Move, share: f64, overhead: f64, state: &mut State) -> usize {
    if share == 0.0 || !state.moves.contains(kind) {
        return 0;
    }
    let scan = state.design.scan_work() / state.parameters.prior.work(state.design.rows);
    (share / (thrift(state.design) * overhead + scan) + uniform(state.rng)) as usize
}

pub struct Forest<'a> {
    design: &'a Design,
    parameters: Parameters<'a>,
    trees: Vec<Tree>,
    cache: ReachCache,
    tree_update: TreeUpdate,
    scores: Scores,
    handover: Handover,
    joint_leaves: JointLeaves,
    workspace: Workspace,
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
        let bare = Tree {
            nodes: vec![Node::leaf(0)],
            bandwidth: prior.bandwidth.typical(),
            size: 1.0,
            gram: vec![],
        };
        Self {
            design,
            parameters: Parameters::new(prior),
            trees: vec![bare; prior.trees],
            cache: ReachCache::new(root, design.rows >= TILED_ROWS || moves.always_tiled),
            tree_update: TreeUpdate::new(moves),
            scores: Scores::new(design, memberships),
            handover: Handover::new(design, memberships),
            joint_leaves: JointLeaves::new(design, prior),
            workspace: Workspace::default(),
        }
    }
}

impl Term for Forest<'_> {
    fn update(&mut self, step: &mut Step, earlier: &mut [Box<dyn Term + '_>]) -> Result<()> {
        let Self { tree_update, scores, handover, joint_leaves, .. } = self;
        let state = &mut State {
            design: self.design,
            parameters: &mut self.parameters,
            trees: &mut self.trees,
            cache: &mut self.cache,
            urn: &mut step.splits.urn,
            explicit: step.splits.explicit.as_ref(),
            noise_precision: step.family.sigma().powi(-2),
            family: step.family,
            target: step.target,
            residual: step.residual,
            moves: step.moves,
            rng: step.rng,
            collapsed: None,
            workspace: &mut self.workspace,
        };
        for tree in 0..state.trees.len() {
            step.signal.check()?;
            tree_update.run(state, tree)?;
        }
        if state.moves.contains(Move::JointLeaves) && (step.sweeps - 1) % joint_leaves.interval == 0
        {
            joint_leaves.run(state);
        }
        state.parameters.update(state.trees, state.rng);
        if state.explicit.is_some() {
            return Ok(());
        }
        let shares = Shares::new(state.parameters.prior, state.design.rows, step.is_warming);
        type Informed = fn(&mut Tree, &mut Scores, &mut State) -> Option<Edit>;
        let informed: [(Move, f64, Informed); 2] = [
            (Move::InformedGrowth, shares.growth, informed_growth),
            (Move::Pair, shares.pair, pair),
        ];
        for (kind, share, propose) in informed {
            for _ in 0..turns(kind, share, 0.2, state) {
                let tree = index(state.rng, state.trees.len());
                if kind == Move::Pair && !matches!(state.trees[tree].leaf_count(), 1 | 3) {
                    continue;
                }
                tree_update
                    .run_with(state, tree, (kind, 1), |tree, state| propose(tree, scores, state))?;
            }
        }
        // A term that could stand in for a variable would keep it from coming or going, so half of
        // these turns integrate one out.
        let mut overhead = 0.3;
        if shares.stump > 0.0 && !earlier.is_empty() && uniform(state.rng) < 0.5 {
            state.collapsed = earlier[index(state.rng, earlier.len())].collapsible();
            overhead += if state.collapsed.is_some() { 2.0 } else { 0.0 };
        }
        for _ in 0..turns(Move::Stump, shares.stump, overhead, state) {
            let Some((tree, mut stump)) = Stump::choose(state) else { continue };
            state.collapsed.iter_mut().for_each(|term| term.take_out(state.residual));
            tree_update.run_with(state, tree, (Move::Stump, STUMP_STEPS), |tree, state| {
                stump.propose(tree, scores, state)
            })?;
            if let Some(term) = &mut state.collapsed {
                term.put_back(state.residual, state.noise_precision, state.rng);
            }
        }
        // Handovers integrate a latent target out, so nothing that uses it may follow them.
        (0..turns(Move::Handover, shares.handover, 0.8, state))
            .try_for_each(|_| handover.run(state))
    }

    fn add_fit(&self, total: &mut [Block]) {
        add_scaled(
            total,
            std::iter::once((self.cache.reach(Node::ROOT), self.parameters.intercept)),
        );
        self.trees
            .iter()
            .for_each(|tree| self.cache.add_fit(tree, self.design.features(), 1.0, total));
    }

    fn stretch(&mut self, factor: f64) -> f64 {
        self.parameters.stretch(&mut self.trees, factor)
    }

    /// The stored trees are the whole forest, since the first one carries the intercept.
    fn record(&mut self, record: &mut Record) -> Result<()> {
        self.parameters.record(record);
        if self.parameters.prior.effects.is_some() {
            record.put("intercept", Role::Hidden, [self.parameters.intercept]);
            record.put("tree_size", Role::Hidden, self.trees.iter().map(|tree| tree.size));
        }
        let mut first = self.trees[0].clone();
        first.add_to_leaves(self.parameters.intercept);
        [&first].into_iter().chain(&self.trees[1..]).try_for_each(|tree| record.trees.push(tree))
    }

    fn restore(&mut self, saved: &mut Saved) -> Result<()> {
        self.parameters.restore(saved)?;
        for tree in &mut self.trees {
            saved.trees.read(tree)?;
            self.cache.attach(tree, self.design.features())?;
        }
        if self.parameters.prior.effects.is_some() {
            self.parameters.intercept = saved.take("intercept", 1)?[0];
            self.trees[0].add_to_leaves(-self.parameters.intercept);
            for tree in &mut self.trees {
                tree.size = saved.take_positive("tree_size")?;
            }
        }
        Ok(())
    }

    fn trees(&mut self) -> &mut [Tree] {
        &mut self.trees
    }
}
