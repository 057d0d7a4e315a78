//! Draws of π and W for R.

use extendr_api::prelude::*;
use ogbart_core::error::{Error as Failure, ensure, ensure_memory, filled};
use ogbart_core::prior::{SplitProbabilities, Urn};
use ogbart_core::random::Rng;
use rand::SeedableRng;

use crate::boundary::{guarded, not_interrupted};
use crate::fields::{Fields, new_numbers};

#[extendr]
fn rust_split_probabilities(arguments: Robj) -> Robj {
    guarded(|| {
        let arguments = Fields::new(&arguments)?;
        let memberships =
            arguments.list("membership")?.as_memberships(arguments.count("variables")?)?;
        let (alpha, psi) = (arguments.numbers("alpha")?, arguments.numbers("psi")?);
        let counts = arguments.integers("counts")?;
        let (groups, count) = (memberships.lambda.len(), memberships.count());
        let sizes_agree =
            psi.len() == alpha.len() && [0, count * alpha.len()].contains(&counts.len());
        ensure(sizes_agree, "the counts do not fit the groups")?;
        let mut rng = Rng::seed_from_u64(arguments.number("seed")? as i64 as u64);
        let mut pi = filled(0.0, groups * alpha.len())?;
        let omega = new_numbers(count * alpha.len(), |omega| {
            ensure_memory(32 * (groups + count))?;
            for (i, (pi, omega)) in pi.chunks_mut(groups).zip(omega.chunks_mut(count)).enumerate() {
                if !not_interrupted(0) {
                    return Err(Failure::Interrupted);
                }
                let mut urn = Urn::new(&memberships, alpha[i], psi[i]);
                for (membership, &branches) in (0..count as u32).zip(counts.iter().skip(i * count))
                {
                    (0..branches).for_each(|_| urn.add(membership));
                }
                let drawn = SplitProbabilities::new(&urn, &mut rng);
                pi.copy_from_slice(&drawn.pi);
                omega.copy_from_slice(&drawn.omega);
            }
            Ok(())
        })?;
        let pi = new_numbers(pi.len(), |out| {
            out.copy_from_slice(&pi);
            Ok(())
        })?;
        Ok(list!(pi = pi, omega = omega).into())
    })
}

extendr_module! {
    mod splits;
    fn rust_split_probabilities;
}
