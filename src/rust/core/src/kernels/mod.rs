//! The loops over rows and columns.
//!
//! Each is written once, as `name_on` over any instruction set. `pulp` derives `name`, which
//! picks AVX-512, AVX2, NEON or portable code at run time.

mod classes;
mod gates;
mod lanes;
mod moments;
mod normal;
mod products;
mod scan;
mod shares;
mod sums;
#[cfg(test)]
mod tests;

pub use classes::log_class_chances;
pub use gates::{split_by_cut, split_by_levels};
pub use lanes::{Lanes, vectors, vectors_mut};
pub use moments::{add_moments, triangle};
pub use normal::{add_log_normal_cdf, add_squared_error, log_add_exp, log_normal_cdf, normal_cdf};
pub use products::multiply;
pub use scan::{PANEL, PanelRow, candidate_weights, scan};
pub use shares::{NARROWEST, add_left_share};
pub use sums::{TILE, add_scaled, difference, dot, project, total};
