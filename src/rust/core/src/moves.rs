//! The Metropolis-Hastings moves by name: which are in use, and how often each is accepted.

use crate::error::{Error, Result, ensure};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    GrowPrune,
    Change,
    Redraw,
    Shift,
    Bandwidth,
    InformedGrowth,
    Stump,
    Pair,
    Handover,
    Regroup,
    SwapGroup,
    JointLeaves,
    Stretch,
}

/// In the order of [`Move`].
const NAMES: [&str; 13] = [
    "grow_prune",
    "change",
    "redraw",
    "shift",
    "bandwidth",
    "informed_growth",
    "stump",
    "pair",
    "handover",
    "regroup",
    "swap_group",
    "joint_leaves",
    "stretch",
];

#[derive(Clone)]
pub struct Moves {
    in_use: u32,
    /// Tests send few rows the way of many, and let the screen decide as much as it can.
    pub always_tiled: bool,
    proposed: [u64; NAMES.len()],
    accepted: [u64; NAMES.len()],
}

impl Moves {
    pub const ALL: Self = Self {
        in_use: u32::MAX,
        always_tiled: false,
        proposed: [0; NAMES.len()],
        accepted: [0; NAMES.len()],
    };

    /// Tests switch the moves on one at a time.
    pub fn only<'a>(names: impl Iterator<Item = &'a str>) -> Result<Self> {
        let mut moves = Self { in_use: 0, ..Self::ALL };
        for name in names {
            let position = NAMES.iter().position(|known| *known == name);
            moves.in_use |=
                1 << position.ok_or_else(|| Error::Invalid("a move is unknown".to_owned()))?;
        }
        let can_grow = moves.contains(Move::GrowPrune) || moves.contains(Move::Redraw);
        ensure(can_grow, "no move can grow a tree")?;
        Ok(moves)
    }

    #[inline]
    pub fn contains(&self, kind: Move) -> bool {
        self.in_use >> kind as u32 & 1 == 1
    }

    /// Counts one proposal, and passes on whether it was accepted.
    #[inline]
    pub fn count(&mut self, kind: Move, accepted: bool) -> bool {
        self.proposed[kind as usize] += 1;
        self.accepted[kind as usize] += u64::from(accepted);
        accepted
    }

    /// Each move's name, proposals and acceptances.
    pub fn counts(&self) -> impl Iterator<Item = (&'static str, u64, u64)> {
        (0..NAMES.len()).map(|i| (NAMES[i], self.proposed[i], self.accepted[i]))
    }
}
