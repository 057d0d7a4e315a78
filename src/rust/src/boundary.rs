//! The one place where failures and interrupts cross between Rust and R.

use std::ffi::{c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

use extendr_api::prelude::*;
use ogbart_core::error::{Error as Failure, Result as Outcome};

unsafe extern "C" {
    fn ogbart_poll(call: *mut c_void) -> c_int;
    fn ogbart_resume();
}

/// Runs `body` and returns any failure as a value for R to raise. Raising it through extendr
/// would use its text as a format string.
pub fn guarded(body: impl FnOnce() -> Outcome<Robj>) -> Robj {
    let (kind, message) = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(value)) => return list!(value = value).into(),
        Ok(Err(failure @ Failure::Invalid(_))) => ("invalid", failure.to_string()),
        Ok(Err(failure @ Failure::OutOfMemory { .. })) => ("memory", failure.to_string()),
        Ok(Err(failure @ Failure::Interrupted)) => ("interrupt", failure.to_string()),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied());
            ("internal", text.unwrap_or("a worker thread failed").to_owned())
        }
    };
    list!(failure = kind, message = message).into()
}

/// Whether R has no interrupt or time limit to act on. Call it on R's thread only.
pub fn not_interrupted(_steps: u64) -> bool {
    // SAFETY: the caller is on R's thread, and any jump ends inside `ogbart_poll`.
    unsafe { ogbart_poll(std::ptr::null_mut()) != 0 }
}

/// Whether R evaluated `call` to its end. Call it on R's thread only.
pub fn completes(call: &Robj) -> bool {
    // SAFETY: as above; `call` keeps the expression alive.
    unsafe { ogbart_poll(call.get().cast()) != 0 }
}

/// Goes on with the jump that stopped the last routine, now that Rust has cleaned up.
#[extendr]
fn rust_resume() {
    // SAFETY: R calls this from the frame that called that routine, and nothing here needs dropping.
    unsafe { ogbart_resume() }
}

extendr_module! {
    mod boundary;
    fn rust_resume;
}
