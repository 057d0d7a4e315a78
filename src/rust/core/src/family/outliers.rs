//! Errors with heavy tails: a row's noise is 4^k times σ, with probability (1 − ε) ε^k.

use crate::predictive::{LAST_LEVEL as LAST, Noise};
use crate::prior::Hyperparameter;
use crate::random::{Rng, uniform};

const RATE_PRIOR: Hyperparameter = Hyperparameter::Beta { a: 0.5, b: 30.0 };
/// With more, σ could shrink to fit some of the rows exactly, and the rest be set aside.
pub const HIGHEST_RATE: f64 = 0.1;

pub struct Outliers {
    /// ε.
    pub rate: f64,
    /// The rows whose k is above zero, with their 4^k.
    pub widened: Vec<(u32, f64)>,
}

impl Outliers {
    pub fn new() -> Self {
        Self { rate: RATE_PRIOR.typical(), widened: Vec::new() }
    }

    /// Each level's widening and probability.
    pub fn levels(&self) -> impl Iterator<Item = (f64, f64)> + use<> {
        Noise { sigma: 1.0, outlier_rate: self.rate }.levels()
    }

    /// Draws each row's level given its error in units of σ. Returns the sum of the levels, and the
    /// number of rows below the last.
    pub fn draw_levels(
        &mut self,
        errors: impl Iterator<Item = (u32, f64)>,
        rng: &mut Rng,
    ) -> [f64; 2] {
        let mut levels = [(0.0, 0.0); LAST + 1];
        levels.iter_mut().zip(self.levels()).for_each(|(slot, level)| *slot = level);
        // Within 2σ the chance of any widening is below this, so most rows need no more.
        let unlikely = 2.0 * self.rate / (1.0 - self.rate);
        let mut counts = [0.0; 2];
        self.widened.clear();
        for (row, error) in errors {
            let (point, mut level) = (uniform(rng), 0);
            if error.abs() > 2.0 || point < unlikely {
                let widest = (error / levels[LAST].0).powi(2);
                let mut tail = levels.map(|(width, chance)| {
                    chance / width * (0.5 * (widest - (error / width).powi(2))).exp()
                });
                (0..LAST).rev().for_each(|k| tail[k] += tail[k + 1]);
                level = tail[1..].iter().filter(|&&mass| point * tail[0] < mass).count();
            }
            self.widened.extend((level > 0).then_some((row, levels[level].0)));
            counts = [counts[0] + level as f64, counts[1] + f64::from(level < LAST)];
        }
        counts
    }

    pub fn draw_rate(&mut self, [raised, stopped]: [f64; 2], rng: &mut Rng) {
        let likelihood = |rate: f64| match rate {
            ..HIGHEST_RATE => raised * rate.ln() + stopped * (-rate).ln_1p(),
            _ => f64::NEG_INFINITY,
        };
        for width in [2.5, 0.3] {
            self.rate = RATE_PRIOR.walk(self.rate, width, likelihood, rng);
        }
    }
}
