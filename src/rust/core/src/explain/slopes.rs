//! The players' parts of the dense term, which only adds.

use std::ops::Range;

use super::Players;
use crate::column::{self, Block, Column};
use crate::data::RawMatrix;
use crate::error::{Result, ensure, ensure_memory};
use crate::kernels::add_scaled;
use crate::predict::{Background, Features};

pub struct Slopes<'a> {
    background: Background<'a>,
    /// Draws × components, row by row.
    effects: Vec<f64>,
    mean_effects: Vec<f64>,
    /// Each wanted player's variables, and its share of each: their players divide them equally.
    members: Vec<Vec<(u32, f64)>>,
}

impl<'a> Slopes<'a> {
    /// `variables` has the variable of each membership.
    pub fn new(
        (background, effects): (Background<'a>, RawMatrix),
        players: &Players,
        variables: &[u32],
        draws: usize,
    ) -> Result<Self> {
        let components = background.components();
        ensure(
            [effects.rows, effects.columns] == [draws, components],
            "the background is damaged",
        )?;
        ensure_memory(8 * draws * components + 48 * variables.len() + 24 * players.wanted.len())?;
        let mut pairs: Vec<(&u32, &u32)> = variables.iter().zip(players.of_membership).collect();
        pairs.sort_unstable();
        pairs.dedup();
        let mut members = vec![Vec::new(); players.wanted.len()];
        for sharers in pairs.chunk_by(|a, b| a.0 == b.0) {
            for &(&variable, &player) in
                sharers.iter().filter(|pair| players.wanted[*pair.1 as usize])
            {
                members[player as usize].push((variable, 1.0 / sharers.len() as f64));
            }
        }
        let of_draw = |draw| (0..components).map(move |k| effects.column(k)[draw]);
        let mean = |k| effects.column(k).iter().sum::<f64>() / draws as f64;
        Ok(Self {
            background,
            effects: (0..draws).flat_map(of_draw).collect(),
            mean_effects: (0..components).map(mean).collect(),
            members,
        })
    }

    pub fn variables(&self) -> impl Iterator<Item = u32> {
        self.members.iter().flatten().map(|&(variable, _)| variable)
    }

    /// A player's part at `rows` of `x`, less its mean over `reference`.
    pub fn part(
        &self,
        player: usize,
        (x, rows): (&Features, &Range<usize>),
        reference: &Features,
    ) -> Result<Part<'_>> {
        let (members, background) = (&self.members[player], &self.background);
        ensure_memory(members.len() * (4 * rows.len() + 8 * background.components() + 160))?;
        let member = |&(variable, share): &(u32, f64)| {
            let centered = |value| f64::from(background.centered(variable as usize, value));
            let known = column::values(reference.get(variable, &(0..reference.rows)).values);
            let sum: f64 = known[..reference.rows].iter().map(|&value| centered(value)).sum();
            let (values, mean) = (x.get(variable, rows).values, sum / reference.rows as f64);
            (
                column::from_fn(rows.len(), |i| centered(column::values(values)[i]) - mean),
                background.loadings(variable as usize).map(|loading| share * loading).collect(),
            )
        };
        Ok(Part { members: members.iter().map(member).collect(), slopes: Some(self) })
    }
}

/// One player's part of the dense term at some rows; nothing if there is no such term.
#[derive(Default)]
pub struct Part<'s> {
    /// Each variable's values and loadings.
    members: Vec<(Column, Vec<f64>)>,
    slopes: Option<&'s Slopes<'s>>,
}

impl Part<'_> {
    pub fn variable_count(&self) -> usize {
        self.members.len()
    }

    /// Each variable's slope in a draw, or its posterior mean.
    pub fn slopes(&self, draw: Option<usize>) -> impl Iterator<Item = f64> {
        let effects = self.slopes.map_or(&[][..], |slopes| match draw {
            Some(draw) => &slopes.effects[draw * slopes.mean_effects.len()..],
            None => &slopes.mean_effects,
        });
        let slope =
            move |loadings: &Vec<f64>| loadings.iter().zip(effects).map(|(a, b)| a * b).sum();
        self.members.iter().map(move |(_, loadings)| slope(loadings))
    }

    pub fn add(&self, draw: Option<usize>, total: &mut [Block]) {
        add_scaled(total, self.members.iter().map(|(values, _)| &**values).zip(self.slopes(draw)));
    }
}
