//! Draws and saved states as named numbers, so that only a parameter's owner needs to know it.

use crate::error::{Error, Result, ensure, reserve};
use crate::tree::{StoredTrees, TreeReader};

/// What the caller is to do with a quantity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// A parameter to report, which has no unit.
    Number,
    /// A parameter to report, in the unit of the link.
    Link,
    /// A parameter to report, in the unit of a row's noise.
    Noise,
    /// The coefficients of a term, which predictions need.
    Effect,
    /// Needed only for a chain to go on.
    Hidden,
}

pub struct Entry {
    pub name: String,
    pub role: Role,
    pub values: Vec<f64>,
}

/// Values put under one name follow one another: link by link, then draw by draw.
#[derive(Default)]
pub struct Record {
    pub trees: StoredTrees,
    pub entries: Vec<Entry>,
    keeps_hidden: bool,
}

impl Record {
    pub fn for_state() -> Self {
        Self { keeps_hidden: true, ..Self::default() }
    }

    pub fn put(&mut self, name: &str, role: Role, values: impl IntoIterator<Item = f64>) {
        if role == Role::Hidden && !self.keeps_hidden {
            return;
        }
        match self.entries.iter_mut().find(|entry| entry.name == name) {
            Some(entry) => entry.values.extend(values),
            None => {
                let values = values.into_iter().collect();
                self.entries.push(Entry { name: name.to_owned(), role, values });
            }
        }
    }

    /// After one draw, makes room for `more`, so that a lack of memory is an error.
    pub fn reserve(&mut self, more: usize) -> Result<()> {
        self.entries.iter_mut().try_for_each(|Entry { values, .. }| {
            let additional = values.len().saturating_mul(more);
            reserve(values, additional)
        })
    }
}

const DAMAGED: &str = "the saved state of a chain is damaged";

/// A recorded state, to be taken in the order in which it was put. Nothing in it is trusted.
#[derive(Clone)]
pub struct Saved<'a> {
    pub trees: TreeReader<'a>,
    pub entries: Vec<(&'a str, &'a [f64])>,
}

impl<'a> Saved<'a> {
    pub fn take(&mut self, name: &str, count: usize) -> Result<&'a [f64]> {
        let entry = self.entries.iter_mut().find(|entry| entry.0 == name && entry.1.len() >= count);
        let (_, values) = entry.ok_or_else(|| Error::Invalid(DAMAGED.to_owned()))?;
        let (taken, rest) = values.split_at(count);
        *values = rest;
        Self::check(taken.iter().all(|&value| (value as f32).is_finite()))?;
        Ok(taken)
    }

    pub fn take_positive(&mut self, name: &str) -> Result<f64> {
        let value = self.take(name, 1)?[0];
        Self::check(value.is_normal() && value > 0.0)?;
        Ok(value)
    }

    pub fn check(holds: bool) -> Result<()> {
        ensure(holds, DAMAGED)
    }
}
