//! The share of a row that reaches a branch's left child, as a product with a factor per player.

use std::iter::once;
use std::mem::swap;

use crate::column::{self, Block, Column};
use crate::data::Feature;
use crate::error::{Result, ensure};
use crate::kernels::{add_scaled, dot};
use crate::predict::Branch;

/// Some of a path's players, as bits.
pub type Set = usize;

/// Work doubles with each player on a path.
const MOST_PLAYERS: usize = 20;

struct Gate {
    branch: Branch,
    goes_left: bool,
    /// The player's place in the path's list.
    factor: usize,
}

#[derive(Default)]
pub struct Path {
    gates: Vec<Gate>,
    pub players: Vec<u32>,
}

impl Path {
    /// Becomes the path from a root to the left child of branch `place`.
    ///
    /// A variable that recurs stays with the player of its first gate. Otherwise a curve in one
    /// gene would pass for an interaction between two groups that share it.
    pub fn trace(&mut self, branches: &[Branch], mut place: usize, players: &[u32]) -> Result<()> {
        self.gates.clear();
        self.players.clear();
        let mut goes_left = true;
        loop {
            let branch = branches[place];
            self.gates.push(Gate { branch, goes_left, factor: 0 });
            if branch.depth == 0 {
                break;
            }
            goes_left = !branch.is_right_child;
            place -= branch.to_parent as usize;
        }
        self.gates.reverse();
        for i in 0..self.gates.len() {
            let variable = self.gates[i].branch.rule.variable;
            let rules = self.gates.iter().map(|gate| gate.branch.rule);
            let first = rules.into_iter().find(|rule| rule.variable == variable);
            let player = players[first.expect("the gate itself matches").membership as usize];
            let known = self.players.iter().position(|&other| other == player);
            self.gates[i].factor = known.unwrap_or(self.players.len());
            self.players.extend(known.is_none().then_some(player));
        }
        ensure(self.players.len() <= MOST_PLAYERS, "a tree is too deep to explain")
    }

    pub fn variables(&self) -> impl Iterator<Item = u32> {
        self.gates.iter().map(|gate| gate.branch.rule.variable)
    }

    pub fn everyone(&self) -> Set {
        (1 << self.players.len()) - 1
    }

    pub fn set_of(&self, players: &[u32]) -> Set {
        let places = self.players.iter().enumerate();
        places.filter(|(_, player)| players.contains(player)).map(|(k, _)| 1 << k).sum()
    }
}

/// A path's factors at some rows.
pub struct Product {
    rows: usize,
    /// 1 for a row and 0 in the padding.
    ones: Column,
    factors: Vec<Column>,
    /// At least two, and one for each factor.
    scratch: Vec<Column>,
}

impl Product {
    pub fn new(rows: usize) -> Self {
        let ones = column::from_fn(rows, |_| 1.0);
        Self { rows, factors: Vec::new(), scratch: vec![ones.clone(); 2], ones }
    }

    pub fn evaluate<'a>(&mut self, path: &Path, feature: impl Fn(u32) -> Feature<'a>) {
        while self.factors.len() < path.players.len() {
            self.factors.push(self.ones.clone());
            self.scratch.push(self.ones.clone());
        }
        let [left, right, ..] = &mut self.scratch[..] else {
            unreachable!("there are two or more")
        };
        let mut started = 0;
        for Gate { branch, goes_left, factor } in &path.gates {
            let so_far = if *factor < started { &self.factors[*factor] } else { &self.ones };
            branch.split(feature(branch.rule.variable), so_far, [left, right]);
            swap(&mut self.factors[*factor], if *goes_left { left } else { right });
            started = started.max(factor + 1);
        }
    }

    /// Sets `means[set]` to the mean over rows of the product of the factors in `set`.
    pub fn means(&mut self, all: Set, means: &mut Vec<f64>) {
        means.resize(all + 1, 0.0);
        let Self { rows, ones, factors, scratch } = self;
        let mut note = |set: Set, product: &[Block]| means[set] = dot(product, ones) / *rows as f64;
        visit_subsets(factors, (0, ones), all, scratch, &mut note);
    }

    /// Adds the product of every subset of `within`, times its coefficient, to `total`.
    pub fn add_subsets(
        &mut self,
        within: Set,
        coefficient: impl Fn(Set) -> f64,
        total: &mut [Block],
    ) {
        let mut add = |set, product: &[Block]| add_scaled(total, once((product, coefficient(set))));
        visit_subsets(&self.factors, (0, &self.ones), within, &mut self.scratch, &mut add);
    }
}

/// Visits `set`, with its `product`, and every set that it makes with some of `open`.
fn visit_subsets(
    factors: &[Column],
    (set, product): (Set, &[Block]),
    mut open: Set,
    scratch: &mut [Column],
    visit: &mut impl FnMut(Set, &[Block]),
) {
    visit(set, product);
    while open != 0 {
        let k = open.trailing_zeros() as usize;
        open &= open - 1;
        let (larger, rest) = scratch.split_first_mut().expect("there is one for each factor");
        let pairs = column::values(product).iter().zip(column::values(&factors[k]));
        column::values_mut(larger).iter_mut().zip(pairs).for_each(|(out, (a, b))| *out = a * b);
        visit_subsets(factors, (set | 1 << k, larger), open, rest, visit);
    }
}
