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

/// Checks that `bytes` are to be had, ahead of many small allocations.
pub fn ensure_memory(bytes: usize) -> Result<()> {
    let mut probe = Vec::<u8>::new();
    reserve(&mut probe, bytes)?;
    std::hint::black_box(&probe);
    Ok(())
}
