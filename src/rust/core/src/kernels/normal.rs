//! Normal likelihoods. Φ is good to single precision far into both tails.

use pulp::{Arch, Simd};

use super::lanes::{Lanes, vectors, vectors_mut};
use crate::column::Block;

/// Minimax fit of Φ(−a) exp(a² / 2) / t in t = 1 / (1 + 0.3a), with relative error below 2e-7.
const TAIL: [f32; 10] = [
    0.119_682_69,
    0.119_680_03,
    0.109_011_605,
    0.085_919_715,
    0.068_387_44,
    -0.015_537_163,
    0.099_586_15,
    -0.147_242_72,
    0.072_940_15,
    -0.012_427_858,
];

/// Φ(−|z|), kept as two factors because their product underflows.
struct Tail<S: Simd> {
    log_kernel: Lanes<S>,
    kernel: Lanes<S>,
    ratio: Lanes<S>,
}

impl<S: Simd> Tail<S> {
    #[inline(always)]
    fn at(z: Lanes<S>) -> Self {
        let t = z.constant(1.0) / z.abs().mul_add(z.constant(0.3), z.constant(1.0));
        let log_kernel = z * z * -0.5;
        Self { log_kernel, kernel: log_kernel.exp_of_negative(), ratio: t * t.polynomial(TAIL) }
    }

    #[inline(always)]
    fn complement(&self) -> Lanes<S> {
        self.ratio.constant(1.0) - self.ratio * self.kernel
    }
}

#[inline(always)]
pub fn log_normal_cdf<S: Simd>(z: Lanes<S>) -> Lanes<S> {
    let tail = Tail::at(z);
    let factor = z.if_negative(tail.ratio, tail.complement());
    factor.ln() + z.if_negative(tail.log_kernel, z.constant(0.0))
}

/// Adds count × log Φ((fit − bound) × direction × scale) to each element of `out`.
#[pulp::with_simd(add_log_normal_cdf = Arch::new())]
#[inline(always)]
pub fn add_log_normal_cdf_on<'a, S: Simd>(
    simd: S,
    out: &'a mut [Block],
    fit: &'a [Block],
    bound_direction_count: [&'a [Block]; 3],
    scale: f32,
) {
    let [bound, direction, count] = bound_direction_count;
    let margins = vectors::<S>(fit).iter().zip(vectors::<S>(bound)).zip(vectors::<S>(direction));
    let outputs = vectors_mut::<S>(out).iter_mut().zip(vectors::<S>(count));
    for (((&fit, &bound), &direction), (out, &count)) in margins.zip(outputs) {
        let gap = Lanes::new(simd, fit) - Lanes::new(simd, bound);
        let term = log_normal_cdf(gap * Lanes::new(simd, direction) * scale);
        *out = term.mul_add(Lanes::new(simd, count), Lanes::new(simd, *out)).raw;
    }
}

/// Adds seen × scale × (fit − target)² to each element of `out`.
#[pulp::with_simd(add_squared_error = Arch::new())]
#[inline(always)]
pub fn add_squared_error_on<'a, S: Simd>(
    simd: S,
    out: &'a mut [Block],
    fit: &'a [Block],
    target_seen: [&'a [Block]; 2],
    scale: f32,
) {
    let [target, seen] = target_seen;
    let pairs = vectors::<S>(fit).iter().zip(vectors::<S>(target));
    let outputs = vectors_mut::<S>(out).iter_mut().zip(vectors::<S>(seen));
    for ((&fit, &target), (out, &seen)) in pairs.zip(outputs) {
        let error = Lanes::new(simd, fit) - Lanes::new(simd, target);
        *out = (error * error).mul_add(Lanes::new(simd, seen) * scale, Lanes::new(simd, *out)).raw;
    }
}

/// Replaces a by log(e^a + e^b).
#[pulp::with_simd(log_add_exp = Arch::new())]
#[inline(always)]
pub fn log_add_exp_on<'a, S: Simd>(simd: S, a: &'a mut [Block], b: &'a [Block]) {
    for (slot, &b) in vectors_mut::<S>(a).iter_mut().zip(vectors::<S>(b)) {
        let (a, b) = (Lanes::new(simd, *slot), Lanes::new(simd, b));
        *slot = (a.max(b) + (((a - b).abs() * -1.0).exp_of_negative() + 1.0).ln()).raw;
    }
}

/// Replaces z by Φ(z).
#[pulp::with_simd(normal_cdf = Arch::new())]
#[inline(always)]
pub fn normal_cdf_on<S: Simd>(simd: S, z: &mut [Block]) {
    for slot in vectors_mut::<S>(z) {
        let z = Lanes::new(simd, *slot);
        let tail = Tail::at(z);
        *slot = z.if_negative(tail.ratio * tail.kernel, tail.complement()).raw;
    }
}
