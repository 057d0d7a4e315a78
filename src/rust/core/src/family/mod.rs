//! How the response depends on the links.
//!
//! The terms always see a normal *target*, which a family imputes where it was not observed.
//! Targets and fits carry the square root of the row's weight, so their noise has one variance.

mod censored;
mod interface;
mod multiclass;
mod normal;
mod ordinal;
mod outliers;
mod probit;

pub use interface::{Family, NoisePrior, Response};

use crate::error::{Error, Result};

impl Response<'_> {
    pub fn new_family(&self) -> Result<Box<dyn Family>> {
        self.check()?;
        Ok(match self.family {
            "gaussian" | "survival" => Box::new(normal::Normal::new(self)),
            "probit" => Box::new(probit::Probit::new(self)),
            "ordinal" => Box::new(ordinal::Ordinal::new(self)),
            "multiclass" => Box::new(multiclass::Multiclass::new(self)?),
            _ => return Err(Error::Invalid("the family is unknown".to_owned())),
        })
    }
}
