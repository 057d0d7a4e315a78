//! The noise around the link, and the predictive distribution that the two make.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

const WIDENING: f64 = 4.0;
/// The last level takes the probability of all beyond it.
pub const LAST_LEVEL: usize = 10;
/// Levels whose probability is this small beside the sum so far are left out of it.
const NEGLIGIBLE: f64 = 1e-9;

/// Normal with standard deviation 4^k σ, with probability (1 − ε) ε^k. With ε = 0 it is normal.
#[derive(Clone, Copy)]
pub struct Noise {
    pub sigma: f64,
    pub outlier_rate: f64,
}

impl Noise {
    /// Each possible level's standard deviation and probability.
    pub fn levels(self) -> impl Iterator<Item = (f64, f64)> {
        let rate = self.outlier_rate;
        let first = Some((self.sigma, 1.0));
        std::iter::successors(first, move |&(sd, left)| Some((sd * WIDENING, left * rate)))
            .take(if rate > 0.0 { LAST_LEVEL + 1 } else { 1 })
            .enumerate()
            .map(move |(k, (sd, left))| {
                (sd, if k == LAST_LEVEL { left } else { left * (1.0 - rate) })
            })
    }

    pub fn log_density(self, x: f64) -> f64 {
        let term = |sd: f64| (-0.5 * (x / sd).powi(2)).exp() * self.sigma / sd;
        let far = |sd: f64| -0.5 * (x / sd).powi(2) + (self.sigma / sd).ln();
        self.log_mixture(term, far) - (self.sigma * TAU.sqrt()).ln()
    }

    /// The log probability that the noise is below `x`.
    pub fn log_below(self, x: f64) -> f64 {
        let far = |sd: f64| {
            let square = (x / sd).powi(2);
            -0.5 * (square + (TAU * square).ln()) + ((3.0 / square - 1.0) / square).ln_1p()
        };
        self.log_mixture(|sd| normal_below(x / sd), far).min(0.0)
    }

    /// The standard deviation of the level that a uniform draw picks.
    pub fn width(self, mut uniform: f64) -> f64 {
        let picked = self.levels().find(|&(_, chance)| {
            uniform -= chance;
            uniform < 0.0
        });
        picked.map_or(self.sigma, |(sd, _)| sd)
    }

    /// The log of the mean of `term(sd)`, which is at most 1. Where that underflows the widest
    /// level is all that counts, and `far(sd)` is the log of its term.
    fn log_mixture(self, term: impl Fn(f64) -> f64, far: impl Fn(f64) -> f64) -> f64 {
        let mut sum = 0.0;
        for (sd, chance) in self.levels() {
            if chance < NEGLIGIBLE * sum {
                break;
            }
            sum += chance * term(sd);
        }
        if sum > 1e-280 {
            return sum.ln();
        }
        self.levels().last().map_or(f64::NAN, |(sd, chance)| chance.ln() + far(sd))
    }
}

fn normal_below(z: f64) -> f64 {
    0.5 * libm::erfc(-z * FRAC_1_SQRT_2)
}

/// One row's equal mixture, over the draws, of link plus noise.
pub struct Predictive<'a> {
    pub links: &'a [f64],
    /// Each draw's noise at unit weight.
    pub noises: &'a [Noise],
    pub weight: f64,
}

impl Predictive<'_> {
    /// The `p` quantile, where `z` is that of the standard normal.
    ///
    /// Halley's method starts from a normal of about the same spread, which is so close that most
    /// rows need one or two steps. A step that leaves the bracket is replaced by bisection.
    pub fn quantile(&self, p: f64, z: f64) -> f64 {
        let centre = self.links.iter().sum::<f64>() / self.links.len() as f64;
        let moments = |link: f64, sd: f64| [(link - centre).powi(2) + sd * sd, 1.0 / sd];
        // Cantelli's inequality brackets the quantile of any distribution.
        let spread = self.average(0.0, moments)[0].sqrt();
        let mut lower = centre - spread * ((1.0 - p) / p).sqrt();
        let mut upper = centre + spread * (p / (1.0 - p)).sqrt();
        let [usual_variance, sharpness] = self.average(0.5, moments);
        let mut value = (centre + usual_variance.sqrt() * z).max(lower).min(upper);
        for _ in 0..200 {
            let [below, density, slope] = self.average(1e-6 * p.min(1.0 - p), |link, sd| {
                let z = (value - link) / sd;
                let density = (-0.5 * z * z).exp() / (sd * TAU.sqrt());
                [normal_below(z), density, -density * z / sd]
            });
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

    /// The mean of `term(link, standard deviation)` over the levels more probable than `least`.
    fn average<const N: usize>(&self, least: f64, term: impl Fn(f64, f64) -> [f64; N]) -> [f64; N] {
        let unit = self.weight.sqrt().recip();
        let mut sums = [0.0; N];
        for (&link, noise) in self.links.iter().zip(self.noises) {
            for (sd, chance) in noise.levels().take_while(|&(_, chance)| chance > least) {
                let terms = term(link, sd * unit);
                sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += chance * term);
            }
        }
        sums.map(|sum| sum / self.links.len() as f64)
    }
}
