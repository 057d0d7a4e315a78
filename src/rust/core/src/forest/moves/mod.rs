//! The updates of a forest's trees, one kind a file.

mod candidates;
mod handover;
mod informed;
mod joint_leaves;
mod profile;
mod scores;
mod structure;
mod stump;
mod tree_update;

pub use handover::Handover;
pub use informed::{informed_growth, pair};
pub use joint_leaves::JointLeaves;
pub use scores::Scores;
pub use structure::Edit;
pub use stump::{STUMP_STEPS, Stump};
pub use tree_update::TreeUpdate;
