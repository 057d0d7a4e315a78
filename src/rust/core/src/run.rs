//! Running a chain for a set number of sweeps and keeping its draws.

use crate::chain::{Chain, Parameters};
use crate::data::Design;
use crate::error::{Result, reserve};
use crate::forest::StoredTrees;
use crate::model::Prior;
use crate::parallel::Signal;
use crate::random::Rng;

/// Sweeps between reports of progress.
const REPORT_INTERVAL: u64 = 16;
/// The caller copies the draws as it joins the chains. Counting that refuses a run at its start.
const COPIES_OF_DRAWS: usize = 3;

#[derive(Clone, Copy)]
pub struct Schedule {
    pub warmup: u64,
    pub draws: usize,
    pub thin: u64,
}

impl Schedule {
    /// Roughly the memory that `chains` chains need, `threads` of them at a time.
    pub fn bytes(
        self,
        design: &Design,
        prior: &Prior,
        covariates: usize,
        chains: usize,
        threads: usize,
    ) -> usize {
        let per_row = 4 * (16 + 4 * prior.trees + 6 * covariates);
        let working = design.rows * per_row
            + 32 * (prior.memberships.count() + design.variables())
            + 64 * covariates * covariates;
        let per_draw = COPIES_OF_DRAWS * (64 * prior.trees + 8 * covariates + 64);
        (threads * working).saturating_add(self.draws.saturating_mul(chains * per_draw))
    }
}

pub struct Draw {
    pub parameters: Parameters,
    pub branches: usize,
    pub log_likelihood: f64,
}

/// The last draw and the generator are all that a chain needs to go on.
pub struct Run {
    pub trees: StoredTrees,
    pub draws: Vec<Draw>,
    pub rng: Rng,
}

pub fn run(mut chain: Chain, schedule: Schedule, signal: &Signal) -> Result<Run> {
    let (mut trees, mut draws) = (StoredTrees::default(), Vec::new());
    reserve(&mut draws, schedule.draws)?;
    let mut done = 0;
    let mut sweep = |chain: &mut Chain| {
        done += 1;
        if done % REPORT_INTERVAL == 0 {
            signal.report(REPORT_INTERVAL);
        }
        chain.sweep(signal)
    };
    (0..schedule.warmup).try_for_each(|_| sweep(&mut chain))?;
    for _ in 0..schedule.draws {
        (0..schedule.thin).try_for_each(|_| sweep(&mut chain))?;
        chain.state.trees.iter().try_for_each(|tree| trees.push(tree))?;
        draws.push(Draw {
            parameters: chain.parameters(),
            branches: chain.state.urn.branches().len(),
            log_likelihood: chain.log_likelihood(),
        });
    }
    Ok(Run { trees, draws, rng: chain.state.rng })
}
