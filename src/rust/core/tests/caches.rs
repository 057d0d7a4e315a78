//! After a long run, what a chain keeps up to date must equal what it would compute afresh.

mod common;

use common::{Problem, ROWS};
use ogbart_core::chain::{Sampler, State};
use ogbart_core::column::{self, values};
use ogbart_core::parallel::Signal;
use ogbart_core::tree::{Test, Tree};

/// The value of the subtree at node `i` for one row, in double precision.
fn naive_value(tree: &Tree, i: usize, row: usize, state: &State) -> f64 {
    let Some(rule) = tree.nodes[i].rule else { return tree.nodes[i].value };
    let x = f64::from(values(state.model.design.feature(rule.variable).values)[row]);
    let left = match rule.test {
        _ if x.is_nan() => f64::from(rule.missing_left),
        Test::Cut(cut) => 1.0 / (1.0 + ((x - f64::from(cut)) / tree.bandwidth).exp()),
        Test::Levels(levels) => (levels >> x as u32 & 1) as f64,
    };
    left * naive_value(tree, i + 1, row, state)
        + (1.0 - left) * naive_value(tree, tree.right_child(i), row, state)
}

#[test]
fn the_residual_and_the_urn_follow_the_trees() {
    for family in ["gaussian", "probit", "survival"] {
        for sampler in [Sampler::Collapsed, Sampler::Gibbs] {
            let problem = Problem::new(family, 0.1);
            let mut chain = problem.chain(sampler);
            // One short of a refresh, when rounding error has gathered for longest.
            (0..256 * 40 - 1).for_each(|_| chain.sweep(&Signal::default()).unwrap());
            let state = &chain.state;

            let covariates = &problem.response.covariates;
            let rotated: Vec<f64> = covariates.rotate(&chain.parameters().coefficients).collect();
            let mut linear = column::zeros(ROWS);
            covariates.add_fit(&rotated, &mut linear);
            for row in 0..ROWS {
                let at = |column| f64::from(values(column)[row]);
                let forest: f64 =
                    state.trees.iter().map(|tree| naive_value(tree, 0, row, state)).sum();
                let fit = at(&problem.response.root_weights) * forest + at(&linear);
                assert!((at(&state.target) - at(&state.residual) - fit).abs() < 5e-5, "{family}");
            }

            let mut used: Vec<u32> =
                state.trees.iter().flat_map(Tree::rules).map(|r| r.membership).collect();
            let mut counted = state.urn.branches().to_vec();
            used.sort_unstable();
            counted.sort_unstable();
            assert_eq!(used, counted);
            assert!(state.cache.columns().len() < 120, "reaches leak");
        }
    }
}

#[test]
fn a_chain_stays_finite_without_noise() {
    let problem = Problem::new("gaussian", 0.0);
    let mut chain = problem.chain(Sampler::Collapsed);
    (0..20_000).for_each(|_| chain.sweep(&Signal::default()).unwrap());
    assert!(chain.state.sigma < 0.05 && chain.state.leaf_scale < 100.0);
}
