//! The chance that a class's link is the largest once each has independent normal noise.

use std::f32::consts::{LOG2_E, TAU};

use pulp::{Arch, Simd};

use super::lanes::{Lanes, vectors, vectors_mut};
use super::normal::log_normal_cdf;
use crate::column::{Block, Column};

/// The integrands are log-concave and no wider than a normal, so the trapezoid rule needs no more.
const STEP: f32 = 0.55;
const STEPS_EACH_WAY: i16 = 9;
/// A rival starts to push the winning value up once it is within about this much of it.
const REACH: f32 = 0.8;

/// Writes log ∫ φ(t − link_k) Π_{j ≠ k} Φ(t − link_j) dt for each class k.
///
/// The grid follows the class whose link is `own`, so its result is good however small it is. With
/// the largest link as `own`, all the chances are good to about 1e-5.
#[pulp::with_simd(log_class_chances = Arch::new())]
#[inline(always)]
pub fn log_class_chances_on<'a, S: Simd>(
    simd: S,
    out: &'a mut [Column],
    links: &'a [Column],
    own: &'a [Block],
) {
    let zero = Lanes::splat(simd, 0.0);
    let [mut gaps, mut rest, mut sums] = [(); 3].map(|()| vec![zero; links.len()]);
    for (i, &own) in vectors::<S>(own).iter().enumerate() {
        for (gap, link) in gaps.iter_mut().zip(links) {
            *gap = Lanes::new(simd, vectors::<S>(link)[i]) - Lanes::new(simd, own);
        }
        let centre = likeliest_winning_value(zero, &gaps);
        // Terms are summed relative to the own class's at the centre, which keeps them in range.
        let mut reference = centre * centre * -0.5 - log_normal_cdf(centre);
        for &gap in &gaps {
            reference = reference + log_normal_cdf(centre - gap);
        }
        sums.fill(zero);
        for step in -STEPS_EACH_WAY..=STEPS_EACH_WAY {
            let t = centre + f32::from(step) * STEP;
            let mut all_below = zero - reference;
            for (rest, &gap) in rest.iter_mut().zip(&gaps) {
                let below = log_normal_cdf(t - gap);
                all_below = all_below + below;
                *rest = (t - gap) * (t - gap) * -0.5 - below;
            }
            for (sum, &rest) in sums.iter_mut().zip(&rest) {
                *sum = *sum + ((all_below + rest) * LOG2_E).clamp(-100.0, 100.0).exp2();
            }
        }
        for (out, &sum) in out.iter_mut().zip(&sums) {
            vectors_mut::<S>(out)[i] = (sum.ln() + reference + (STEP / TAU.sqrt()).ln()).raw;
        }
    }
}

/// Roughly the mode of the integrand, taking −log Φ as a half parabola.
#[inline(always)]
fn likeliest_winning_value<S: Simd>(zero: Lanes<S>, gaps: &[Lanes<S>]) -> Lanes<S> {
    let mut value = zero;
    for _ in 0..4 {
        let (mut sum, mut count) = (zero, zero + 1.0);
        for &gap in gaps {
            let margin = value - gap - REACH;
            sum = sum + margin.if_negative(gap + REACH, zero);
            count = count + margin.if_negative(zero + 1.0, zero);
        }
        value = sum / count;
    }
    value
}
