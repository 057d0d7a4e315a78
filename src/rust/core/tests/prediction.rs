//! Predictions equal a plain reading of the stored trees, in double precision.

use ogbart_core::data::{Predictors, RawMatrix, Scale};
use ogbart_core::parallel::Workers;
use ogbart_core::predict::{Clusters, Linear, Output, Posterior, Predictor, Rows, StoredForests};
use ogbart_core::random::Rng;
use ogbart_core::tree::TreeReader;
use rand::{RngExt, SeedableRng};

const ROWS: usize = 1100;
const DRAWS: usize = 400;
const TREES: usize = 12;
const LINKS: usize = 2;
/// Two numbers, of which the second can be missing, and a factor.
const LEVELS: [u32; 3] = [0, 0, 3];

/// Appends a random subtree, and gives its value at each row of `scaled`.
fn grow(
    stored: &mut (Vec<i32>, Vec<f64>),
    (scaled, bandwidth): (&[Vec<f32>], f64),
    depth: i32,
    rng: &mut Rng,
) -> Vec<f64> {
    if rng.random::<f64>() > 0.9 * 0.5f64.powi(depth) {
        let leaf = rng.random_range(-1.0..1.0);
        stored.0.push(0);
        stored.1.push(leaf);
        return vec![leaf; ROWS];
    }
    let (j, missing_left) = (rng.random_range(0..3usize), rng.random::<bool>());
    let (cut, subset) = (f64::from(rng.random::<f32>()), rng.random_range(1..7u32));
    stored.0.push((j as i32 + 1) * if missing_left { 1 } else { -1 });
    stored.1.push(if LEVELS[j] > 0 { f64::from(subset) } else { cut });
    let [left, right] = [(); 2].map(|()| grow(stored, (scaled, bandwidth), depth + 1, rng));
    let gate = |u: f32| match u {
        u if u.is_nan() => f64::from(missing_left),
        u if LEVELS[j] > 0 => f64::from(subset >> u as u32 & 1),
        u => 1.0 / (1.0 + ((f64::from(u) - cut) / bandwidth).exp()),
    };
    (0..ROWS).map(|i| right[i] + gate(scaled[j][i]) * (left[i] - right[i])).collect()
}

#[test]
fn each_link_has_its_own_trees_and_its_clusters() {
    let mut rng = Rng::seed_from_u64(1);
    let values: Vec<f64> = (0..3 * ROWS)
        .map(|cell| match cell / ROWS {
            1 if cell % 7 == 0 => f64::NAN,
            2 => (cell % 3 + 1) as f64,
            _ => rng.random(),
        })
        .collect();
    let x = Predictors::from(RawMatrix::new(&values, ROWS, 3).unwrap());
    let (mut scaled, mut scale) = (vec![vec![0.0; ROWS]; 3], Scale::default());
    for (j, scaled) in scaled.iter_mut().enumerate() {
        scale.fit(&x.column(j), LEVELS[j], 0.0);
        scale.apply(&x.column(j), scaled);
    }
    let of_row: Vec<i32> = (0..ROWS).map(|i| [1, 2, i32::MIN][i % 3]).collect();
    let intercepts: Vec<f64> = (0..2 * DRAWS).map(|_| rng.random()).collect();

    let (mut stored, mut bandwidths) = Default::default();
    let mut expected = vec![vec![[0.0; DRAWS]; ROWS]; LINKS];
    for tree in 0..DRAWS * LINKS * TREES {
        let bandwidth = [0.0, 0.02, 0.05, 0.07, 0.09, 0.2, 0.5][tree % 7];
        Vec::push(&mut bandwidths, bandwidth);
        let fit = grow(&mut stored, (&scaled, bandwidth), 0, &mut rng);
        for (row, fit) in expected[tree / TREES % LINKS].iter_mut().zip(fit) {
            row[tree / (TREES * LINKS)] += fit;
        }
    }
    let (node, value) = &stored;
    let trees =
        TreeReader { node, value, bandwidth: &bandwidths, variables: &[0, 1, 2], levels: &LEVELS };
    let workers = Workers { threads: 2, keep_going: &|_| true };

    for (link, expected) in expected.iter_mut().enumerate() {
        for (i, row) in expected.iter_mut().enumerate().filter(|(i, _)| i % 3 < 2) {
            row.iter_mut().zip(&intercepts[i % 3 * DRAWS..]).for_each(|(sum, own)| *sum += own);
        }
        let forests = StoredForests {
            trees,
            trees_per_forest: TREES,
            links: LINKS,
            link,
            is_contrast: false,
        };
        let [columns, coefficients] = [ROWS, DRAWS].map(|n| RawMatrix::new(&[], n, 0).unwrap());
        let intercepts = RawMatrix::new(&intercepts, DRAWS, 2).unwrap();
        let rows = Rows {
            x,
            linear: Linear { columns, coefficients },
            clusters: vec![Clusters { of_row: &of_row, intercepts }],
            shift: &[0.0; ROWS],
        };
        let posterior = Posterior { forests, training: Some(x), linear_share: 0.0 };
        let predictor =
            Predictor::new(posterior, rows, Output::Link { unit: 1.0 }, &workers).unwrap();
        let (mut draws, mut means) = (vec![0.0; DRAWS * ROWS], vec![0.0; ROWS]);
        predictor.draws(&mut draws, &workers).unwrap();
        predictor.means(&mut means, &workers).unwrap();
        for ((expected, draws), mean) in expected.iter().zip(draws.chunks(DRAWS)).zip(means) {
            assert!(expected.iter().zip(draws).all(|(a, b)| (a - b).abs() < 3e-6));
            assert!((expected.iter().sum::<f64>() / DRAWS as f64 - mean).abs() < 5e-7);
        }
    }
}
