//! Scoring every variable at once, for informed proposals.

use pulp::{Arch, Simd};

use super::lanes::{Lanes, ROUNDER, vectors, vectors_mut};
use crate::column::{self, BLOCK, Block, values_mut};

/// Variables scored together.
pub const PANEL: usize = 64;
/// Rows summed in 16 bits before the total goes on in floating point.
const TILE: usize = 256;

/// One row of one panel of the 8-bit copy of X.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct PanelRow(pub [i8; PANEL]);

/// One tile's coefficients as integers, scaled so that no sum of products overflows.
struct FixedPoint {
    values: [i16; TILE],
    unit: f32,
    /// What the products lose on average by rounding down.
    shortfall: f32,
}

impl FixedPoint {
    #[inline(always)]
    fn new<S: Simd>(simd: S, coefficients: &[Block]) -> Self {
        let [mut total, mut largest, mut skew] = [Lanes::splat(simd, 0.0); 3];
        for &a in vectors::<S>(coefficients) {
            let a = Lanes::new(simd, a);
            (total, largest) = (total + a.abs(), largest.max(a.abs()));
            skew = a.mul_add(a.abs(), skew);
        }
        let size = (total.sum() as f32).max(2.0 * largest.largest()).max(1e-30);
        // With a standard sign, negated coefficients give exactly the negated sums. A mirrored
        // block must face the mirrored proposal.
        let scale = (64_000.0 / size).copysign(skew.sum() as f32);
        let mut values = [0; TILE];
        for (value, a) in values.iter_mut().zip(column::values(coefficients)) {
            *value = (a * scale + ROUNDER).to_bits() as i16;
        }
        let nonzero: u16 = values.iter().map(|&value| u16::from(value != 0)).sum();
        Self { values, unit: 1.0 / scale, shortfall: 0.5 * f32::from(nonzero) }
    }

    /// Adds `sums` of high products to `totals`; `worth` undoes their shift.
    #[inline(always)]
    fn add_to(&self, totals: &mut [Block], sums: &[i16], worth: f32) {
        for (total, &sum) in values_mut(totals).iter_mut().zip(sums) {
            *total += (f32::from(sum) + self.shortfall) * (self.unit * worth);
        }
    }
}

#[inline(always)]
fn high_product(a: i16, b: i16) -> i16 {
    ((i32::from(a) * i32::from(b)) >> 16) as i16
}

/// Given a_i and b_i for each of `rows`, sets each variable's `odd` to Σ_i a_i x_i and its `even`
/// to Σ_i b_i x_i². They only steer proposals, so 16 bits are enough, and faster than 32.
#[pulp::with_simd(scan = Arch::new())]
#[inline(always)]
pub fn scan_on<'a, S: Simd>(
    simd: S,
    panels: &'a [PanelRow],
    rows: usize,
    coefficients: [&'a [Block]; 2],
    odd: &'a mut [Block],
    even: &'a mut [Block],
) {
    odd.fill(Block::default());
    even.fill(Block::default());
    let tiles = coefficients[0].chunks(TILE / BLOCK).zip(coefficients[1].chunks(TILE / BLOCK));
    for (tile, (linear, quadratic)) in tiles.enumerate() {
        let (linear, quadratic) = (FixedPoint::new(simd, linear), FixedPoint::new(simd, quadratic));
        let outputs = odd.chunks_exact_mut(PANEL / BLOCK).zip(even.chunks_exact_mut(PANEL / BLOCK));
        for (panel, (odd, even)) in panels.chunks_exact(rows).zip(outputs) {
            let [mut odd_sums, mut even_sums] = [[0i16; PANEL]; 2];
            let terms = linear.values.iter().zip(&quadratic.values);
            for (row, (&a, &b)) in panel[tile * TILE..].iter().zip(terms) {
                for k in 0..PANEL {
                    let x = i16::from(row.0[k]);
                    odd_sums[k] = odd_sums[k].wrapping_add(high_product(a, x << 8));
                    even_sums[k] = even_sums[k].wrapping_add(high_product(b, x * x));
                }
            }
            linear.add_to(odd, &odd_sums, 256.0);
            quadratic.add_to(even, &even_sums, 65_536.0);
        }
    }
}

/// Sets each weight to e^(even − shift) (e^odd + e^−odd) times a × q + b for each of `factors`,
/// and returns the shift, which prevents overflow. Variables whose q is zero do not count for it.
#[pulp::with_simd(candidate_weights = Arch::new())]
#[inline(always)]
pub fn candidate_weights_on<'a, S: Simd, I: Iterator<Item = [f32; 2]>>(
    simd: S,
    odd_even_q: [&'a [Block]; 3],
    factors: I,
    weights: &'a mut [Block],
) -> f32 {
    let [odd, even, q] = odd_even_q;
    let terms = vectors::<S>(odd).iter().zip(vectors::<S>(even));
    let mut peak = Lanes::splat(simd, f32::MIN);
    for ((&odd, &even), &q) in terms.clone().zip(vectors::<S>(q)) {
        let best = Lanes::new(simd, odd).abs() + Lanes::new(simd, even);
        peak = peak.max((Lanes::new(simd, q) * -1.0).if_negative(best, best.constant(f32::MIN)));
    }
    let shift = peak.largest();
    for (weight, (&odd, &even)) in vectors_mut::<S>(weights).iter_mut().zip(terms) {
        let (odd, base) = (Lanes::new(simd, odd), Lanes::new(simd, even) - shift);
        *weight = ((base + odd).exp_of_negative() + (base - odd).exp_of_negative()).raw;
    }
    for [slope, intercept] in factors {
        let (slope, intercept) = (Lanes::splat(simd, slope), Lanes::splat(simd, intercept));
        for (weight, &q) in vectors_mut::<S>(weights).iter_mut().zip(vectors::<S>(q)) {
            let product = Lanes::new(simd, *weight) * Lanes::new(simd, q).mul_add(slope, intercept);
            *weight = product.max(product.constant(1e-30)).raw;
        }
    }
    shift
}
