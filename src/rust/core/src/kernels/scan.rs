//! Scoring every variable at once, for informed proposals.

use pulp::{Arch, Simd};

use super::lanes::{Lanes, vectors, vectors_mut};
use crate::column::{BLOCK, Block, values_mut};

/// Variables scored together.
pub const PANEL: usize = 64;

/// One row of one panel of the 8-bit copy of X.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct PanelRow(pub [i8; PANEL]);

/// Given a_i and b_i for each row, sets each variable's `odd` to Σ_i a_i x_i and its `even` to
/// Σ_i b_i x_i².
#[pulp::with_simd(scan = Arch::new())]
#[inline(always)]
pub fn scan_on<'a, S: Simd>(
    simd: S,
    panels: &'a [PanelRow],
    coefficients: [&'a [f32]; 2],
    odd: &'a mut [Block],
    even: &'a mut [Block],
) {
    const WIDTH: usize = PANEL / BLOCK;
    let [linear, quadratic] = coefficients;
    let outputs = odd.chunks_exact_mut(WIDTH).zip(even.chunks_exact_mut(WIDTH));
    for (panel, (odd, even)) in panels.chunks_exact(linear.len()).zip(outputs) {
        let [mut odd_sums, mut even_sums] = [[Block::default(); WIDTH]; 2];
        for (row, (&a, &b)) in panel.iter().zip(linear.iter().zip(quadratic)) {
            let mut widened = [Block::default(); WIDTH];
            for (wide, &narrow) in values_mut(&mut widened).iter_mut().zip(&row.0) {
                *wide = f32::from(narrow);
            }
            let (a, b) = (Lanes::splat(simd, a), Lanes::splat(simd, b));
            let sums =
                vectors_mut::<S>(&mut odd_sums).iter_mut().zip(vectors_mut::<S>(&mut even_sums));
            for ((odd, even), &x) in sums.zip(vectors::<S>(&widened)) {
                let x = Lanes::new(simd, x);
                *odd = x.mul_add(a, Lanes::new(simd, *odd)).raw;
                *even = (x * x).mul_add(b, Lanes::new(simd, *even)).raw;
            }
        }
        odd.copy_from_slice(&odd_sums);
        even.copy_from_slice(&even_sums);
    }
}

/// Sets each weight to e^(even − shift) (e^odd + e^−odd) Π_{0 < i < size} (ψq + i) / (ψ + i), and
/// returns the shift, which prevents overflow. Variables whose q is zero do not count for it.
#[pulp::with_simd(candidate_weights = Arch::new())]
#[inline(always)]
pub fn candidate_weights_on<'a, S: Simd>(
    simd: S,
    odd_even_q: [&'a [Block]; 3],
    psi: f32,
    size: usize,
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
    for i in 1..size {
        let slope = Lanes::splat(simd, psi / (psi + i as f32));
        let intercept = Lanes::splat(simd, i as f32 / (psi + i as f32));
        for (weight, &q) in vectors_mut::<S>(weights).iter_mut().zip(vectors::<S>(q)) {
            let product = Lanes::new(simd, *weight) * Lanes::new(simd, q).mul_add(slope, intercept);
            *weight = product.max(product.constant(1e-30)).raw;
        }
    }
    shift
}
