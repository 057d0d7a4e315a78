//! A soft branch and what it adds to a prediction, in one pass.

use pulp::{Arch, Simd};

use super::lanes::{Lanes, vectors, vectors_mut};
use crate::column::Block;

/// Adds `weight` times the share of `parent` that `split_by_cut` would send left to `total`, and
/// keeps both shares if there are `children`. No value of `x` may be missing.
#[pulp::with_simd(add_left_share = Arch::new())]
#[inline(always)]
pub fn add_left_share_on<'a, S: Simd>(
    simd: S,
    x: &'a [Block],
    cut_bandwidth_weight: [f32; 3],
    parent: &'a [Block],
    children: Option<[&'a mut [Block]; 2]>,
    total: &'a mut [Block],
) {
    let [cut, bandwidth, weight] = cut_bandwidth_weight;
    let steepness = std::f32::consts::LOG2_E / bandwidth.max(1e-30);
    let gate = Gate { cut, steepness, weight: Lanes::splat(simd, weight) };
    let rows = vectors::<S>(x).iter().zip(vectors::<S>(parent)).zip(vectors_mut::<S>(total));
    let Some([left, right]) = children else {
        for ((&x, &parent), total) in rows {
            gate.add(simd, x, parent, total);
        }
        return;
    };
    let children = vectors_mut::<S>(left).iter_mut().zip(vectors_mut::<S>(right));
    for (((&x, &parent), total), (left, right)) in rows.zip(children) {
        // Rounding against 1 makes a tiny share exactly zero, which keeps subnormals out.
        let share = (gate.add(simd, x, parent, total) + 1.0) - 1.0;
        (*left, *right) = (share.raw, (Lanes::new(simd, parent) - share).raw);
    }
}

struct Gate<S: Simd> {
    cut: f32,
    steepness: f32,
    weight: Lanes<S>,
}

impl<S: Simd> Gate<S> {
    #[inline(always)]
    fn add(&self, simd: S, x: S::f32s, parent: S::f32s, total: &mut S::f32s) -> Lanes<S> {
        let odds = ((Lanes::new(simd, x) - self.cut) * self.steepness).clamp(-30.0, 30.0).exp2();
        let share = Lanes::new(simd, parent) / (odds + 1.0);
        *total = share.mul_add(self.weight, Lanes::new(simd, *total)).raw;
        share
    }
}
