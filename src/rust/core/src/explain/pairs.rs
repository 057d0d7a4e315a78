//! What two players do together beyond their main effects.

use std::collections::BTreeMap;

use super::{Explainer, Measure, Path, Site};
use crate::error::{Result, ensure_memory, filled};
use crate::parallel::{Signal, Workers};
use crate::predict::add_widened;

pub struct Pair {
    /// The lower one first.
    pub players: [u32; 2],
    /// The variance, over the reference rows, of the posterior mean of their pure interaction.
    pub variance: f64,
}

impl Explainer<'_> {
    /// Every pair that shares a path; no other pair interacts.
    pub fn pairs(&self, workers: &Workers) -> Result<Vec<Pair>> {
        ensure_memory(128 * self.sites.iter().map(Vec::len).sum::<usize>())?;
        let pairs = workers.map(0..self.sites.len() as u32, |first, signal| {
            let pair =
                |(second, sites): (u32, Vec<Site>)| self.pair([first, second], &sites, signal);
            self.partners(first)?.into_iter().map(pair).collect::<Result<Vec<_>>>()
        })?;
        Ok(pairs.into_iter().flatten().collect())
    }

    /// The sites that `first` shares with each higher player.
    fn partners(&self, first: u32) -> Result<BTreeMap<u32, Vec<Site>>> {
        let (mut partners, mut path) = (BTreeMap::<_, Vec<_>>::new(), Path::default());
        for &site in &self.sites[first as usize] {
            let branches = self.forests.draw(site.draw as usize);
            path.trace(branches, site.branch as usize, self.of_membership)?;
            for &second in path.players.iter().filter(|&&second| second > first) {
                partners.entry(second).or_default().push(site);
            }
        }
        Ok(partners)
    }

    fn pair(&self, players: [u32; 2], sites: &[Site], signal: &Signal) -> Result<Pair> {
        let rows = self.reference.rows;
        let (mut effect, share) = (filled(0.0, rows)?, 1.0 / self.draw_count() as f64);
        let at = (&self.reference, &(0..rows));
        self.for_each_draw((sites, &players), Measure::Pure, at, signal, |_, values| {
            add_widened(&mut effect, values, share);
        })?;
        let mean = effect.iter().sum::<f64>() / rows as f64;
        let variance = effect.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / rows as f64;
        Ok(Pair { players, variance })
    }
}
