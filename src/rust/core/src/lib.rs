//! Soft-tree BART with the overlapping group Dirichlet prior, free of R.
//!
//! Start at [`chain::Chain::sweep`]; `docs/architecture.md` has the map.

pub mod chain;
pub mod column;
pub mod data;
pub mod error;
pub mod explain;
pub mod family;
pub mod findings;
pub mod forest;
pub mod kernels;
pub mod model;
pub mod moves;
pub mod parallel;
pub mod predict;
pub mod predictive;
pub mod prior;
pub mod random;
pub mod record;
pub mod run;
pub mod term;
pub mod tree;
