//! Lets R ask whether a result would fit, before it spends time on it.

use extendr_api::prelude::*;
use ogbart_core::error::ensure_memory;

use crate::boundary::guarded;
use crate::fields::Fields;

#[extendr]
fn rust_has_memory(arguments: Robj) -> Robj {
    guarded(|| {
        let bytes = Fields::new(&arguments)?.number("bytes")?;
        Ok(ensure_memory(bytes as usize).is_ok().into())
    })
}

extendr_module! {
    mod memory;
    fn rust_has_memory;
}
