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
    pub is_warming: bool,
}

pub trait Term {
    /// Draws the term given the others, and keeps the residual up to date. It may also redraw the
    /// `earlier` terms of its link.
    fn update(&mut self, step: &mut Step, earlier: &mut [Box<dyn Term + '_>]) -> Result<()>;

    fn add_fit(&self, total: &mut [Block]);

    /// Multiplies the term's fit by `factor`, along with any learned scale. Returns the log ratio
    /// of the priors, with the Jacobian.
    fn stretch(&mut self, factor: f64) -> f64;

    /// Puts the term's parameters under names of its own.
    fn record(&mut self, record: &mut Record) -> Result<()>;

    fn restore(&mut self, saved: &mut Saved) -> Result<()>;

    /// The trees whose branches the split prior counts.
    fn trees(&mut self) -> &mut [Tree] {
        &mut []
    }

    fn collapsible(&mut self) -> Option<&mut dyn Collapsible> {
        None
    }
}

/// A normal term, which another's move can integrate out. `noise` is 1 / σ².
pub trait Collapsible {
    /// Leaves in the residual what the term explained.
    fn take_out(&mut self, residual: &mut [Block]);

    /// While the term is out: the map that makes the term plus the noise look like noise alone.
    fn whiten(&mut self, column: &mut [Block], noise: f64);

    /// Draws the term anew.
    fn put_back(&mut self, residual: &mut [Block], noise: f64, rng: &mut Rng);
}
