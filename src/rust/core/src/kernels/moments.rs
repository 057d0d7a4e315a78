//! All the inner products among a few columns, with every running sum in a register.

use pulp::{Arch, Simd};

use super::lanes::{Lanes, vectors};
use super::sums::tiles;
use crate::column::{Block, Column};

/// Larger triangles are cut into squares of this side.
const SIDE: usize = 4;

/// The length of a packed lower triangle, and so where a further row would start.
#[inline(always)]
pub fn triangle(rows: usize) -> usize {
    rows * (rows + 1) / 2
}

/// Adds the inner products among the `chosen` columns and then `residual` to `moments`, a lower
/// triangle packed by rows.
#[pulp::with_simd(add_moments = Arch::new())]
#[inline(always)]
pub fn add_moments_on<'a, S: Simd>(
    simd: S,
    columns: &'a [Column],
    chosen: &'a [u32],
    residual: &'a [Block],
    moments: &'a mut [f64],
) {
    let count = chosen.len() + 1;
    for tile in tiles(residual.len()) {
        let column = |k: usize| {
            vectors::<S>(&chosen.get(k).map_or(residual, |&c| &columns[c as usize])[tile.clone()])
        };
        match count {
            2 => add_patch::<S, 2, true>(simd, column, [0, 0], count, moments),
            3 => add_patch::<S, 3, true>(simd, column, [0, 0], count, moments),
            4 => add_patch::<S, 4, true>(simd, column, [0, 0], count, moments),
            5 => add_patch::<S, 5, true>(simd, column, [0, 0], count, moments),
            6 => add_patch::<S, 6, true>(simd, column, [0, 0], count, moments),
            _ => {
                for i in (0..count).step_by(SIDE) {
                    for j in (0..i).step_by(SIDE) {
                        add_patch::<S, SIDE, false>(simd, column, [i, j], count, moments);
                    }
                    add_patch::<S, SIDE, true>(simd, column, [i, i], count, moments);
                }
            }
        }
    }
}

/// Adds the square of side `N` at `top` and `left`, as far as it lies in a triangle of `count` rows.
#[inline(always)]
fn add_patch<'a, S: Simd, const N: usize, const IS_DIAGONAL: bool>(
    simd: S,
    column: impl Fn(usize) -> &'a [S::f32s],
    [top, left]: [usize; 2],
    count: usize,
    moments: &mut [f64],
) {
    let first = column(top);
    let (mut down, mut across) = ([first; N], [first; N]);
    for k in 0..N {
        down[k] = &column(top + k)[..first.len()];
        across[k] = if IS_DIAGONAL { down[k] } else { &column(left + k)[..first.len()] };
    }
    let mut sums = [[Lanes::splat(simd, 0.0); N]; N];
    for row in 0..first.len() {
        for i in 0..N {
            for j in 0..N {
                if j <= i || !IS_DIAGONAL {
                    let (a, b) = (Lanes::new(simd, down[i][row]), Lanes::new(simd, across[j][row]));
                    sums[i][j] = a.mul_add(b, sums[i][j]);
                }
            }
        }
    }
    for i in 0..N {
        for j in 0..N {
            if (j <= i || !IS_DIAGONAL) && top + i < count {
                moments[triangle(top + i) + left + j] += sums[i][j].sum();
            }
        }
    }
}
