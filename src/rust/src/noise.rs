//! The noise around the link, for R's predictions.

use extendr_api::prelude::*;
use ogbart_core::error::ensure;
use ogbart_core::predictive::Predictive;

use crate::boundary::guarded;
use crate::fields::{Fields, new_numbers};

/// Quantiles of link plus noise, rows by probabilities. `link` is draws by rows.
#[extendr]
fn rust_predictive_quantiles(arguments: Robj) -> Robj {
    guarded(|| {
        let arguments = Fields::new(&arguments)?;
        let (link, sigmas) = (arguments.numbers("link")?, arguments.numbers("sigma")?);
        let weights = arguments.numbers("weights")?;
        let (probs, normal) = (arguments.numbers("probs")?, arguments.numbers("normal")?);
        let sizes_agree = !sigmas.is_empty() && link.len() == sigmas.len() * weights.len();
        ensure(sizes_agree, "the draws of the noise do not fit those of the link")?;
        new_numbers(weights.len() * probs.len(), |out| {
            let quantiles = probs.iter().zip(normal).flat_map(|(&p, &z)| {
                let rows = link.chunks(sigmas.len()).zip(weights);
                rows.map(move |(links, &weight)| {
                    Predictive { links, sigmas, weight }.quantile(p, z)
                })
            });
            out.iter_mut().zip(quantiles).for_each(|(slot, quantile)| *slot = quantile);
            Ok(())
        })
    })
}

extendr_module! {
    mod noise;
    fn rust_predictive_quantiles;
}
