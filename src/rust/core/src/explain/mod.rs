//! Crediting predictions to players: variables, or the groups that branches are drawn from.
//!
//! A forest is a weighted sum of [products](product) of gates. When some players keep a row's
//! values and the rest take those of a reference row, each product falls into a part that depends
//! on the row and a mean over the reference. All results here are exact sums of such parts.

mod effects;
mod pairs;
mod product;
mod shapley;
mod slopes;

use std::ops::Range;

pub use effects::Occurrences;
pub use pairs::Pair;
use product::{Path, Product, Set};
use slopes::{Part, Slopes};

use crate::column::{self, Block};
use crate::data::{Predictors, RawMatrix};
use crate::error::{Result, ensure, ensure_memory, reserve};
use crate::parallel::{Signal, Workers};
use crate::predict::{Background, Features, Forests, Posterior, Training};

pub struct Players<'a> {
    pub of_membership: &'a [u32],
    /// Which players to explain; the others still take part.
    pub wanted: &'a [bool],
}

/// A branch whose path has some player on it.
#[derive(Clone, Copy)]
struct Site {
    draw: u32,
    /// The branch's place in its draw.
    branch: u32,
}

pub struct Explainer<'a> {
    training: Training<'a>,
    forests: Forests,
    of_membership: &'a [u32],
    /// For each player, in order of draw.
    sites: Vec<Vec<Site>>,
    /// The variables that the wanted players' results depend on.
    used: Vec<u32>,
    reference: Features,
    slopes: Option<Slopes<'a>>,
}

impl<'a> Explainer<'a> {
    /// `background` is the dense term, if there is one, with its draws × components.
    pub fn new(
        posterior: Posterior<'a>,
        background: Option<(Background<'a>, RawMatrix)>,
        players: Players<'a>,
        reference: Predictors,
        workers: &Workers,
    ) -> Result<Self> {
        let Players { of_membership, wanted } = players;
        ensure(
            of_membership.len() == posterior.forests.trees.variables.len()
                && of_membership.iter().all(|&player| (player as usize) < wanted.len())
                && reference.rows > 0,
            "the parts of the fit do not agree in size",
        )?;
        let (training, forests) = (posterior.training(), Forests::read(posterior.forests)?);
        ensure_memory(32 * (wanted.len() + training.levels.len()))?;
        let mut sites = vec![Vec::new(); wanted.len()];
        let mut is_used = vec![false; training.levels.len()];
        let mut path = Path::default();
        for draw in 0..forests.draw_count() {
            let branches = forests.draw(draw);
            for branch in 0..branches.len() {
                path.trace(branches, branch, of_membership)?;
                for &player in path.players.iter().filter(|&&player| wanted[player as usize]) {
                    reserve(&mut sites[player as usize], 1)?;
                    sites[player as usize].push(Site { draw: draw as u32, branch: branch as u32 });
                    path.variables().for_each(|j| is_used[j as usize] = true);
                }
            }
        }
        let (variables, draws) = (posterior.forests.trees.variables, forests.draw_count());
        ensure(variables.iter().all(|&j| (j as usize) < is_used.len()), "the groups are damaged")?;
        let slopes =
            background.map(|term| Slopes::new(term, &players, variables, draws)).transpose()?;
        slopes.iter().flat_map(Slopes::variables).for_each(|j| is_used[j as usize] = true);
        let used: Vec<u32> = (0..).zip(is_used).filter_map(|(j, used)| used.then_some(j)).collect();
        let reference = Features::new(training, reference, used.iter().copied(), workers)?;
        Ok(Self { training, forests, of_membership, sites, used, reference, slopes })
    }

    pub fn draw_count(&self) -> usize {
        self.forests.draw_count()
    }

    /// Scales the rows that are to be explained.
    pub fn scale(&self, x: Predictors, workers: &Workers) -> Result<Features> {
        Features::new(self.training, x, self.used.iter().copied(), workers)
    }

    fn dense_part(&self, player: usize, at: (&Features, &Range<usize>)) -> Result<Part<'_>> {
        self.slopes
            .as_ref()
            .map_or_else(|| Ok(Part::default()), |slopes| slopes.part(player, at, &self.reference))
    }

    /// For each draw of `sites`, gives `take` a measure of what the branches of `players` do at
    /// `rows`.
    fn for_each_draw(
        &self,
        (sites, players): (&[Site], &[u32]),
        measure: Measure,
        (features, rows): (&Features, &Range<usize>),
        signal: &Signal,
        mut take: impl FnMut(usize, &mut [Block]),
    ) -> Result<()> {
        if sites.is_empty() {
            return Ok(());
        }
        let everyone = 0..self.reference.rows;
        let (mut at_reference, mut at_rows) =
            (Product::new(everyone.len()), Product::new(rows.len()));
        let (mut path, mut means) = (Path::default(), Vec::new());
        let mut total = column::zeros(rows.len());
        for sites in sites.chunk_by(|a, b| a.draw == b.draw) {
            signal.check()?;
            let draw = sites[0].draw as usize;
            let branches = self.forests.draw(draw);
            total.fill(Block::default());
            for site in sites {
                path.trace(branches, site.branch as usize, self.of_membership)?;
                let (all, own) = (path.everyone(), path.set_of(players));
                at_reference.evaluate(&path, |j| self.reference.get(j, &everyone));
                at_reference.means(all, &mut means);
                at_rows.evaluate(&path, |j| features.get(j, rows));
                let weight = branches[site.branch as usize].weight;
                let coefficient =
                    |known: Set| weight * measure.weight(known, own, all) * means[all & !known];
                at_rows.add_subsets(measure.varied(own, all), coefficient, &mut total);
            }
            take(draw, &mut total);
        }
        Ok(())
    }
}

/// A weighted sum, over sets of players whose values are known, of the mean prediction.
#[derive(Clone, Copy)]
enum Measure {
    /// The mean gain from knowing a player, over all orders in which players can become known.
    Shapley,
    /// What knowing all of some players adds to knowing fewer: the main effect of one, and the
    /// pure interaction of two.
    Pure,
}

impl Measure {
    /// The players that are known in some set.
    fn varied(self, own: Set, all: Set) -> Set {
        match self {
            Self::Shapley => all,
            Self::Pure => own,
        }
    }

    fn weight(self, known: Set, own: Set, all: Set) -> f64 {
        let sign = if (own & !known).count_ones() % 2 == 0 { 1.0 } else { -1.0 };
        match self {
            Self::Pure => sign,
            Self::Shapley => {
                // The chance that exactly these others come first is 1 / (n choose(n − 1, k)).
                let (n, k) = (all.count_ones(), (known & !own).count_ones());
                (1..=k).fold(sign / f64::from(n), |p, i| p * f64::from(i) / f64::from(n - i))
            }
        }
    }
}
