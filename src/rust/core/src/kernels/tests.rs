//! Every kernel against a naive version, on every instruction set that this machine has.

use pulp::Simd;
use rand::SeedableRng;

use super::{PANEL, PanelRow, gates, moments, normal, scan, sums, triangle};
use crate::column::{self, Column, values};
use crate::random::{Rng, uniform};

/// More than one tile, and not a whole number of blocks.
const ROWS: usize = 1100;

macro_rules! on_every_path {
    ($check:ident) => {
        $check(pulp::Scalar::new());
        #[cfg(target_arch = "x86_64")]
        pulp::x86::V3::try_new().map($check);
        #[cfg(all(target_arch = "x86_64", feature = "avx512"))]
        pulp::x86::V4::try_new().map($check);
        #[cfg(target_arch = "aarch64")]
        pulp::aarch64::Neon::try_new().map($check);
    };
}

fn random(seed: u64, low: f64, high: f64) -> Column {
    let mut rng = Rng::seed_from_u64(seed);
    column::from_fn(ROWS, |_| low + (high - low) * uniform(&mut rng))
}

fn at(column: &Column, i: usize) -> f64 {
    f64::from(values(column)[i])
}

#[track_caller]
fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!(
        (actual - expected).abs() <= tolerance * (1.0 + expected.abs()),
        "{actual} != {expected}"
    );
}

fn cdf(z: f64) -> f64 {
    0.5 * libm::erfc(-z / std::f64::consts::SQRT_2)
}

#[test]
fn cuts_split_by_the_logistic() {
    fn check<S: Simd>(simd: S) {
        let (mut x, parent) = (random(1, 0.0, 1.0), random(2, 0.0, 1.0));
        column::values_mut(&mut x)[7] = f32::NAN;
        let (mut left, mut right) = (parent.clone(), parent.clone());
        for (bandwidth, missing_left) in [(0.0, true), (0.003, false), (0.1, true), (5.0, false)] {
            let children = [&mut *left, &mut *right];
            gates::split_by_cut_on(
                simd,
                &x,
                0.375,
                bandwidth,
                Some(missing_left),
                &parent,
                children,
            );
            for i in 0..ROWS {
                let gate = 1.0 / (1.0 + ((at(&x, i) - 0.375) / f64::from(bandwidth)).exp());
                let gate = if i == 7 { f64::from(missing_left) } else { gate };
                assert_close(at(&left, i), at(&parent, i) * gate, 3e-7);
                assert_close(at(&right, i), at(&parent, i) * (1.0 - gate), 3e-7);
            }
        }
    }
    on_every_path!(check);
}

#[test]
fn levels_split_by_their_bits() {
    fn check<S: Simd>(simd: S) {
        let x = column::from_fn(ROWS, |i| if i % 53 == 52 { f64::NAN } else { (i % 53) as f64 });
        let parent = random(2, 0.1, 1.0);
        let (mut left, mut right) = (parent.clone(), parent.clone());
        gates::split_by_levels_on(
            simd,
            &x,
            1 << 51 | 0b101,
            true,
            &parent,
            [&mut left, &mut right],
        );
        for i in 0..ROWS {
            let gate = f64::from([0, 2, 51, 52].contains(&(i % 53)));
            assert_eq!(
                [at(&left, i), at(&right, i)],
                [gate, 1.0 - gate].map(|g| g * at(&parent, i))
            );
        }
    }
    on_every_path!(check);
}

#[test]
fn sums_match_double_precision() {
    fn check<S: Simd>(simd: S) {
        let columns: Vec<Column> = (0..8).map(|seed| random(seed, 0.0, 1.0)).collect();
        let residual = random(9, -0.5, 1.0);
        let naive = |a: &Column, b: &Column| (0..ROWS).map(|i| at(a, i) * at(b, i)).sum::<f64>();
        let chosen = [6, 0, 3, 2, 7, 5, 1];
        let leaf = |i: usize| chosen.get(i).map_or(&residual, |&c| &columns[c as usize]);
        let mut projection = [0.0; 7];
        sums::project_on(simd, &columns, &chosen, &residual, &mut projection);
        (0..7).for_each(|i| assert_close(projection[i], naive(leaf(i), &residual), 2e-6));
        for count in 1..=7 {
            let mut found = vec![0.0; triangle(count + 1)];
            moments::add_moments_on(simd, &columns, &chosen[..count], &residual, &mut found);
            let column = |i: usize| if i < count { leaf(i) } else { &residual };
            for (i, j) in (0..=count).flat_map(|i| (0..=i).map(move |j| (i, j))) {
                assert_close(found[triangle(i) + j], naive(column(i), column(j)), 2e-6);
            }
        }
        assert_close(sums::dot_on(simd, leaf(0), &residual), naive(leaf(0), &residual), 2e-6);

        let mut total = residual.clone();
        sums::difference_on(simd, &mut total, &residual, leaf(3));
        sums::add_scaled_on(simd, &mut total, (0..3).map(|k| (&**leaf(k), k as f64 - 0.5)));
        for i in 0..ROWS {
            let added: f64 = (0..3).map(|k| (k as f64 - 0.5) * at(leaf(k), i)).sum();
            assert_close(at(&total, i), at(&residual, i) - at(leaf(3), i) + added, 5e-7);
        }
    }
    on_every_path!(check);
}

#[test]
fn normal_likelihoods_hold_in_both_tails() {
    fn check<S: Simd>(simd: S) {
        let (fit, bound) = (random(1, -15.0, 15.0), random(2, -1.0, 1.0));
        let (direction, count) = (random(3, -1.0, 1.0), random(4, 0.0, 3.0));
        let (mut censored, mut exact, mut probability) =
            (bound.clone(), bound.clone(), fit.clone());
        normal::add_log_normal_cdf_on(simd, &mut censored, &fit, [&bound, &direction, &count], 2.0);
        normal::add_squared_error_on(simd, &mut exact, &fit, [&bound, &count], -0.5);
        normal::normal_cdf_on(simd, &mut probability);
        for i in 0..ROWS {
            let gap = at(&fit, i) - at(&bound, i);
            let log_cdf = cdf(2.0 * gap * at(&direction, i)).ln();
            assert_close(at(&censored, i), at(&bound, i) + at(&count, i) * log_cdf, 1e-6);
            assert_close(at(&exact, i), at(&bound, i) - 0.5 * at(&count, i) * gap * gap, 1e-6);
            assert_close(at(&probability, i), cdf(at(&fit, i)), 3e-7);
        }
    }
    on_every_path!(check);
}

#[test]
fn scans_score_every_variable() {
    fn check<S: Simd>(simd: S) {
        let cell = |i: usize, j: usize| ((i * 31 + j * 17 + i * j) % 255) as i32 - 127;
        let row = |r: usize| {
            PanelRow(std::array::from_fn(|k| cell(r % ROWS, r / ROWS * PANEL + k) as i8))
        };
        let panels: Vec<PanelRow> = (0..2 * ROWS).map(row).collect();
        let (a, b) = (random(1, -1e-3, 1e-3), random(2, -1e-5, 1e-5));
        let [mut odd, mut even, mut mirrored, mut weights] =
            std::array::from_fn(|_| column::zeros(2 * PANEL));
        let negated = column::from_fn(ROWS, |i| -at(&a, i));
        scan::scan_on(simd, &panels, ROWS, [&negated, &b], &mut mirrored, &mut even);
        scan::scan_on(simd, &panels, ROWS, [&a, &b], &mut odd, &mut even);
        let q = column::from_fn(2 * PANEL, |j| 1.0 / (j + 1) as f64);
        let factors = [[4.0 / 5.0, 1.0 / 5.0], [4.0 / 6.0, 2.0 / 6.0]].into_iter();
        let shift = scan::candidate_weights_on(simd, [&odd, &even, &q], factors, &mut weights);
        for j in 0..2 * PANEL {
            let power =
                |c: &Column, n| (0..ROWS).map(|i| at(c, i) * f64::from(cell(i, j).pow(n))).sum();
            assert_close(at(&odd, j), power(&a, 1), 0.03);
            assert_eq!(at(&odd, j), -at(&mirrored, j));
            assert_close(at(&even, j), power(&b, 2), 0.1);
            let shape = (4.0 * at(&q, j) + 1.0) / 5.0 * (4.0 * at(&q, j) + 2.0) / 6.0;
            let weight = 2.0 * at(&odd, j).cosh() * (at(&even, j) - f64::from(shift)).exp() * shape;
            assert_close(at(&weights, j) / weight, 1.0, 1e-5);
        }
    }
    on_every_path!(check);
}

#[test]
fn the_largest_scores_do_not_overflow() {
    fn check<S: Simd>(simd: S) {
        let row = PanelRow(std::array::from_fn(|k| if k % 2 == 0 { 127 } else { -127 }));
        let [mut odd, mut even] = std::array::from_fn(|_| column::zeros(PANEL));
        for rows in [1, 256, ROWS] {
            let ones = column::from_fn(rows, |_| 1.0);
            scan::scan_on(simd, &vec![row; rows], rows, [&ones, &ones], &mut odd, &mut even);
            for j in 0..PANEL {
                assert_close(at(&odd, j), 127.0 * rows as f64 * (-1f64).powi(j as i32), 0.01);
                assert_close(at(&even, j), 127.0 * 127.0 * rows as f64, 0.01);
            }
        }
    }
    on_every_path!(check);
}
