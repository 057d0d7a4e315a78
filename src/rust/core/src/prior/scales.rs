//! Standard deviations with half-Cauchy priors.

use crate::random::{Rng, exponential, gamma};

/// Below this share of the response's range, single-precision rounding would pass for signal.
const SMALLEST: f64 = 1e-4;

/// Draws the standard deviation of `count` zero-mean normals from its conditional.
///
/// A half-Cauchy variance is inverse gamma given an inverse gamma auxiliary, so both draws are
/// conjugate. Keeping the old value when the new one is too small truncates the prior exactly.
pub fn draw_scale(
    current: f64,
    prior_scale: f64,
    count: usize,
    squares: f64,
    rng: &mut Rng,
) -> f64 {
    let auxiliary_rate = exponential(rng) / (current.powi(-2) + prior_scale.powi(-2));
    let variance = (auxiliary_rate + 0.5 * squares) / gamma(rng, 0.5 * (count + 1) as f64);
    let drawn = variance.sqrt();
    if drawn >= SMALLEST.min(current) && drawn.is_finite() { drawn } else { current }
}
