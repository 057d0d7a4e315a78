//! Making and reading the compact forms of X.

use extendr_api::prelude::*;
use ogbart_core::data::to_byte;
use ogbart_core::error::ensure_memory;

use crate::boundary::guarded;
use crate::fields::{Fields, invalid, new_numbers};

/// `codes` and `low` for a matrix of small whole numbers, and `NULL` for any other.
#[extendr]
fn rust_bytes(arguments: Robj) -> Robj {
    guarded(|| {
        let arguments = Fields::new(&arguments)?;
        let x = arguments.predictors("x")?;
        let Some(low) = x.byte_origin() else { return Ok(().into()) };
        ensure_memory(x.rows * x.columns)?;
        let mut codes: Robj = Raw::new(x.rows * x.columns).into();
        let bytes = codes.as_raw_slice_mut().ok_or_else(|| invalid("result"))?;
        for (j, bytes) in bytes.chunks_mut(x.rows.max(1)).enumerate() {
            bytes.iter_mut().zip(x.column(j).iter()).for_each(|(b, &x)| *b = to_byte(x, low));
        }
        Ok(list!(codes = codes, low = low).into())
    })
}

/// Some `rows` and `columns` as numbers. Column 0 stands for one that is all missing.
#[extendr]
fn rust_cells(arguments: Robj) -> Robj {
    guarded(|| {
        let arguments = Fields::new(&arguments)?;
        let x = arguments.predictors("x")?;
        let (rows, columns) = (arguments.unsigned("rows", 1)?, arguments.unsigned("columns", 0)?);
        if rows.iter().any(|&i| i as usize >= x.rows)
            || columns.iter().any(|&j| j as usize > x.columns)
        {
            return Err(invalid("index"));
        }
        new_numbers(rows.len() * columns.len(), |out| {
            for (out, &j) in out.chunks_mut(rows.len().max(1)).zip(&columns) {
                match j.checked_sub(1) {
                    Some(j) => x.cells_at(j as usize, &rows, out),
                    None => out.fill(f64::NAN),
                }
                out.iter_mut().filter(|x| x.is_nan()).for_each(|x| *x = f64::na());
            }
            Ok(())
        })
    })
}

#[extendr]
fn rust_constant(arguments: Robj) -> Robj {
    guarded(|| {
        let arguments = Fields::new(&arguments)?;
        let x = arguments.predictors("x")?;
        ensure_memory(8 * (x.rows + x.columns))?;
        Ok((0..x.columns).map(|j| x.is_constant(j)).collect_robj())
    })
}

extendr_module! {
    mod packing;
    fn rust_bytes;
    fn rust_cells;
    fn rust_constant;
}
