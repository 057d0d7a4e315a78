//! The one place where failures and interrupts cross between Rust and R.

use std::ffi::{c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

use extendr_api::prelude::*;
use ogbart_core::error::{Error as Failure, Result as Outcome};

unsafe extern "C" {
    fn R_CheckUserInterrupt();
    fn R_ToplevelExec(function: unsafe extern "C" fn(*mut c_void), data: *mut c_void) -> c_int;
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

/// Whether the user has not interrupted. Call it on R's thread only.
pub fn not_interrupted(_steps: u64) -> bool {
    unsafe extern "C" fn check(_: *mut c_void) {
        // SAFETY: the jump that an interrupt causes ends at `R_ToplevelExec`, and this frame has
        // nothing to drop.
        unsafe { R_CheckUserInterrupt() }
    }
    // SAFETY: `check` ignores its argument, and the caller is on R's thread.
    unsafe { R_ToplevelExec(check, std::ptr::null_mut()) != 0 }
}
