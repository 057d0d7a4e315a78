//! A positive number that is fixed or learned.

use crate::random::{Rng, exponential};

#[derive(Clone, Copy, Debug)]
pub enum Hyperparameter {
    Fixed(f64),
    Exponential { mean: f64 },
}

impl Hyperparameter {
    pub fn draw(self, rng: &mut Rng) -> f64 {
        match self {
            Self::Fixed(value) => value,
            Self::Exponential { mean } => mean * exponential(rng),
        }
    }

    pub fn mean(self) -> f64 {
        match self {
            Self::Fixed(mean) | Self::Exponential { mean } => mean,
        }
    }
}
