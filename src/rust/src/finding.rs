//! Credible sets for R.

use extendr_api::prelude::*;
use ogbart_core::error::ensure_memory;
use ogbart_core::findings::{Items, Rules, credible_sets};

use crate::boundary::guarded;
use crate::fields::{Fields, new_numbers};

/// For each item, the number of the set that holds it, or 0.
#[extendr]
fn rust_credible_sets(arguments: Robj) -> Robj {
    guarded(|| {
        let arguments = Fields::new(&arguments)?;
        let (draw, item) = (arguments.unsigned("draw", 1)?, arguments.unsigned("item", 1)?);
        let draws = arguments.count("draws")?;
        ensure_memory(8 * draw.len() + draws)?;
        let (prior, profiles) = (arguments.numbers("prior")?, arguments.numbers("profiles")?);
        let items = Items::new(draws, &draw, &item, prior, profiles)?;
        let rules = Rules {
            rate: arguments.number("rate")?,
            purity: arguments.number("purity")?,
            max_size: arguments.count("max_size")?,
            min_gain: arguments.number("min_gain")?,
        };
        let sets = credible_sets(&items, rules);
        new_numbers(items.count(), |holder| {
            holder.fill(0.0);
            for (set, number) in sets.iter().zip(1..) {
                set.members.iter().for_each(|&item| holder[item] = f64::from(number));
            }
            Ok(())
        })
    })
}

extendr_module! {
    mod finding;
    fn rust_credible_sets;
}
