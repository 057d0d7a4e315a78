//! The predictive distribution of one row: an equal mixture, over the draws, of link plus noise.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

pub struct Predictive<'a> {
    pub links: &'a [f64],
    /// Each draw's noise at unit weight.
    pub sigmas: &'a [f64],
    pub weight: f64,
}

impl Predictive<'_> {
    /// The `p` quantile, where `z` is that of the standard normal.
    ///
    /// Halley's method starts from the normal of the same mean and spread, which is so close that
    /// most rows need one step. A step that leaves the bracket is replaced by bisection.
    pub fn quantile(&self, p: f64, z: f64) -> f64 {
        let centre = self.average(|link, _| [link])[0];
        let [variance, sharpness] =
            self.average(|link, sd| [(link - centre).powi(2) + sd * sd, 1.0 / sd]);
        let spread = variance.sqrt();
        // Cantelli's inequality brackets the quantile of any distribution.
        let mut lower = centre - spread * ((1.0 - p) / p).sqrt();
        let mut upper = centre + spread * (p / (1.0 - p)).sqrt();
        let mut value = centre + spread * z;
        for _ in 0..100 {
            let [below, density, slope] = self.derivatives(value);
            if below < p {
                lower = value;
            } else {
                upper = value;
            }
            let newton = (p - below) / density;
            // Far from the root the correction could shrink a long step to nothing.
            let step = newton / (1.0 + newton * slope / (2.0 * density)).clamp(0.5, 2.0);
            if !(lower..=upper).contains(&(value + step)) {
                value = lower.midpoint(upper);
                continue;
            }
            value += step;
            // Near the root, the error left by a step is about the cube of its size.
            if step.abs() * sharpness < 0.02 {
                break;
            }
        }
        value
    }

    /// The distribution function at `value`, and its first two derivatives.
    fn derivatives(&self, value: f64) -> [f64; 3] {
        self.average(|link, sd| {
            let z = (link - value) / sd;
            let density = (-0.5 * z * z).exp() / (sd * TAU.sqrt());
            [0.5 * libm::erfc(z * FRAC_1_SQRT_2), density, density * z / sd]
        })
    }

    /// The mean of `term(link, standard deviation)` over the mixture's normals.
    fn average<const N: usize>(&self, term: impl Fn(f64, f64) -> [f64; N]) -> [f64; N] {
        let unit = self.weight.sqrt().recip();
        let mut sums = [0.0; N];
        for (&link, &sigma) in self.links.iter().zip(self.sigmas) {
            sums.iter_mut().zip(term(link, sigma * unit)).for_each(|(sum, term)| *sum += term);
        }
        sums.map(|sum| sum / self.links.len() as f64)
    }
}
