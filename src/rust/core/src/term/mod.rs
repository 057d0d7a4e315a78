//! What adds to a link. The forest is a term too, and large enough for a module of its own.

mod interface;
mod linear;

pub use interface::{Step, Term};
pub use linear::Linear;
