//! A soft decision tree.

mod cuts;
mod leaves;
mod nodes;
mod reach;
mod stored;

pub use leaves::{LeafPosterior, Precisions, reset};
pub use nodes::{MAX_DEPTH, Node, Rule, Test, Tree};
pub use reach::ReachCache;
pub use stored::{StoredTrees, TreeReader};
