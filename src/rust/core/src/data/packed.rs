//! Scaled variables in less than four bytes a row, for an X that R holds compactly.
//!
//! They expand to exactly the values that plain storage holds, so the draws do not depend on it.

use std::ops::Range;

use super::{Cells, Feature, Predictors};
use crate::column::{self, BLOCK, Block, Column, blocks_for};
use crate::error::{Result, filled};

pub struct Packed {
    rows: usize,
    form: Form,
}

enum Form {
    /// At most four values, such as genotypes and missing: two bits a row, the first row lowest.
    Quarters {
        table: [f32; 4],
        codes: Vec<u8>,
    },
    Bytes {
        table: Vec<f32>,
        codes: Vec<u8>,
    },
    /// Rows that are not listed take `rest`.
    Sparse {
        rest: f32,
        entries: Vec<(u32, f32)>,
    },
}

impl Packed {
    /// `scaled` is column `j` of `x`, which must be bytes or sparse.
    pub(super) fn new(x: Predictors, j: usize, scaled: &[f32]) -> Result<Self> {
        let form = match x.cells {
            Cells::Bytes { codes, .. } => Form::coded(&codes[j * x.rows..][..x.rows], scaled)?,
            _ => Form::sparse(x, j, scaled)?,
        };
        Ok(Self { rows: x.rows, form })
    }

    /// Fills `out` with the rows from `first`, which starts a block.
    fn expand(&self, first: usize, out: &mut [Block]) {
        let out = column::values_mut(out);
        match &self.form {
            Form::Quarters { table, codes } => {
                let pairs: [[f32; 2]; 16] = std::array::from_fn(|k| [table[k % 4], table[k / 4]]);
                for (out, &code) in out.chunks_exact_mut(4).zip(&codes[first / 4..]) {
                    out[..2].copy_from_slice(&pairs[usize::from(code % 16)]);
                    out[2..].copy_from_slice(&pairs[usize::from(code / 16)]);
                }
            }
            Form::Bytes { table, codes } => {
                out.iter_mut()
                    .zip(&codes[first..])
                    .for_each(|(out, &code)| *out = table[usize::from(code)]);
            }
            Form::Sparse { rest, entries } => {
                out.fill(*rest);
                let start = entries.partition_point(|&(row, _)| (row as usize) < first);
                for &(row, value) in &entries[start..] {
                    let Some(out) = out.get_mut(row as usize - first) else { break };
                    *out = value;
                }
            }
        }
        out.iter_mut().skip(self.rows - first).for_each(|padding| *padding = 0.0);
    }
}

impl Form {
    fn coded(bytes: &[u8], scaled: &[f32]) -> Result<Self> {
        let (mut table, mut code_of) = (Vec::new(), [None; 256]);
        let mut codes = filled(0, bytes.len())?;
        for ((code, &byte), &value) in codes.iter_mut().zip(bytes).zip(scaled) {
            *code = *code_of[usize::from(byte)].get_or_insert_with(|| {
                table.push(value);
                (table.len() - 1) as u8
            });
        }
        if table.len() > 4 {
            return Ok(Self::Bytes { table, codes });
        }
        let mut quarters = filled(0, codes.len().div_ceil(4))?;
        for (quarter, four) in quarters.iter_mut().zip(codes.chunks(4)) {
            *quarter = four.iter().rev().fold(0, |byte, code| 4 * byte + code);
        }
        let table = std::array::from_fn(|k| table.get(k).copied().unwrap_or_default());
        Ok(Self::Quarters { table, codes: quarters })
    }

    fn sparse(x: Predictors, j: usize, scaled: &[f32]) -> Result<Self> {
        let zero = x.column(j).iter().position(|&value| value == 0.0);
        let mut entries = filled((0, 0.0), x.entries(j).count())?;
        for (entry, (row, _)) in entries.iter_mut().zip(x.entries(j)) {
            *entry = (row as u32, scaled[row]);
        }
        Ok(Self::Sparse { rest: zero.map_or(0.0, |row| scaled[row]), entries })
    }
}

/// A variable that is ready to use, or that must be expanded first.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Ready(Feature<'a>),
    /// With whether a value is missing.
    Packed(&'a Packed, bool),
}

impl<'a> Source<'a> {
    /// `scratch` may start empty, and takes the size that it needs.
    #[inline]
    pub fn expand(self, scratch: &'a mut Column) -> Feature<'a> {
        match self {
            Self::Ready(feature) => feature,
            Self::Packed(packed, _) => self.expand_part(0..blocks_for(packed.rows), scratch),
        }
    }

    #[inline]
    pub fn expand_part(self, blocks: Range<usize>, scratch: &'a mut Column) -> Feature<'a> {
        match self {
            Self::Ready(feature) => Feature { values: &feature.values[blocks], ..feature },
            Self::Packed(packed, has_missing) => {
                if scratch.len() < blocks.len() {
                    *scratch = column::zeros(blocks.len() * BLOCK);
                }
                let values = &mut scratch[..blocks.len()];
                packed.expand(blocks.start * BLOCK, values);
                Feature { values, has_missing }
            }
        }
    }
}
