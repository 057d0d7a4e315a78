//! One Markov chain: its state, and the sweep that updates it.

use crate::column::{self, Column};
use crate::error::{Result, ensure};
use crate::forest::TreeReader;
use crate::kernels::{difference, dot};
use crate::model::Model;
use crate::moves::{self, Handover, InformedGrowth, JointLeaves, Move, MoveSet, TreeUpdate};
use crate::parallel::Signal;
use crate::random::{Rng, index, uniform};
use crate::scales::draw_scale;
use crate::split::{SplitProbabilities, Urn};
use crate::tree::{Node, Precisions, ReachCache, Tree};

/// Sweeps between recomputations of the residual, whose running updates gather rounding error.
const REFRESH_INTERVAL: u64 = 256;
/// The work spent on these moves, relative to that on updating the trees.
const GROWTH_SHARE: f64 = 0.4;
const HANDOVER_SHARE: f64 = 1.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sampler {
    /// π and W are integrated out.
    Collapsed,
    /// Algorithm 1 of Du and Linero (2019).
    Gibbs,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameters {
    pub sigma: f64,
    pub leaf_scale: f64,
    pub alpha: f64,
    pub psi: f64,
    pub coefficients: Vec<f64>,
}

/// What the moves read and change.
pub struct State<'a> {
    pub model: Model<'a>,
    pub trees: Vec<Tree>,
    pub cache: ReachCache,
    /// The groups and variables of all the branches, with α and ψ.
    pub urn: Urn<'a>,
    /// π and W, under the Gibbs sampler only.
    pub explicit: Option<SplitProbabilities>,
    pub sigma: f64,
    pub leaf_scale: f64,
    /// Rotated, as [`crate::covariates::Covariates`] keeps them.
    coefficients: Vec<f64>,
    pub target: Column,
    /// The target less the fit.
    pub residual: Column,
    pub rng: Rng,
}

impl State<'_> {
    #[inline]
    pub fn precisions(&self) -> Precisions {
        Precisions { noise: self.sigma.powi(-2), leaf: self.leaf_scale.powi(-2) }
    }

    /// Draws a new branch's membership from the prior, given the others.
    #[inline]
    pub fn draw_membership(&mut self) -> u32 {
        match &self.explicit {
            Some(probabilities) => probabilities.draw(&mut self.rng),
            None => self.urn.draw(&mut self.rng),
        }
    }
}

pub struct Chain<'a> {
    pub state: State<'a>,
    moves: MoveSet,
    tree_update: TreeUpdate,
    informed_growth: InformedGrowth,
    handover: Handover,
    joint_leaves: JointLeaves,
    has_overlap: bool,
    sweeps: u64,
    fit: Column,
    scratch: Column,
}

impl<'a> Chain<'a> {
    /// Starts from `saved`, or else from trees with one leaf and the prior's typical values.
    pub fn new(
        model: Model<'a>,
        sampler: Sampler,
        moves: MoveSet,
        saved: Option<(&Parameters, TreeReader)>,
        mut rng: Rng,
    ) -> Result<Self> {
        let Model { design, prior, response } = model;
        let bandwidth = prior.tree.bandwidth.mean();
        let mut trees =
            vec![Tree { nodes: vec![Node::leaf(0)], bandwidth, gram: vec![] }; prior.trees];
        let mut parameters = &Parameters::typical(model);
        if let Some((saved_parameters, mut reader)) = saved {
            trees.iter_mut().try_for_each(|tree| reader.read(tree))?;
            reader.finish()?;
            saved_parameters.check(model)?;
            parameters = saved_parameters;
        }
        let mut cache = ReachCache::new(response.root_weights.clone());
        let mut urn = Urn::new(&prior.memberships, parameters.alpha, parameters.psi);
        for tree in &mut trees {
            cache.attach(tree, |rule| design.feature(rule.variable))?;
            tree.rules().for_each(|rule| urn.add(rule.membership));
        }
        let explicit = (sampler == Sampler::Gibbs).then(|| SplitProbabilities::new(&urn, &mut rng));
        let zeros = column::zeros(design.rows);
        let mut chain = Self {
            state: State {
                model,
                trees,
                cache,
                urn,
                explicit,
                sigma: parameters.sigma,
                leaf_scale: parameters.leaf_scale,
                coefficients: response.covariates.rotate(&parameters.coefficients).collect(),
                target: zeros.clone(),
                residual: zeros.clone(),
                rng,
            },
            moves,
            tree_update: TreeUpdate::new(moves),
            informed_growth: InformedGrowth::new(model),
            handover: Handover::new(model),
            joint_leaves: JointLeaves::new(model),
            has_overlap: prior.memberships.overlap(),
            sweeps: 0,
            fit: zeros.clone(),
            scratch: zeros,
        };
        chain.recompute_fit();
        chain.draw_target();
        Ok(chain)
    }

    pub fn sweep(&mut self, signal: &Signal) -> Result<()> {
        self.update_coefficients();
        for tree in 0..self.state.trees.len() {
            signal.check()?;
            self.tree_update.run(&mut self.state, tree)?;
        }
        if self.moves.contains(Move::JointLeaves) && self.sweeps % self.joint_leaves.interval == 0 {
            self.joint_leaves.run(&mut self.state);
        }
        self.update_scales();
        self.update_groups();
        if self.state.explicit.is_none() {
            self.change_variables()?;
        }
        self.sweeps += 1;
        if self.sweeps % REFRESH_INTERVAL == 0 {
            self.recompute_fit();
            self.draw_target();
        } else if self.state.model.response.family.has_latent_target() {
            difference(&mut self.fit, &self.state.target, &self.state.residual);
            self.draw_target();
        }
        Ok(())
    }

    pub fn parameters(&self) -> Parameters {
        let State { model, urn, sigma, leaf_scale, coefficients, .. } = &self.state;
        Parameters {
            sigma: *sigma,
            leaf_scale: *leaf_scale,
            alpha: urn.alpha,
            psi: urn.psi,
            coefficients: model.response.covariates.unrotate(coefficients).collect(),
        }
    }

    pub fn log_likelihood(&mut self) -> f64 {
        let State { model, target, residual, sigma, .. } = &self.state;
        difference(&mut self.fit, target, residual);
        model.response.log_likelihood(&self.fit, *sigma, &mut self.scratch)
    }

    fn update_coefficients(&mut self) {
        let State { model, coefficients, residual, sigma, rng, .. } = &mut self.state;
        model.response.covariates.update(coefficients, residual, *sigma, rng);
    }

    fn update_scales(&mut self) {
        let State { model, trees, residual, sigma, leaf_scale, rng, .. } = &mut self.state;
        let Model { prior, response, .. } = model;
        if response.family.has_noise_scale() {
            let squares = dot(residual, residual);
            *sigma = draw_scale(*sigma, prior.sigma_scale, response.informative_rows, squares, rng);
        }
        if prior.learn_leaf_scale {
            let count = trees.iter().map(Tree::leaf_count).sum();
            let squares = trees.iter().flat_map(Tree::leaves).map(|leaf| leaf.value.powi(2)).sum();
            *leaf_scale = draw_scale(*leaf_scale, prior.leaf_scale, count, squares, rng);
        }
    }

    /// The groups Z, then α and ψ given Z, then π and W if they are kept.
    fn update_groups(&mut self) {
        let state = &mut self.state;
        if state.explicit.is_some() {
            moves::draw_groups(state);
        } else if self.has_overlap {
            if self.moves.contains(Move::Regroup) {
                moves::regroup(state);
            }
            if self.moves.contains(Move::SwapGroup) {
                moves::swap_group(state);
            }
        }
        let State { model, urn, explicit, rng, .. } = state;
        urn.update_concentrations(model.prior.alpha, model.prior.psi, rng);
        if let Some(probabilities) = explicit {
            probabilities.redraw(urn, rng);
        }
    }

    /// The moves that score every variable.
    fn change_variables(&mut self) -> Result<()> {
        let Self { state, tree_update, informed_growth, handover, .. } = self;
        if self.moves.contains(Move::InformedGrowth) {
            for _ in 0..scans_this_sweep(GROWTH_SHARE, 0.2, state) {
                let tree = index(&mut state.rng, state.trees.len());
                tree_update
                    .run_with(state, tree, |tree, state| informed_growth.propose(tree, state))?;
            }
        }
        // Handovers integrate a latent target out, so they come just before it is drawn again.
        if self.moves.contains(Move::Handover) {
            for _ in 0..scans_this_sweep(HANDOVER_SHARE, 0.8, state) {
                handover.run(state)?;
            }
        }
        Ok(())
    }

    fn recompute_fit(&mut self) {
        let State { model, trees, cache, coefficients, .. } = &self.state;
        self.fit.fill(Default::default());
        model.response.covariates.add_fit(coefficients, &mut self.fit);
        trees.iter().for_each(|tree| cache.add_fit(tree, 1.0, &mut self.fit));
    }

    fn draw_target(&mut self) {
        let State { model, target, residual, sigma, rng, .. } = &mut self.state;
        model.response.family.draw_target(&self.fit, *sigma, target, rng);
        difference(residual, target, &self.fit);
    }
}

/// How many times to make a move so that it takes `share` times the work of the trees, however
/// many variables it scores. `overhead` is its other work, in the same unit.
fn scans_this_sweep(share: f64, overhead: f64, state: &mut State) -> usize {
    let design = state.model.design;
    let scan = design.scan_work;
    (share / (overhead + scan / state.model.tree_sweep_work()) + uniform(&mut state.rng)) as usize
}

impl Parameters {
    fn typical(Model { prior, response, .. }: Model) -> Self {
        Self {
            sigma: if response.family.has_noise_scale() { prior.sigma_scale } else { 1.0 },
            leaf_scale: prior.leaf_scale,
            alpha: prior.alpha.mean(),
            psi: prior.psi.mean(),
            coefficients: vec![0.0; response.covariates.count()],
        }
    }

    fn check(&self, model: Model) -> Result<()> {
        ensure(
            [self.sigma, self.leaf_scale, self.alpha, self.psi]
                .iter()
                .all(|v| v.is_normal() && *v > 0.0)
                && self.coefficients.len() == model.response.covariates.count()
                && self.coefficients.iter().all(|&value| (value as f32).is_finite()),
            "the saved state of a chain is damaged",
        )
    }
}
