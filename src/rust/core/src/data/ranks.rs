//! Mapping a column to [0, 1] by its training ranks, or partly by a straight line.

/// The straight line reaches 0 and 1 this many standard deviations from the mean.
const REACH: f64 = 3.0;

/// The map for one column. It is reused from column to column to keep its buffers.
#[derive(Default)]
pub struct Scale {
    is_factor: bool,
    /// Order-preserving keys with their rows, sorted.
    sorted: Vec<(i64, u32)>,
    /// Distinct training values and their scaled average ranks.
    knots: Vec<f64>,
    ranks: Vec<f64>,
}

/// An integer that sorts as the number does, and faster. Adding zero unifies ±0.
fn sort_key(value: f64) -> i64 {
    let bits = (value + 0.0).to_bits() as i64;
    bits ^ ((bits >> 63) & i64::MAX)
}

impl Scale {
    /// Working memory per training row.
    pub const BYTES_PER_ROW: usize = 64;

    /// `linear_share` is how far the map is from the ranks towards the straight line.
    pub fn fit(&mut self, training: &[f64], levels: u32, linear_share: f64) {
        self.is_factor = levels > 0;
        self.sorted.clear();
        self.knots.clear();
        self.ranks.clear();
        if self.is_factor {
            return;
        }
        let present = training.iter().zip(0..).filter(|(value, _)| !value.is_nan());
        self.sorted.extend(present.map(|(&value, row)| (sort_key(value), row)));
        self.sorted.sort_unstable_by_key(|&(key, _)| key);
        let mut below = 0;
        for ties in self.sorted.chunk_by(|a, b| a.0 == b.0) {
            self.knots.push(training[ties[0].1 as usize]);
            self.ranks.push(below as f64 + 0.5 * ties.len() as f64);
            below += ties.len();
        }
        if let (Some(&low), Some(&high)) = (self.ranks.first(), self.ranks.last()) {
            for rank in &mut self.ranks {
                *rank = if high > low { (*rank - low) / (high - low) } else { 0.5 };
            }
        }
        if linear_share > 0.0 && self.knots.len() > 2 {
            self.straighten(training, linear_share.min(1.0));
        }
    }

    /// The line's mean and spread leave out the extremes, so one wild value cannot squash it.
    fn straighten(&mut self, training: &[f64], linear_share: f64) {
        let trimmed = self.sorted.len().div_ceil(50);
        let inner = &self.sorted[trimmed..self.sorted.len() - trimmed];
        // Halved and in units of their range, so that nothing overflows.
        let half = |&(_, row): &(i64, u32)| 0.5 * training[row as usize];
        let (low, high) = (half(&inner[0]), half(&inner[inner.len() - 1]));
        let values = inner.iter().map(|entry| (half(entry) - low) / (high - low));
        let (sum, squares) =
            values.fold((0.0, 0.0), |(s, q), value| (s + value, q + value * value));
        let mean = sum / inner.len() as f64;
        let width = 2.0 * REACH * (squares / inner.len() as f64 - mean * mean).sqrt();
        if width > 0.0 {
            for (rank, knot) in self.ranks.iter_mut().zip(&self.knots) {
                let line = 0.5 + ((0.5 * knot - low) / (high - low) - mean) / width;
                *rank += linear_share * (line.clamp(0.0, 1.0) - *rank);
            }
        }
    }

    /// Scales the column that was fitted, without searching.
    pub fn apply_to_training(&self, training: &[f64], out: &mut [f32]) {
        if self.is_factor {
            return self.apply(training, out);
        }
        out[..training.len()].fill(f32::NAN);
        for (ties, &rank) in self.sorted.chunk_by(|a, b| a.0 == b.0).zip(&self.ranks) {
            for &(_, row) in ties {
                out[row as usize] = rank as f32;
            }
        }
    }

    /// Scales new values: linear between training values, and clamped beyond them.
    pub fn apply(&self, values: &[f64], out: &mut [f32]) {
        for (out, &value) in out.iter_mut().zip(values) {
            *out = if self.is_factor { value - 1.0 } else { self.interpolate(value) } as f32;
        }
    }

    #[inline]
    fn interpolate(&self, value: f64) -> f64 {
        if value.is_nan() || self.knots.is_empty() {
            return f64::NAN;
        }
        let above = self.knots.partition_point(|&knot| knot <= value);
        if above == 0 || above == self.knots.len() {
            return self.ranks[above.saturating_sub(1)];
        }
        // Halving first keeps the difference of two huge values finite.
        let (low, high) = (0.5 * self.knots[above - 1], 0.5 * self.knots[above]);
        let share = ((0.5 * value - low) / (high - low)).max(0.0);
        self.ranks[above - 1] + share * (self.ranks[above] - self.ranks[above - 1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_share_their_average_rank_and_new_values_interpolate() {
        let training = [3.0, -1.0, f64::NAN, 0.0, -0.0, 5.0];
        let mut scale = Scale::default();
        scale.fit(&training, 0, 0.0);
        let mut out = [0.0; 6];
        scale.apply_to_training(&training, &mut out);
        assert_eq!([out[0], out[1], out[3], out[4], out[5]], [0.75, 0.0, 0.375, 0.375, 1.0]);
        assert!(out[2].is_nan());
        scale.apply(&[-9.0, -0.5, 3.0, 4.0, 9.0, f64::NAN], &mut out);
        assert_eq!(out[..5], [0.0, 0.1875, 0.75, 0.875, 1.0]);
        assert!(out[5].is_nan());
    }
}
