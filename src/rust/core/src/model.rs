//! A model is a family plus a list of terms. This is its description, which no chain changes.

use crate::column::{self, Column};
use crate::data::{Design, RawMatrix};
use crate::error::{Result, ensure};
use crate::family::{Family, Response};
use crate::forest::{Forest, ForestPrior};
use crate::moves::Moves;
use crate::prior::GroupPrior;
use crate::term::{Levels, Rotated, ScalePrior, Shrunken, Term};

/// A term other than the forest.
#[derive(Clone, Copy)]
pub enum TermKind<'a> {
    Linear(RawMatrix<'a>),
    /// Each row's level, from 1, and the number of levels.
    Intercepts(&'a [i32], usize),
}

impl TermKind<'_> {
    /// The numbers of coefficients, and of values that a chain holds for each row.
    pub fn size(self) -> [usize; 2] {
        match self {
            Self::Linear(basis) => [basis.columns, 6 * basis.columns],
            Self::Intercepts(_, levels) => [levels, 2],
        }
    }

    /// A rough count of the nanoseconds that an update takes.
    fn work(self, rows: usize) -> f64 {
        match self {
            Self::Linear(basis) => basis.columns as f64 * (15.0 + rows as f64 / 30.0),
            Self::Intercepts(_, levels) => (10 * levels + rows) as f64,
        }
    }
}

pub struct Model<'a> {
    pub groups: &'a GroupPrior,
    pub forest: &'a ForestPrior,
    pub response: Response<'a>,
    pub terms: Vec<(&'a str, TermKind<'a>, ScalePrior)>,
}

impl<'a> Model<'a> {
    pub fn check(&self, design: &Design) -> Result<()> {
        ensure(self.response.weight.len() == design.rows, "the response has the wrong length")?;
        self.forest.check()?;
        let variables = self.groups.memberships.share.len();
        ensure(variables == design.variables(), "the groups do not fit X")
    }

    /// The terms of one link. The forest is last, since its handovers leave a latent target out of
    /// date, and the family draws that next.
    pub fn new_terms(&self, design: &'a Design, moves: &Moves) -> Result<Vec<Box<dyn Term + 'a>>> {
        let weights = self.response.weight;
        let mut terms: Vec<Box<dyn Term + 'a>> = Vec::new();
        for &(name, kind, prior) in &self.terms {
            terms.push(match kind {
                TermKind::Linear(basis) => {
                    Box::new(Shrunken::new(name, Rotated::new(basis, weights)?, prior)?)
                }
                TermKind::Intercepts(of_row, count) => {
                    Box::new(Shrunken::new(name, Levels::new(of_row, count, weights)?, prior)?)
                }
            });
        }
        let root: Column = column::from_fn(weights.len(), |i| weights[i].sqrt());
        let memberships = &self.groups.memberships;
        terms.push(Box::new(Forest::new(design, self.forest, memberships, root, moves)));
        Ok(terms)
    }

    /// A rough count of the nanoseconds in a sweep. It stands in for the clock, so that a seed
    /// fixes the length of a run.
    pub fn sweep_work(&self, family: &dyn Family) -> f64 {
        let rows = self.response.weight.len();
        // Very many rows call for larger trees.
        let growth = (rows as f64 / 1e5).sqrt().max(1.0);
        let terms = growth * self.forest.work(rows)
            + self.terms.iter().map(|term| term.1.work(rows)).sum::<f64>();
        family.links() as f64 * terms + family.work() + self.groups.work()
    }
}
