//! Products of small matrices. Without its `std` feature, faer does these in scalar code.

use pulp::{Arch, Simd};

use super::lanes::{Lanes, vectors, vectors_mut};
use crate::column::Block;

/// Vectors, and columns, of the part of the product that is kept in registers.
const HEIGHT: usize = 3;
const WIDTH: usize = 4;

/// Sets `out` to `a` times `b`. The columns of `a` and `out` have `blocks` each, a multiple of
/// three; `b` is stored row by row.
#[pulp::with_simd(multiply = Arch::new())]
#[inline(always)]
pub fn multiply_on<'a, S: Simd>(
    simd: S,
    blocks: usize,
    a: &'a [Block],
    b: &'a [f32],
    out: &'a mut [Block],
) {
    let (height, width) = (vectors::<S>(&out[..blocks]).len(), out.len() / blocks);
    let (a, out) = (vectors::<S>(a), vectors_mut::<S>(out));
    let wide = width - width % WIDTH;
    for top in (0..height).step_by(HEIGHT) {
        for left in (0..wide).step_by(WIDTH) {
            fill_part::<S, WIDTH>(simd, [height, width], [top, left], a, b, out);
        }
        for left in wide..width {
            fill_part::<S, 1>(simd, [height, width], [top, left], a, b, out);
        }
    }
}

#[inline(always)]
fn fill_part<S: Simd, const N: usize>(
    simd: S,
    [height, width]: [usize; 2],
    [top, left]: [usize; 2],
    a: &[S::f32s],
    b: &[f32],
    out: &mut [S::f32s],
) {
    let mut sums = [[Lanes::splat(simd, 0.0); HEIGHT]; N];
    for (a, b) in a.chunks_exact(height).zip(b.chunks_exact(width)) {
        let (a, b) = (&a[top..][..HEIGHT], &b[left..][..N]);
        for k in 0..N {
            for i in 0..HEIGHT {
                sums[k][i] = Lanes::new(simd, a[i]).mul_add(Lanes::splat(simd, b[k]), sums[k][i]);
            }
        }
    }
    for k in 0..N {
        for i in 0..HEIGHT {
            out[(left + k) * height + top + i] = sums[k][i].raw;
        }
    }
}
