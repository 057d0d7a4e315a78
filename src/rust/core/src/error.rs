//! The ways in which a call can fail.

use std::fmt;

#[derive(Debug, Clone, PartialEq)]
pub enum Error {
    /// An argument or a stored object breaks the rule that the text names.
    Invalid(String),
    OutOfMemory {
        bytes: usize,
    },
    Interrupted,
}

pub type Result<T> = std::result::Result<T, Error>;

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(rule) => f.write_str(rule),
            Self::OutOfMemory { bytes } => {
                write!(f, "cannot allocate {:.0} MB", *bytes as f64 / 1e6)
            }
            Self::Interrupted => f.write_str("interrupted"),
        }
    }
}

impl std::error::Error for Error {}

pub fn ensure(holds: bool, rule: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Invalid(rule.to_owned())) }
}

/// Makes room for `additional` elements. A plain allocation that fails would abort the process.
pub fn reserve<T>(vector: &mut Vec<T>, additional: usize) -> Result<()> {
    vector
        .try_reserve(additional)
        .map_err(|_| Error::OutOfMemory { bytes: additional.saturating_mul(size_of::<T>()) })
}

/// `vec![value; len]` that reports a lack of memory.
pub fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>> {
    let mut vector = Vec::new();
    reserve(&mut vector, len)?;
    vector.resize(len, value);
    Ok(vector)
}

/// Holds `bytes` of address space, without touching them.
fn probe(bytes: usize) -> Result<Vec<u8>> {
    let mut probe = Vec::new();
    reserve(&mut probe, bytes)?;
    Ok(std::hint::black_box(probe))
}

/// Checks that `bytes` are to be had, ahead of many small allocations.
pub fn ensure_memory(bytes: usize) -> Result<()> {
    probe(bytes).map(drop)
}

/// The address space that a thread claims: its stack, and the heap that glibc sets aside for it.
const THREAD_BYTES: usize = 68 << 20;

/// Halves `wanted` until there is room for that many threads and for the `bytes` that they need.
///
/// Threads that used up a capped address space would make one another's small allocations fail.
pub fn threads_that_fit(wanted: usize, bytes: impl Fn(usize) -> usize) -> Result<usize> {
    let mut threads = wanted.max(1);
    loop {
        // One probe each, since a single large one would be held to the size of physical memory.
        let claims: Result<Vec<_>> = (0..threads).map(|_| probe(THREAD_BYTES)).collect();
        match claims.and_then(|_held| ensure_memory(bytes(threads))) {
            Err(_) if threads > 1 => threads /= 2,
            outcome => return outcome.map(|()| threads),
        }
    }
}
