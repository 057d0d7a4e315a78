//! A sum of soft trees, with its caches and its moves.

mod evidence;
mod moves;
mod parameters;
mod prior;
mod simulation;
mod state;
mod sweep;

pub use prior::{Effects, ForestPrior};
pub use simulation::PriorForests;
pub use sweep::Forest;
