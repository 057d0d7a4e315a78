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

/// Sets each variable's score to Σ_i weight_i x_i, or if `squared` to Σ_i weight_i x_i².
#[pulp::with_simd(scan = Arch::new())]
#[inline(always)]
pub fn scan_on<'a, S: Simd>(
    simd: S,
    panels: &'a [PanelRow],
    weights: &'a [f32],
    squared: bool,
    scores: &'a mut [Block],
) {
    if squared {
        scan_power::<S, true>(simd, panels, weights, scores);
    } else {
        scan_power::<S, false>(simd, panels, weights, scores);
    }
}

#[inline(always)]
fn scan_power<S: Simd, const SQUARED: bool>(
    simd: S,
    panels: &[PanelRow],
    weights: &[f32],
    scores: &mut [Block],
) {
    let scores = scores.chunks_exact_mut(PANEL / BLOCK);
    for (panel, scores) in panels.chunks_exact(weights.len()).zip(scores) {
        let mut sums = [Block::default(); PANEL / BLOCK];
        for (row, &weight) in panel.iter().zip(weights) {
            let mut widened = [Block::default(); PANEL / BLOCK];
            for (wide, &narrow) in values_mut(&mut widened).iter_mut().zip(&row.0) {
                *wide = f32::from(narrow);
            }
            let weight = Lanes::splat(simd, weight);
            for (sum, &x) in vectors_mut::<S>(&mut sums).iter_mut().zip(vectors::<S>(&widened)) {
                let x = Lanes::new(simd, x);
                let x = if SQUARED { x * x } else { x };
                *sum = x.mul_add(weight, Lanes::new(simd, *sum)).raw;
            }
        }
        scores.copy_from_slice(&sums);
    }
}

/// Sets each weight to (e^score + e^−score) e^(−curvature × spread − shift) times
/// Π_{0 < i < size} (ψq + i) / (ψ + i), and returns the shift, which prevents overflow.
#[pulp::with_simd(candidate_weights = Arch::new())]
#[inline(always)]
pub fn candidate_weights_on<'a, S: Simd>(
    simd: S,
    score_spread_q: [&'a [Block]; 3],
    curvature: f32,
    psi: f32,
    size: usize,
    weights: &'a mut [Block],
) -> f32 {
    let [score, spread, q] = score_spread_q;
    let terms = vectors::<S>(score).iter().zip(vectors::<S>(spread));
    let mut peak = Lanes::splat(simd, f32::MIN);
    for (&score, &spread) in terms.clone() {
        peak = peak.max(Lanes::new(simd, score).abs() - Lanes::new(simd, spread) * curvature);
    }
    let shift = peak.largest();
    for (weight, (&score, &spread)) in vectors_mut::<S>(weights).iter_mut().zip(terms) {
        let score = Lanes::new(simd, score);
        let base = Lanes::new(simd, spread) * -curvature - shift;
        *weight = ((base + score).exp_of_negative() + (base - score).exp_of_negative()).raw;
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
