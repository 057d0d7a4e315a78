//! The bridge from R to `ogbart-core`: conversion, interrupts and progress. Nothing statistical.

mod boundary;
mod classes;
mod explaining;
mod fields;
mod finding;
mod memory;
mod models;
mod noise;
mod packing;
mod predicting;
mod sampling;
mod simulating;
mod splits;

use extendr_api::prelude::*;

extendr_module! {
    mod ogbart;
    use boundary;
    use classes;
    use finding;
    use explaining;
    use memory;
    use noise;
    use packing;
    use predicting;
    use sampling;
    use simulating;
    use splits;
}
