//! The noise around the link, for R's predictions.

use extendr_api::prelude::*;
use ogbart_core::error::ensure;
use ogbart_core::predictive::{Noise, Predictive};

use crate::boundary::guarded;
use crate::fields::{Fields, invalid, new_numbers};

/// The `output` at each element of `x`, which is draws by rows. Quantiles take `x` as the link, and
/// are rows by `probs`.
#[extendr]
fn rust_noise(arguments: Robj) -> Robj {
    guarded(|| {
        let arguments = Fields::new(&arguments)?;
        let (x, weights) = (arguments.numbers("x")?, arguments.numbers("weights")?);
        let draws = arguments.numbers("sigma")?.iter().zip(arguments.numbers("outlier_rate")?);
        let noises: Vec<Noise> =
            draws.map(|(&sigma, &outlier_rate)| Noise { sigma, outlier_rate }).collect();
        let sizes_agree = !noises.is_empty() && x.len() == noises.len() * weights.len();
        ensure(sizes_agree, "the draws of the noise do not fit those of the link")?;
        let rows = || x.chunks(noises.len()).zip(weights);
        let output: fn(Noise, f64) -> f64 = match arguments.text("output")? {
            "log_density" => Noise::log_density,
            "log_below" => Noise::log_below,
            "width" => Noise::width,
            "quantiles" => {
                let (probs, normal) = (arguments.numbers("probs")?, arguments.numbers("normal")?);
                let noises = &noises;
                let quantiles = probs.iter().zip(normal).flat_map(|(&p, &z)| {
                    rows().map(move |(links, &weight)| {
                        Predictive { links, noises, weight }.quantile(p, z)
                    })
                });
                return collect(weights.len() * probs.len(), quantiles);
            }
            _ => return Err(invalid("output")),
        };
        let cells = rows().flat_map(|(x, weight)| {
            let unit = weight.sqrt().recip();
            let weighted = move |noise: &Noise| Noise { sigma: noise.sigma * unit, ..*noise };
            x.iter().zip(&noises).map(move |(&x, noise)| output(weighted(noise), x))
        });
        collect(x.len(), cells)
    })
}

fn collect(len: usize, values: impl Iterator<Item = f64>) -> ogbart_core::error::Result<Robj> {
    new_numbers(len, |out| {
        out.iter_mut().zip(values).for_each(|(slot, value)| *slot = value);
        Ok(())
    })
}

extendr_module! {
    mod noise;
    fn rust_noise;
}
