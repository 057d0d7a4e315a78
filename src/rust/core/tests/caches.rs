//! After a long run, what a chain keeps up to date must equal what it would compute afresh.

mod common;

use common::{Problem, ROWS};
use ogbart_core::column::{self, values};
use ogbart_core::data::Design;
use ogbart_core::parallel::Signal;
use ogbart_core::prior::Sampler;
use ogbart_core::record::Record;
use ogbart_core::tree::{StoredTrees, Test, Tree, TreeReader};

/// The value of the subtree at node `i` for one row, in double precision.
fn naive_value(tree: &Tree, i: usize, row: usize, design: &Design) -> f64 {
    let Some(rule) = tree.nodes[i].rule else { return tree.nodes[i].value };
    let x = f64::from(
        values(design.feature(rule.variable).expand(&mut Default::default()).values)[row],
    );
    let left = match rule.test {
        _ if x.is_nan() => f64::from(rule.missing_left),
        Test::Cut(cut) => 1.0 / (1.0 + ((x - f64::from(cut)) / tree.bandwidth).exp()),
        Test::Levels(levels) => (levels >> x as u32 & 1) as f64,
    };
    left * naive_value(tree, i + 1, row, design)
        + (1.0 - left) * naive_value(tree, tree.right_child(i), row, design)
}

#[test]
fn the_residual_and_the_urn_follow_the_trees() {
    for family in ["gaussian", "probit", "survival"] {
        for sampler in [Sampler::Collapsed, Sampler::Gibbs] {
            let problem = Problem::new(family, 0.1, sampler);
            let mut chain = problem.chain();
            // One short of a refresh, when rounding error has gathered for longest.
            (0..256 * 40 - 1).for_each(|_| chain.sweep(&Signal::default()).unwrap());
            let mut record = Record::default();
            chain.record(&mut record).unwrap();
            let mut trees = Vec::new();
            let StoredTrees { node, value, bandwidth } = &record.trees;
            let (variables, levels) =
                (&problem.groups.memberships.variable, &problem.design.levels);
            let reader = TreeReader { node, value, bandwidth, variables, levels };
            reader.for_each(|tree| trees.push(tree.clone())).unwrap();

            let link = &mut chain.links[0];
            let mut linear = column::zeros(ROWS);
            link.terms[0].add_fit(&mut linear);
            // Classes that separate have large leaves, and rounding error to match.
            let leaves = trees.iter().map(Tree::leaf_squares).sum::<f64>().sqrt();
            for row in 0..ROWS {
                let at = |column| f64::from(values(column)[row]);
                let forest: f64 =
                    trees.iter().map(|tree| naive_value(tree, 0, row, &problem.design)).sum();
                let fit = problem.weight[row].sqrt() * forest + at(&linear);
                let gap = at(&link.target) - at(&link.residual) - fit;
                assert!(gap.abs() < 5e-5 * (0.2 * leaves).max(1.0), "{family}");
            }

            let mut used: Vec<u32> =
                trees.iter().flat_map(Tree::rules).map(|r| r.membership).collect();
            let mut counted = chain.splits.urn.branches().to_vec();
            used.sort_unstable();
            counted.sort_unstable();
            assert_eq!(used, counted);
            let nodes = link.terms[1].trees().iter().flat_map(|tree| &tree.nodes);
            assert!(nodes.map(|node| node.reach).max() < Some(120), "reaches leak");
        }
    }
}

#[test]
fn a_chain_stays_finite_without_noise() {
    let problem = Problem::new("gaussian", 0.0, Sampler::Collapsed);
    let (mut chain, mut record) = (problem.chain(), Record::default());
    (0..20_000).for_each(|_| chain.sweep(&Signal::default()).unwrap());
    chain.record(&mut record).unwrap();
    let value = |name| record.entries.iter().find(|entry| entry.name == name).unwrap().values[0];
    assert!(value("sigma") < 0.05 && value("leaf_scale") < 100.0);
}
