//! Dividing the share of each row that reaches a branch between its children.

use pulp::{Arch, Simd};

use super::lanes::{Lanes, vectors, vectors_mut};
use crate::column::{Block, values, values_mut};

/// Sends the share 1 / (1 + exp((x − cut) / bandwidth)) left. A bandwidth of zero is a hard
/// split. `missing_left` is `None` when no value is missing.
#[pulp::with_simd(split_by_cut = Arch::new())]
#[inline(always)]
pub fn split_by_cut_on<'a, S: Simd>(
    simd: S,
    x: &'a [Block],
    cut: f32,
    bandwidth: f32,
    missing_left: Option<bool>,
    parent: &'a [Block],
    children: [&'a mut [Block]; 2],
) {
    let steepness = std::f32::consts::LOG2_E / bandwidth.max(1e-30);
    let missing_gate = Lanes::splat(simd, f32::from(missing_left == Some(true)));
    let [left, right] = children;
    let inputs = vectors::<S>(x).iter().zip(vectors::<S>(parent));
    let outputs = vectors_mut::<S>(left).iter_mut().zip(vectors_mut::<S>(right));
    for ((&x, &parent), (left, right)) in inputs.zip(outputs) {
        let (x, parent) = (Lanes::new(simd, x), Lanes::new(simd, parent));
        let [against, towards] = ((x - cut) * steepness).clamp(-30.0, 30.0).exp2_ratio();
        let mut gate = towards / (towards + against);
        if missing_left.is_some() {
            gate = x.if_nan(missing_gate, gate);
        }
        // Rounding against the parent makes a tiny share exactly zero, which keeps subnormals out.
        let share = parent.mul_add(gate, parent) - parent;
        *left = share.raw;
        *right = (parent - share).raw;
    }
}

/// Sends a row left when the bit of its zero-based level is set in `levels`.
#[pulp::with_simd(split_by_levels = Arch::new())]
#[inline(always)]
pub fn split_by_levels_on<'a, S: Simd>(
    _simd: S,
    x: &'a [Block],
    levels: u64,
    missing_left: bool,
    parent: &'a [Block],
    children: [&'a mut [Block]; 2],
) {
    let [left, right] = children;
    let inputs = values(x).iter().zip(values(parent));
    let outputs = values_mut(left).iter_mut().zip(values_mut(right));
    for ((&x, &parent), (left, right)) in inputs.zip(outputs) {
        // Adding 2^23 leaves a small integer in the low bits; unlike a cast, it vectorises.
        let level = (x + 8_388_608.0).to_bits() & 63;
        let goes_left = if x.is_nan() { missing_left } else { levels >> level & 1 == 1 };
        *left = if goes_left { parent } else { 0.0 };
        *right = parent - *left;
    }
}
