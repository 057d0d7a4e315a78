//! The overlapping group Dirichlet prior on which variable a branch uses.

mod explicit;
mod memberships;
mod urn;

pub use explicit::SplitProbabilities;
pub use memberships::Memberships;
pub use urn::Urn;
