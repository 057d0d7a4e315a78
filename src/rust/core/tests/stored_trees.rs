//! Stored trees read back as they were, and no damage to them causes a panic.
//!
//! Set `OGBART_FUZZ_CASES` for a longer search.

mod common;

use common::{LEVELS, Problem};
use ogbart_core::data::RawMatrix;
use ogbart_core::error::Result;
use ogbart_core::parallel::{Signal, Workers};
use ogbart_core::predict::{Linear, Output, Posterior, Predictor, Rows, StoredForests};
use ogbart_core::prior::Sampler;
use ogbart_core::random::{Rng, index};
use ogbart_core::run::{Schedule, run};
use ogbart_core::tree::{StoredTrees, TreeReader};
use rand::{RngExt, SeedableRng};

const DRAWS: usize = 3;

fn stored(problem: &Problem) -> StoredTrees {
    let schedule = Schedule { warmup: 50, draws: DRAWS, thin: 20 };
    run(problem.chain(), schedule, &Signal::default()).unwrap().draws.trees
}

fn reader<'a>(trees: &'a StoredTrees, problem: &'a Problem) -> TreeReader<'a> {
    let StoredTrees { node, value, bandwidth } = trees;
    TreeReader {
        node,
        value,
        bandwidth,
        variables: &problem.groups.memberships.variable,
        levels: &LEVELS,
    }
}

fn predict(trees: TreeReader, trees_per_forest: usize) -> Result<[f64; 2]> {
    let x =
        RawMatrix::new(&[1.0, 2.0, 1.0, 2.0, 1.0, f64::NAN, 1.0, 2.0, 1.0, 2.0, 1.0, 4.0], 2, 6)?
            .into();
    let coefficients = RawMatrix::new(&[], DRAWS, 0)?;
    let forests = StoredForests { trees, trees_per_forest, links: 1, link: 0, is_contrast: false };
    let posterior = Posterior { forests, training: Some(x), linear_share: 0.0 };
    let linear = Linear { columns: RawMatrix::new(&[], 2, 0)?, coefficients };
    let rows = Rows { x, linear, clusters: Vec::new(), shift: &[0.0; 2] };
    let workers = Workers { threads: 1, keep_going: &|_| true };
    let mut means = [0.0; 2];
    Predictor::new(posterior, rows, Output::Link { unit: 1.0 }, &workers)?
        .means(&mut means, &workers)?;
    Ok(means)
}

fn damage(trees: &mut StoredTrees, rng: &mut Rng) {
    const ODD: [f64; 7] = [f64::NAN, f64::INFINITY, -1.0, 0.0, 15.0, 1e300, 0.5];
    let (i, t) =
        (index(rng, trees.node.len().min(trees.value.len())), index(rng, trees.bandwidth.len()));
    match index(rng, 8) {
        0 => trees.node[i] = rng.random_range(-10..10),
        1 => trees.node[i] = [i32::MIN, i32::MAX][index(rng, 2)],
        2 => trees.value[i] = ODD[index(rng, ODD.len())],
        3 => trees.value[i] = f64::from_bits(rng.random()),
        4 => trees.bandwidth[t] = ODD[index(rng, ODD.len())],
        5 => trees.node.truncate(i + 1),
        6 => trees.node.rotate_left(i),
        _ => {
            trees.node.splice(i..i, [1; 200]);
            trees.value.splice(i..i, [0.5; 200]);
        }
    }
}

#[test]
fn trees_survive_a_round_trip() {
    let problem = Problem::new("gaussian", 0.1, Sampler::Collapsed);
    let (trees, mut copy) = (stored(&problem), StoredTrees::default());
    reader(&trees, &problem).for_each(|tree| copy.push(tree).unwrap()).unwrap();
    assert_eq!(copy, trees);
}

#[test]
fn damaged_trees_give_an_error_or_a_number() {
    let cases = std::env::var("OGBART_FUZZ_CASES").map_or(5_000, |cases| cases.parse().unwrap());
    let problem = Problem::new("gaussian", 0.1, Sampler::Collapsed);
    let original = stored(&problem);
    let mut rng = Rng::seed_from_u64(3);
    let mut refused = 0;
    for _ in 0..cases {
        let mut trees = original.clone();
        (0..=index(&mut rng, 3)).for_each(|_| damage(&mut trees, &mut rng));
        match predict(reader(&trees, &problem), problem.forest.trees) {
            Ok(means) => assert!(means.iter().all(|mean| !mean.is_nan())),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > cases / 2 && refused < cases);
}
