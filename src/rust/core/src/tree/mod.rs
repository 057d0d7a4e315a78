//! A soft decision tree.

mod cuts;
mod leaves;
mod nodes;
mod reach;
mod stored;
mod tiles;

pub use leaves::{LeafPosterior, Precisions, is_too_large, reset};
pub use nodes::{MAX_DEPTH, Node, Rule, Test, Tree};
pub use reach::{ReachCache, TILED_ROWS};
pub use stored::{StoredTrees, TreeReader};
pub use tiles::Rows;
