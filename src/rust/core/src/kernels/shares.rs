//! A soft branch and what it adds to a prediction, in one pass.

use pulp::{Arch, Simd};

use super::lanes::{Lanes, vectors, vectors_mut};
use crate::column::Block;

/// The narrowest bandwidth at which the odds at any value near [0, 1] need no clamping.
pub const NARROWEST: f32 = 1.0 / 60.0;

/// Adds `weight` times the share of `parent` that `split_by_cut` would send left to `total`, and
/// keeps both shares if there are `children`. No value of `x` may be missing, and the
/// bandwidth is at least [`NARROWEST`].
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
    let steepness = std::f32::consts::LOG2_E / bandwidth;
    let gate = Gate {
        steepness: Lanes::splat(simd, steepness),
        at_zero: Lanes::splat(simd, -cut * steepness),
        weight: Lanes::splat(simd, weight),
    };
    let (x, parent, total) = (vectors::<S>(x), vectors::<S>(parent), vectors_mut::<S>(total));
    let mut children = children.map(|pair| pair.map(vectors_mut::<S>));
    let together = x.len() - x.len() % TOGETHER;
    for group in 0..together / TOGETHER {
        gate.add::<TOGETHER>(simd, group * TOGETHER, [x, parent], &mut children, total);
    }
    for first in together..x.len() {
        gate.add::<1>(simd, first, [x, parent], &mut children, total);
    }
}

/// A gate is a long chain of dependent steps, so several are interleaved.
const TOGETHER: usize = 4;

/// The odds of going right are 2 to the power of a straight line.
struct Gate<S: Simd> {
    steepness: Lanes<S>,
    at_zero: Lanes<S>,
    weight: Lanes<S>,
}

impl<S: Simd> Gate<S> {
    /// Does `N` vectors, from the `first`.
    #[inline(always)]
    fn add<const N: usize>(
        &self,
        simd: S,
        first: usize,
        [x, parent]: [&[S::f32s]; 2],
        children: &mut Option<[&mut [S::f32s]; 2]>,
        total: &mut [S::f32s],
    ) {
        let (x, parent, total) =
            (&x[first..][..N], &parent[first..][..N], &mut total[first..][..N]);
        let mut shares = [self.weight; N];
        for k in 0..N {
            let odds = Lanes::new(simd, x[k]).mul_add(self.steepness, self.at_zero).exp2();
            shares[k] = Lanes::new(simd, parent[k]) / (odds + 1.0);
        }
        for k in 0..N {
            total[k] = shares[k].mul_add(self.weight, Lanes::new(simd, total[k])).raw;
        }
        let Some([left, right]) = children else { return };
        let (left, right) = (&mut left[first..][..N], &mut right[first..][..N]);
        for k in 0..N {
            // Rounding against 1 makes a tiny share exactly zero, which keeps subnormals out.
            let share = (shares[k] + 1.0) - 1.0;
            (left[k], right[k]) = (share.raw, (Lanes::new(simd, parent[k]) - share).raw);
        }
    }
}
