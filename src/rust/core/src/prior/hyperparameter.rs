//! A positive number that is fixed or learned.

use crate::random::{Rng, accept, exponential, gamma, normal};

#[derive(Clone, Copy, Debug)]
pub enum Hyperparameter {
    Fixed(f64),
    Exponential {
        mean: f64,
    },
    HalfCauchy {
        scale: f64,
    },
    /// `spread` is the standard deviation of the logarithm.
    LogNormal {
        median: f64,
        spread: f64,
    },
    Beta {
        a: f64,
        b: f64,
    },
}

impl Hyperparameter {
    /// Where a chain starts.
    pub fn typical(self) -> f64 {
        match self {
            Self::Fixed(value)
            | Self::Exponential { mean: value }
            | Self::HalfCauchy { scale: value }
            | Self::LogNormal { median: value, .. } => value,
            Self::Beta { a, b } => a / (a + b),
        }
    }

    pub fn is_learned(self) -> bool {
        !matches!(self, Self::Fixed(_))
    }

    #[inline]
    pub fn draw(self, rng: &mut Rng) -> f64 {
        match self {
            Self::Fixed(value) => value,
            Self::Exponential { mean } => mean * exponential(rng),
            Self::HalfCauchy { scale } => scale * (normal(rng) / normal(rng)).abs(),
            Self::LogNormal { median, spread } => median * (spread * normal(rng)).exp(),
            Self::Beta { a, b } => 1.0 / (1.0 + gamma(rng, b) / gamma(rng, a)),
        }
    }

    /// The log density of the value's logarithm, less a constant that is the same for every
    /// exponential and log-normal law.
    #[inline]
    pub fn log_density(self, value: f64) -> f64 {
        /// Half of log 2π.
        const NORMAL: f64 = 0.918_938_533_204_672_7;
        match self {
            Self::Fixed(_) => 0.0,
            Self::Exponential { mean } => (value / mean).ln() - value / mean,
            Self::HalfCauchy { scale } => -(value / scale + scale / value).ln(),
            Self::LogNormal { median, spread } => {
                -0.5 * ((value / median).ln() / spread).powi(2) - spread.ln() - NORMAL
            }
            Self::Beta { a, b } => a * value.ln() + (b - 1.0) * (-value).ln_1p(),
        }
    }

    /// One Metropolis-Hastings step in the logarithm, with standard deviation `width`.
    #[inline]
    pub fn walk(
        self,
        current: f64,
        width: f64,
        mut log_likelihood: impl FnMut(f64) -> f64,
        rng: &mut Rng,
    ) -> f64 {
        if !self.is_learned() {
            return current;
        }
        let proposed = current * (width * normal(rng)).exp();
        let mut log_posterior = |value| self.log_density(value) + log_likelihood(value);
        let log_ratio = log_posterior(proposed) - log_posterior(current);
        if accept(rng, log_ratio) { proposed } else { current }
    }

    /// Stretches a scale along with the `count` zero-mean normals that have it, whose squares sum
    /// to `squares` beforehand. A fixed scale stays. Returns the log ratio of the priors, with the
    /// Jacobian.
    pub fn stretch(self, scale: &mut f64, count: usize, squares: f64, factor: f64) -> f64 {
        if !self.is_learned() {
            let excess = (factor * factor - 1.0) * squares / scale.powi(2);
            return count as f64 * factor.ln() - 0.5 * excess;
        }
        let before = self.log_density(*scale);
        *scale *= factor;
        self.log_density(*scale) - before
    }
}
