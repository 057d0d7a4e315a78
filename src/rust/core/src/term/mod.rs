//! What adds to a link. The forest is a term too, and large enough for a module of its own.

mod intercepts;
mod interface;
mod linear;
mod shrunken;

pub use intercepts::Levels;
pub use interface::{Collapsible, Step, Term};
pub use linear::Rotated;
pub use shrunken::{ScalePrior, Shrunken};
