//! The Metropolis-Hastings and Gibbs updates of trees and groups.

mod block;
mod candidates;
mod groups;
mod handover;
mod informed_growth;
mod joint_leaves;
mod profile;
mod structure;
mod tree_update;

pub use groups::{draw_groups, regroup, swap_group};
pub use handover::Handover;
pub use informed_growth::InformedGrowth;
pub use joint_leaves::JointLeaves;
pub use tree_update::TreeUpdate;

use crate::error::{Error, Result, ensure};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    GrowPrune,
    Change,
    Redraw,
    Shift,
    InformedGrowth,
    Handover,
    Regroup,
    SwapGroup,
    JointLeaves,
}

const NAMES: [(&str, Move); 9] = [
    ("grow_prune", Move::GrowPrune),
    ("change", Move::Change),
    ("redraw", Move::Redraw),
    ("shift", Move::Shift),
    ("informed_growth", Move::InformedGrowth),
    ("handover", Move::Handover),
    ("regroup", Move::Regroup),
    ("swap_group", Move::SwapGroup),
    ("joint_leaves", Move::JointLeaves),
];

/// The moves in use. Tests switch them on one at a time.
#[derive(Clone, Copy)]
pub struct MoveSet(u32);

impl MoveSet {
    pub const ALL: Self = Self(u32::MAX);

    pub fn from_names<'a>(names: impl Iterator<Item = &'a str>) -> Result<Self> {
        let mut set = Self(0);
        for name in names {
            let known = NAMES.iter().find(|(known, _)| *known == name);
            let &(_, kind) = known.ok_or_else(|| Error::Invalid("a move is unknown".to_owned()))?;
            set.0 |= 1 << kind as u32;
        }
        let can_grow = set.contains(Move::GrowPrune) || set.contains(Move::Redraw);
        ensure(can_grow, "no move can grow a tree")?;
        Ok(set)
    }

    #[inline]
    pub fn contains(self, kind: Move) -> bool {
        self.0 >> kind as u32 & 1 == 1
    }
}
