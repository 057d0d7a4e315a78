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

/// extendr makes its table of protected objects on first use, and aborts if it cannot. Called as
/// the library loads, this has it made before the user's data can fill the memory.
#[unsafe(no_mangle)]
extern "C" fn ogbart_prepare_memory() {
    drop(Robj::from(0));
}

extendr_module! {
    mod memory;
    fn rust_has_memory;
}
