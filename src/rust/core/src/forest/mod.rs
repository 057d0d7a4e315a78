//! A sum of soft trees, with its caches and its moves.

mod moves;
mod prior;
mod simulation;
mod state;
mod sweep;

pub use prior::{ForestPrior, LeafPrior};
pub use simulation::PriorForests;
pub use sweep::Forest;
