//! Inner products and linear combinations of columns.

use std::ops::Range;

use pulp::{Arch, Simd};

use super::lanes::{Lanes, vectors, vectors_mut};
use crate::column::{Block, Column};

/// Blocks summed in single precision before the total goes on in double precision. A tile of
/// every leaf also fits the first-level cache.
pub const TILE: usize = 64;

#[inline(always)]
pub(super) fn tiles(len: usize) -> impl Iterator<Item = Range<usize>> {
    (0..len.div_ceil(TILE)).map(move |tile| tile * TILE..len.min((tile + 1) * TILE))
}

/// Adds the inner products of `shared` with `N` columns to `totals`.
#[inline(always)]
fn add_dots<S: Simd, const N: usize>(
    simd: S,
    shared: &[Block],
    columns: &[Column],
    chosen: &[u32],
    tile: &Range<usize>,
    totals: &mut [f64],
) {
    let shared = vectors::<S>(&shared[tile.clone()]);
    let mut others = [shared; N];
    for k in 0..N {
        others[k] = &vectors::<S>(&columns[chosen[k] as usize][tile.clone()])[..shared.len()];
    }
    let mut sums = [Lanes::splat(simd, 0.0); N];
    for i in 0..shared.len() {
        for k in 0..N {
            sums[k] = Lanes::new(simd, shared[i]).mul_add(Lanes::new(simd, others[k][i]), sums[k]);
        }
    }
    for k in 0..N {
        totals[k] += sums[k].sum();
    }
}

/// Adds the inner products of the `chosen` columns with `shared` to `totals`.
#[pulp::with_simd(project = Arch::new())]
#[inline(always)]
pub fn project_on<'a, S: Simd>(
    simd: S,
    columns: &'a [Column],
    chosen: &'a [u32],
    shared: &'a [Block],
    totals: &'a mut [f64],
) {
    for tile in tiles(shared.len()) {
        for (chosen, totals) in chosen.chunks(4).zip(totals.chunks_mut(4)) {
            match chosen.len() {
                1 => add_dots::<S, 1>(simd, shared, columns, chosen, &tile, totals),
                2 => add_dots::<S, 2>(simd, shared, columns, chosen, &tile, totals),
                3 => add_dots::<S, 3>(simd, shared, columns, chosen, &tile, totals),
                _ => add_dots::<S, 4>(simd, shared, columns, chosen, &tile, totals),
            }
        }
    }
}

#[pulp::with_simd(dot = Arch::new())]
#[inline(always)]
pub fn dot_on<'a, S: Simd>(simd: S, a: &'a [Block], b: &'a [Block]) -> f64 {
    let mut total = 0.0;
    for tile in tiles(a.len()) {
        let mut sum = Lanes::splat(simd, 0.0);
        for (&a, &b) in vectors::<S>(&a[tile.clone()]).iter().zip(vectors::<S>(&b[tile])) {
            sum = Lanes::new(simd, a).mul_add(Lanes::new(simd, b), sum);
        }
        total += sum.sum();
    }
    total
}

#[pulp::with_simd(total = Arch::new())]
#[inline(always)]
pub fn total_on<S: Simd>(simd: S, column: &[Block]) -> f64 {
    let mut total = 0.0;
    for tile in column.chunks(TILE) {
        let mut sum = Lanes::splat(simd, 0.0);
        for &values in vectors::<S>(tile) {
            sum = sum + Lanes::new(simd, values);
        }
        total += sum.sum();
    }
    total
}

/// Adds each column, times its coefficient, to `total`.
#[pulp::with_simd(add_scaled = Arch::new())]
#[inline(always)]
pub fn add_scaled_on<'a, S: Simd, I: Iterator<Item = (&'a [Block], f64)>>(
    simd: S,
    total: &'a mut [Block],
    terms: I,
) {
    let mut terms = terms;
    // Two terms a pass halve the traffic on `total`.
    while let Some((first, a)) = terms.next() {
        let (second, b) = terms.next().unwrap_or((first, 0.0));
        let (a, b) = (Lanes::splat(simd, a as f32), Lanes::splat(simd, b as f32));
        let pairs = vectors::<S>(first).iter().zip(vectors::<S>(second));
        for (total, (&first, &second)) in vectors_mut::<S>(total).iter_mut().zip(pairs) {
            let partial = a.mul_add(Lanes::new(simd, first), Lanes::new(simd, *total));
            *total = b.mul_add(Lanes::new(simd, second), partial).raw;
        }
    }
}

/// Sets `out` to `a − b`.
#[pulp::with_simd(difference = Arch::new())]
#[inline(always)]
pub fn difference_on<'a, S: Simd>(simd: S, out: &'a mut [Block], a: &'a [Block], b: &'a [Block]) {
    let pairs = vectors::<S>(a).iter().zip(vectors::<S>(b));
    for (out, (&a, &b)) in vectors_mut::<S>(out).iter_mut().zip(pairs) {
        *out = simd.sub_f32s(a, b);
    }
}
