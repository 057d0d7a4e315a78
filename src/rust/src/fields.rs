//! Typed, checked access to R lists and vectors.

use extendr_api::AsTypedSlice;
use extendr_api::prelude::*;
use ogbart_core::data::{Cells, Predictors, RawMatrix};
use ogbart_core::error::{Error as Failure, Result as Outcome, ensure_memory, filled};
use ogbart_core::prior::{Hyperparameter, Memberships};
use ogbart_core::record::Saved;
use ogbart_core::tree::TreeReader;

pub fn invalid(name: &str) -> Failure {
    Failure::Invalid(format!("`{name}` is missing or has the wrong form"))
}

/// A named R list. It keeps its elements alive, so slices of them can be borrowed.
pub struct Fields(Vec<(String, Robj)>);

impl Fields {
    pub fn new(list: &Robj) -> Outcome<Self> {
        let list = list.as_list().ok_or_else(|| invalid("list"))?;
        Ok(Self(list.iter().map(|(name, value)| (name.to_owned(), value)).collect()))
    }

    /// The element, unless it is absent or `NULL`.
    pub fn optional(&self, name: &str) -> Option<&Robj> {
        self.0.iter().find(|(key, value)| key == name && !value.is_null()).map(|(_, value)| value)
    }

    fn get<'a, T>(&'a self, name: &str, read: impl FnOnce(&'a Robj) -> Option<T>) -> Outcome<T> {
        self.optional(name).and_then(read).ok_or_else(|| invalid(name))
    }

    pub fn list(&self, name: &str) -> Outcome<Self> {
        self.get(name, |value| Self::new(value).ok())
    }

    /// A list of lists, with their names.
    pub fn lists(&self, name: &str) -> Outcome<Vec<(String, Self)>> {
        let parts = self.list(name)?.0.into_iter();
        parts.map(|(name, part)| Ok((name, Self::new(&part)?))).collect()
    }

    pub fn number(&self, name: &str) -> Outcome<f64> {
        self.get(name, |value| value.as_real().or(value.as_integer().map(f64::from)))
    }

    pub fn count(&self, name: &str) -> Outcome<usize> {
        let number = self.number(name)?;
        if (0.0..1e15).contains(&number) { Ok(number as usize) } else { Err(invalid(name)) }
    }

    pub fn flag(&self, name: &str) -> Outcome<bool> {
        self.get(name, Robj::as_bool)
    }

    pub fn text(&self, name: &str) -> Outcome<&str> {
        self.get(name, |value| value.as_str())
    }

    pub fn numbers(&self, name: &str) -> Outcome<&[f64]> {
        self.get(name, |value| value.as_real_slice())
    }

    pub fn integers(&self, name: &str) -> Outcome<&[i32]> {
        self.get(name, |value| value.as_integer_slice())
    }

    pub fn bytes(&self, name: &str) -> Outcome<&[u8]> {
        self.get(name, |value| value.as_raw_slice())
    }

    /// Non-negative integers, less `base`: 1 turns R's positions into Rust's.
    pub fn unsigned(&self, name: &str, base: u32) -> Outcome<Vec<u32>> {
        let values = self.integers(name)?;
        let mut converted = filled(0, values.len())?;
        for (slot, &value) in converted.iter_mut().zip(values) {
            let position = u32::try_from(value).ok().and_then(|value| value.checked_sub(base));
            *slot = position.ok_or_else(|| invalid(name))?;
        }
        Ok(converted)
    }

    pub fn matrix(&self, name: &str) -> Outcome<RawMatrix<'_>> {
        self.get(name, |value| {
            let [rows, columns] = extents(value.get_attrib("dim")?)?;
            RawMatrix::new(value.as_real_slice()?, rows, columns).ok()
        })
    }

    /// A matrix of numbers or integers, or one that R has packed (see `R/input-packed.R`).
    pub fn predictors(&self, name: &str) -> Outcome<Predictors<'_>> {
        self.get(name, |value| {
            // extendr's slices outlive the handle that they came from. These stay valid because
            // `value` keeps its attributes alive.
            let is_packed = value.inherits("ogbart_packed");
            let part = |name: &str| is_packed.then(|| value.get_attrib(name)).flatten();
            let cells = if let Some(codes) = part("codes") {
                Cells::Bytes { codes: codes.as_typed_slice()?, low: part("low")?.as_real()? }
            } else if let Some(starts) = part("starts") {
                Cells::Sparse {
                    starts: starts.as_typed_slice()?,
                    rows: part("rows")?.as_typed_slice()?,
                    values: part("values")?.as_typed_slice()?,
                }
            } else {
                let integers = || value.as_integer_slice().map(Cells::Integers);
                value.as_real_slice().map(Cells::Numbers).or_else(integers)?
            };
            let [rows, columns] = extents(part("shape").or_else(|| value.get_attrib("dim"))?)?;
            Predictors::new(cells, rows, columns).ok()
        })
    }

    /// A number, or a list whose names are the parameters of a law.
    pub fn hyperparameter(&self, name: &str) -> Outcome<Hyperparameter> {
        match self.list(name) {
            Ok(prior) => prior.as_law().ok_or_else(|| invalid(name)),
            Err(_) => Ok(Hyperparameter::Fixed(self.number(name)?)),
        }
    }

    fn as_law(&self) -> Option<Hyperparameter> {
        let positive =
            |name| self.number(name).ok().filter(|value| value.is_normal() && *value > 0.0);
        match &*self.0.first()?.0 {
            "mean" => Some(Hyperparameter::Exponential { mean: positive("mean")? }),
            "scale" => Some(Hyperparameter::HalfCauchy { scale: positive("scale")? }),
            "median" => Some(Hyperparameter::LogNormal {
                median: positive("median")?,
                spread: positive("spread")?,
            }),
            _ => Some(Hyperparameter::Beta { a: positive("a")?, b: positive("b")? }),
        }
    }

    pub fn as_memberships(&self, variables: usize) -> Outcome<Memberships> {
        let (q, lambda) = (self.numbers("q")?, self.numbers("lambda")?);
        ensure_memory(96 * q.len() + 32 * (lambda.len() + variables))?;
        Memberships::new(
            self.unsigned("group", 1)?,
            self.unsigned("variable", 1)?,
            q.to_vec(),
            lambda.to_vec(),
            variables,
        )
    }

    pub fn as_saved<'a>(&'a self, variables: &'a [u32], levels: &'a [u32]) -> Outcome<Saved<'a>> {
        let numbers = self.0.iter().filter_map(|(name, x)| Some((&**name, x.as_real_slice()?)));
        Ok(Saved { trees: self.as_trees(variables, levels)?, entries: numbers.collect() })
    }

    pub fn as_trees<'a>(
        &'a self,
        variables: &'a [u32],
        levels: &'a [u32],
    ) -> Outcome<TreeReader<'a>> {
        Ok(TreeReader {
            node: self.integers("node")?,
            value: self.numbers("value")?,
            bandwidth: self.numbers("bandwidth")?,
            variables,
            levels,
        })
    }
}

fn extents(dim: Robj) -> Option<[usize; 2]> {
    let &[rows, columns] = dim.as_integer_slice()? else { return None };
    Some([rows.try_into().ok()?, columns.try_into().ok()?])
}

/// Has `fill` write a new R vector in place.
pub fn new_numbers(len: usize, fill: impl FnOnce(&mut [f64]) -> Outcome<()>) -> Outcome<Robj> {
    // R's own failure to allocate would jump over Rust's destructors.
    ensure_memory(len.saturating_mul(8))?;
    let mut vector: Robj = Doubles::new(len).into();
    fill(vector.as_real_slice_mut().ok_or_else(|| invalid("result"))?)?;
    Ok(vector)
}
