//! Running a chain for a set number of sweeps and keeping its draws.

use crate::chain::Chain;
use crate::error::Result;
use crate::model::Model;
use crate::moves::Moves;
use crate::parallel::Signal;
use crate::random::Rng;
use crate::record::Record;
use crate::tree::TILED_ROWS;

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
    pub fn bytes(self, model: &Model, links: usize, chains: usize, threads: usize) -> usize {
        let (memberships, trees) = (&model.groups.memberships, model.forest.trees);
        let [columns, by_row] =
            [0, 1].map(|k| model.terms.iter().map(|term| term.1.size()[k]).sum::<usize>());
        let rows = model.response.weight.len();
        // With tiles, only the tree in hand ever has whole reaches.
        let reaches = if rows >= TILED_ROWS { 8 } else { 4 * trees };
        let working = 4 * rows * (24 + reaches + by_row)
            + 32 * (memberships.count() + memberships.share.len() + columns)
            + 2 * by_row * by_row;
        let per_draw = COPIES_OF_DRAWS * (64 * trees + 8 * columns + 64);
        let bytes =
            (threads * working).saturating_add(self.draws.saturating_mul(chains * per_draw));
        bytes.saturating_mul(links)
    }
}

pub struct Run {
    pub draws: Record,
    /// With the generator, all that the chain needs to go on.
    pub state: Record,
    pub rng: Rng,
    pub moves: Moves,
}

pub fn run(mut chain: Chain, schedule: Schedule, signal: &Signal) -> Result<Run> {
    let mut done = 0;
    let mut sweep = |chain: &mut Chain| {
        done += 1;
        if done % REPORT_INTERVAL == 0 {
            signal.report(REPORT_INTERVAL);
        }
        chain.sweep(signal)
    };
    for warmed in 1..=schedule.warmup {
        chain.warm_up(warmed as f64 / schedule.warmup as f64);
        sweep(&mut chain)?;
    }
    let (mut draws, mut state) = (Record::default(), Record::for_state());
    for draw in 0..schedule.draws {
        (0..schedule.thin).try_for_each(|_| sweep(&mut chain))?;
        chain.record(&mut draws)?;
        if draw == 0 {
            draws.reserve(schedule.draws - 1)?;
        }
    }
    chain.record(&mut state)?;
    Ok(Run { draws, state, rng: chain.rng, moves: chain.moves })
}
