//! What a chain asks of a term, and what it lends it.

use crate::column::{Block, Column};
use crate::error::Result;
use crate::family::Family;
use crate::moves::Moves;
use crate::parallel::Signal;
use crate::prior::SplitPrior;
use crate::random::Rng;
use crate::record::{Record, Saved};
use crate::tree::Tree;

/// Everything outside a term that its update may read or change.
pub struct Step<'s, 'a> {
    pub target: &'s [Block],
    /// The target less the fit of all the link's terms.
    pub residual: &'s mut Column,
    pub family: &'s mut dyn Family,
    pub splits: &'s mut SplitPrior<'a>,
    pub moves: &'s mut Moves,
    pub rng: &'s mut Rng,
    pub signal: &'s Signal,
    /// Sweeps since the chain was started or resumed.
    pub sweeps: u64,
}

pub trait Term {
    /// Draws the term given the others, and keeps the residual up to date.
    fn update(&mut self, step: &mut Step) -> Result<()>;

    fn add_fit(&self, total: &mut [Block]);

    /// Puts the term's parameters under names of its own.
    fn record(&self, record: &mut Record) -> Result<()>;

    fn restore(&mut self, saved: &mut Saved) -> Result<()>;

    /// The trees whose branches the split prior counts.
    fn trees(&mut self) -> &mut [Tree] {
        &mut []
    }
}
