//! The normal distribution function Φ, to single precision far into both tails.

use pulp::{Arch, Simd};

use super::lanes::{Lanes, vectors, vectors_mut};
use super::sums::tiles;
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
const DENSITY_AT_ZERO: f32 = 0.398_942_3;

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

/// Σ count × log Φ(z).
#[pulp::with_simd(log_normal_cdf_sum = Arch::new())]
#[inline(always)]
pub fn log_normal_cdf_sum_on<'a, S: Simd>(simd: S, z: &'a [Block], count: &'a [Block]) -> f64 {
    let zero = Lanes::splat(simd, 0.0);
    let mut total = 0.0;
    for tile in tiles(z.len()) {
        let mut sum = zero;
        for (&z, &count) in vectors::<S>(&z[tile.clone()]).iter().zip(vectors::<S>(&count[tile])) {
            let z = Lanes::new(simd, z);
            let tail = Tail::at(z);
            let factor = z.if_negative(tail.ratio, tail.complement());
            let term = factor.ln() + z.if_negative(tail.log_kernel, zero);
            sum = term.mul_add(Lanes::new(simd, count), sum);
        }
        total += sum.sum();
    }
    total
}

/// Replaces z by the derivative of log Φ at z.
#[pulp::with_simd(log_normal_cdf_gradient = Arch::new())]
#[inline(always)]
pub fn log_normal_cdf_gradient_on<'a, S: Simd>(simd: S, z: &'a mut [Block]) {
    for slot in vectors_mut::<S>(z) {
        let z = Lanes::new(simd, *slot);
        let tail = Tail::at(z);
        let density = z.if_negative(z.constant(1.0), tail.kernel) * DENSITY_AT_ZERO;
        *slot = (density / z.if_negative(tail.ratio, tail.complement())).raw;
    }
}

/// Replaces z by Φ(z).
#[pulp::with_simd(normal_cdf = Arch::new())]
#[inline(always)]
pub fn normal_cdf_on<'a, S: Simd>(simd: S, z: &'a mut [Block]) {
    for slot in vectors_mut::<S>(z) {
        let z = Lanes::new(simd, *slot);
        let tail = Tail::at(z);
        *slot = z.if_negative(tail.ratio * tail.kernel, tail.complement()).raw;
    }
}
