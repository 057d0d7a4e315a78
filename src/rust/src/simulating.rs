//! Forests from the prior, for R.

use extendr_api::prelude::*;
use ogbart_core::error::{Error as Failure, ensure_memory};
use ogbart_core::forest::PriorForests;
use ogbart_core::random::Rng;
use ogbart_core::tree::StoredTrees;
use rand::SeedableRng;

use crate::boundary::{guarded, not_interrupted};
use crate::fields::Fields;
use crate::models::Priors;

/// The `sizes` of each of `draws` forests, and the `last` of them.
#[extendr]
fn rust_prior_forests(arguments: Robj) -> Robj {
    guarded(|| {
        let arguments = Fields::new(&arguments)?;
        let priors = Priors::new(&arguments.list("prior")?)?;
        let draws = arguments.count("draws")?;
        ensure_memory(48 * draws)?;
        let mut rng = Rng::seed_from_u64(arguments.number("seed")? as i64 as u64);
        let mut forests = PriorForests::new(&priors.groups, &priors.forest);
        let mut sizes: [Vec<i32>; 3] = Default::default();
        for _ in 0..draws {
            if !not_interrupted(0) {
                return Err(Failure::Interrupted);
            }
            forests.draw(&mut rng);
            sizes.iter_mut().zip(forests.sizes()).for_each(|(all, size)| all.push(size as i32));
        }
        let mut last = StoredTrees::default();
        forests.trees.iter().try_for_each(|tree| last.push(tree))?;
        let [branches, groups, variables] = sizes;
        Ok(list!(
            sizes = list!(branches = branches, groups = groups, variables = variables),
            last = list!(node = last.node, value = last.value, bandwidth = last.bandwidth)
        )
        .into())
    })
}

extendr_module! {
    mod simulating;
    fn rust_prior_forests;
}
