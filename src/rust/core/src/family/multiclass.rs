//! Classes in no order: each has a link and a latent normal, and the largest latent gives the
//! class. Given the other classes' latents, one link sees a probit response with a bound for each
//! observation. A weight counts identical rows, and every copy has latents of its own.

use super::interface::{Family, Response};
use crate::column::{self, Block, Column};
use crate::error::{Result, ensure, ensure_memory};
use crate::kernels::{add_log_normal_cdf, dot, log_class_chances};
use crate::random::{Rng, normal_above};

/// Passes over the latents that bring them into balance with the fits when a chain starts.
const SETTLING_PASSES: usize = 20;

pub struct Multiclass {
    /// Per row, from zero.
    class: Vec<usize>,
    count: Column,
    /// 1 / √count, which takes a fit to that of one observation.
    unit: Column,
    /// The row of each observation.
    rows: Vec<usize>,
    has_counts: bool,
    /// By class, then by observation.
    latents: Vec<Vec<f32>>,
    /// The link being attended to.
    current: usize,
    /// Per observation: the bound of the current latent, ±1 for the side it lies on, and 1.
    bound_side_one: [Column; 3],
    scratch: [Column; 2],
}

impl Multiclass {
    pub fn new(&Response { side, weight, classes, .. }: &Response) -> Result<Self> {
        ensure(classes >= 2 && side.iter().all(|&class| class >= 1.0), "the classes are invalid")?;
        let len = side.len();
        let observations: f64 = weight.iter().sum();
        ensure_memory((observations as usize).saturating_mul(4 * classes + 28))?;
        let rows: Vec<usize> =
            (0..len).flat_map(|i| std::iter::repeat_n(i, weight[i] as usize)).collect();
        let zeros = column::zeros(rows.len());
        Ok(Self {
            class: side.iter().map(|&class| class as usize - 1).collect(),
            count: column::from_fn(len, |i| weight[i]),
            unit: column::from_fn(len, |i| weight[i].max(1.0).sqrt().recip()),
            has_counts: weight.iter().any(|&weight| weight != 1.0),
            latents: vec![vec![0.0; rows.len()]; classes],
            current: 0,
            bound_side_one: [zeros.clone(), zeros.clone(), column::from_fn(rows.len(), |_| 1.0)],
            scratch: [zeros.clone(), zeros],
            rows,
        })
    }

    /// A class's latent lies above all the others where it was observed, and elsewhere below that
    /// of the class that was.
    fn attend_to(&mut self, link: usize) {
        self.current = link;
        let [bounds, sides, _] =
            self.bound_side_one.each_mut().map(|part| column::values_mut(part));
        for (i, &row) in self.rows.iter().enumerate() {
            let class = self.class[row];
            (bounds[i], sides[i]) = if class == link {
                let others = self.latents.iter().enumerate().filter(|&(other, _)| other != link);
                (others.map(|(_, latents)| latents[i]).fold(f32::MIN, f32::max), 1.0)
            } else {
                (self.latents[class][i], -1.0)
            };
        }
    }
}

impl Family for Multiclass {
    fn links(&self) -> usize {
        self.latents.len()
    }

    fn work(&self) -> f64 {
        6.0 * (self.links() * self.rows.len()) as f64
    }

    fn start(&mut self, fits: &[Column], rng: &mut Rng) {
        // With equal latents at the observed class's link, every bound is within reach.
        for (i, &row) in self.rows.iter().enumerate() {
            let mean =
                column::values(&fits[self.class[row]])[row] * column::values(&self.unit)[row];
            self.latents.iter_mut().for_each(|latents| latents[i] = mean);
        }
        self.attend_to(0);
        let mut target = self.count.clone();
        for fit in fits.iter().cycle().take(SETTLING_PASSES * fits.len()) {
            self.draw_target(fit, &mut target, rng);
        }
    }

    /// A row's target is the sum of its observations' latent values over √count.
    fn draw_target(&mut self, fit: &[Block], target: &mut [Block], rng: &mut Rng) {
        target.copy_from_slice(fit);
        let [bounds, sides, _] = &self.bound_side_one;
        let [fit, unit, bounds, sides] = [fit, &self.unit, bounds, sides].map(column::values);
        let target = column::values_mut(target);
        for (i, (&row, latent)) in self.rows.iter().zip(&mut self.latents[self.current]).enumerate()
        {
            let mean = fit[row] * unit[row];
            let noise = sides[i] * normal_above(rng, ((bounds[i] - mean) * sides[i]).into()) as f32;
            *latent = mean + noise;
            target[row] += unit[row] * noise;
        }
        self.attend_to((self.current + 1) % self.links());
    }

    /// Given the other classes' latents, with only the current one's integrated out.
    fn add_row_likelihoods(&mut self, fit: &[Block], out: &mut [Block]) {
        let bounds = self.bound_side_one.each_ref().map(|part| &**part);
        if !self.has_counts {
            return add_log_normal_cdf(out, fit, bounds, 1.0);
        }
        let [means, terms] = &mut self.scratch;
        for (mean, &row) in column::values_mut(means).iter_mut().zip(&self.rows) {
            *mean = column::values(fit)[row] * column::values(&self.unit)[row];
        }
        terms.fill(Block::default());
        add_log_normal_cdf(terms, means, bounds, 1.0);
        for (&term, &row) in column::values(terms).iter().zip(&self.rows) {
            column::values_mut(out)[row] += term;
        }
    }

    fn log_likelihood(&mut self, fits: &[Column]) -> f64 {
        let len = self.class.len();
        let at = |columns: &[Column], class: usize, i: usize| column::values(&columns[class])[i];
        let link = |class, i| f64::from(at(fits, class, i) * column::values(&self.unit)[i]);
        let links: Vec<Column> =
            (0..fits.len()).map(|class| column::from_fn(len, |i| link(class, i))).collect();
        let mut logs = links.clone();
        log_class_chances(&mut logs, &links, &column::from_fn(len, |i| link(self.class[i], i)));
        let observed = column::from_fn(len, |i| at(&logs, self.class[i], i).min(0.0).into());
        dot(&observed, &self.count)
    }
}
