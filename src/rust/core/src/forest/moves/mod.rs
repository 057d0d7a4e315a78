//! The updates of a forest's trees, one kind a file.

mod candidates;
mod handover;
mod informed_growth;
mod joint_leaves;
mod profile;
mod structure;
mod tree_update;

pub use handover::Handover;
pub use informed_growth::InformedGrowth;
pub use joint_leaves::JointLeaves;
pub use tree_update::TreeUpdate;
