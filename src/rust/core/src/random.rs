//! The generator, and the draws that `rand_distr` lacks.

use rand::RngExt;
use rand_distr::{Distribution, Exp1, Gamma, StandardNormal};

/// Named, unlike `StdRng`, so that a seed keeps its meaning across versions.
pub type Rng = rand_xoshiro::Xoshiro256PlusPlus;

#[inline]
pub fn uniform(rng: &mut Rng) -> f64 {
    rng.random()
}

#[inline]
pub fn index(rng: &mut Rng, len: usize) -> usize {
    rng.random_range(0..len as u32) as usize
}

#[inline]
pub fn normal(rng: &mut Rng) -> f64 {
    StandardNormal.sample(rng)
}

#[inline]
pub fn exponential(rng: &mut Rng) -> f64 {
    Exp1.sample(rng)
}

pub fn gamma(rng: &mut Rng, shape: f64) -> f64 {
    Gamma::new(shape, 1.0).map_or(f64::NAN, |gamma| gamma.sample(rng))
}

/// The logarithm of a gamma draw, which itself underflows when the shape is tiny.
pub fn log_gamma(rng: &mut Rng, shape: f64) -> f64 {
    gamma(rng, shape + 1.0).ln() - exponential(rng) / shape
}

/// The Metropolis-Hastings decision. A ratio that is NaN rejects.
#[inline]
pub fn accept(rng: &mut Rng, log_ratio: f64) -> bool {
    log_ratio > -exponential(rng)
}

/// A standard normal draw, given that it exceeds `bound`.
#[inline]
pub fn normal_above(rng: &mut Rng, bound: f64) -> f64 {
    if bound < 0.45 {
        loop {
            let draw = normal(rng);
            let draw = if bound > 0.0 { draw.abs() } else { draw };
            if draw > bound {
                return draw;
            }
        }
    }
    // Far in the tail, reject from the best shifted exponential instead.
    let rate = 0.5 * (bound + (bound * bound + 4.0).sqrt());
    loop {
        let draw = bound + exponential(rng) / rate;
        if !rate.is_finite() || 2.0 * exponential(rng) >= (draw - rate).powi(2) {
            return draw;
        }
    }
}

/// Draws an index with probability proportional to its weight, given their sum.
pub fn weighted_index(rng: &mut Rng, weights: impl Iterator<Item = f64>, total: f64) -> usize {
    let mut remaining = uniform(rng) * total;
    let mut chosen = 0;
    for (i, weight) in weights.enumerate() {
        if weight > 0.0 {
            chosen = i;
            remaining -= weight;
            if remaining < 0.0 {
                break;
            }
        }
    }
    chosen
}

/// Draws an index from running sums of weights.
#[inline]
pub fn cumulative_index(rng: &mut Rng, cumulative: &[f64]) -> usize {
    let last = cumulative.len() - 1;
    let point = uniform(rng) * cumulative[last];
    cumulative[..last].partition_point(|&sum| sum <= point)
}

pub fn accumulate(weights: &mut [f64]) {
    for i in 1..weights.len() {
        weights[i] += weights[i - 1];
    }
}

/// A sum of logarithms that takes one `ln` for many terms.
#[derive(Clone, Copy)]
pub struct LogProduct {
    logged: f64,
    pending: f64,
}

impl LogProduct {
    pub const ONE: Self = Self { logged: 0.0, pending: 1.0 };

    #[inline]
    pub fn times(self, factor: f64) -> Self {
        let pending = self.pending * factor;
        if (1e-150..1e150).contains(&pending) {
            Self { pending, ..self }
        } else {
            Self { logged: self.logged + pending.ln(), pending: 1.0 }
        }
    }

    #[inline]
    pub fn of(factors: impl Iterator<Item = f64>) -> f64 {
        factors.fold(Self::ONE, Self::times).ln()
    }

    #[inline]
    pub fn ln(self) -> f64 {
        self.logged + self.pending.ln()
    }
}
