//! A positive number that is fixed or learned.

#[derive(Clone, Copy, Debug)]
pub enum Hyperparameter {
    Fixed(f64),
    Exponential { mean: f64 },
}

impl Hyperparameter {
    pub fn mean(self) -> f64 {
        match self {
            Self::Fixed(mean) | Self::Exponential { mean } => mean,
        }
    }
}
