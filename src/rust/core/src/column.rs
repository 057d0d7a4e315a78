//! Single-precision vectors, aligned and zero-padded so that kernels need no remainder loop.

use bytemuck::{Pod, Zeroable};

pub const BLOCK: usize = 16;

/// One cache line, which is a whole number of vectors on every processor.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block([f32; BLOCK]);

pub type Column = Box<[Block]>;

pub fn blocks_for(len: usize) -> usize {
    len.div_ceil(BLOCK)
}

pub fn zeros(len: usize) -> Column {
    vec![Block::default(); blocks_for(len)].into()
}

pub fn from_fn(len: usize, mut value: impl FnMut(usize) -> f64) -> Column {
    let mut column = zeros(len);
    for (i, slot) in values_mut(&mut column)[..len].iter_mut().enumerate() {
        *slot = value(i) as f32;
    }
    column
}

#[inline]
pub fn chosen<'a>(columns: &'a [Column], indices: &'a [u32]) -> impl Iterator<Item = &'a [Block]> {
    indices.iter().map(|&index| &*columns[index as usize])
}

/// The elements, padding included.
pub fn values(column: &[Block]) -> &[f32] {
    bytemuck::cast_slice(column)
}

pub fn values_mut(column: &mut [Block]) -> &mut [f32] {
    bytemuck::cast_slice_mut(column)
}
