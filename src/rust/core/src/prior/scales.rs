//! The standard deviation of some zero-mean normals.

use super::hyperparameter::Hyperparameter;
use crate::random::{Rng, exponential, gamma};

/// Below this share of the response's range, single-precision rounding would pass for signal.
pub const SMALLEST_SCALE: f64 = 1e-4;

/// Updates the standard deviation of `count` normals, given their sum of `squares`.
///
/// A half-Cauchy variance is inverse gamma given an inverse gamma auxiliary, so both draws are
/// conjugate. Keeping the old value when the new one is too small truncates the prior exactly.
pub fn draw_scale(
    prior: Hyperparameter,
    current: f64,
    count: usize,
    squares: f64,
    rng: &mut Rng,
) -> f64 {
    let drawn = if let Hyperparameter::HalfCauchy { scale } = prior {
        let auxiliary_rate = exponential(rng) / (current.powi(-2) + scale.powi(-2));
        ((auxiliary_rate + 0.5 * squares) / gamma(rng, 0.5 * (count + 1) as f64)).sqrt()
    } else {
        let likelihood = |scale: f64| -(count as f64) * scale.ln() - 0.5 * squares / scale.powi(2);
        prior.walk(current, 1.7 / (1.0 + count as f64).sqrt(), likelihood, rng)
    };
    if drawn >= SMALLEST_SCALE.min(current) && drawn.is_finite() { drawn } else { current }
}
