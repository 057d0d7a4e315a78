//! The overlapping group Dirichlet prior on which variable a branch uses, and the priors of
//! single numbers.

mod block;
mod explicit;
mod hyperparameter;
mod memberships;
mod regroup;
mod scales;
mod splits;
mod urn;

pub use block::{BranchBlock, Branches};
pub use explicit::SplitProbabilities;
pub use hyperparameter::Hyperparameter;
pub use memberships::Memberships;
pub use scales::{SMALLEST_SCALE, draw_scale};
pub use splits::{GroupPrior, Sampler, SplitPrior};
pub use urn::Urn;
