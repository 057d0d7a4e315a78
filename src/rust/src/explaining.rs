//! Shapley values, effects and interactions for R.

use extendr_api::prelude::*;
use ogbart_core::error::Result as Outcome;
use ogbart_core::explain::{Explainer, Occurrences, Pair, Players};
use ogbart_core::parallel::Workers;

use crate::boundary::{guarded, not_interrupted};
use crate::fields::{Fields, invalid, new_numbers};
use crate::predicting::{StoredFit, as_background, wanted};

#[extendr]
fn rust_explain(arguments: Robj) -> Robj {
    guarded(|| {
        let arguments = Fields::new(&arguments)?;
        let fit = StoredFit::new(&arguments)?;
        let of_membership = arguments.unsigned("players", 1)?;
        let wanted = wanted(&arguments)?;
        let players = Players { of_membership: &of_membership, wanted: &wanted };
        let workers =
            &Workers { threads: arguments.count("threads")?, keep_going: &not_interrupted };
        let (posterior, reference) = (fit.posterior()?, arguments.predictors("reference")?);
        let background = match arguments.optional("loadings") {
            Some(_) => Some((as_background(&arguments, reference)?, arguments.matrix("effects")?)),
            None => None,
        };
        let explainer = Explainer::new(posterior, background, players, reference, workers)?;
        let scaled_rows = || explainer.scale(arguments.predictors("x")?, workers);
        match arguments.text("output")? {
            "shapley_means" => {
                let x = scaled_rows()?;
                new_numbers(x.rows * wanted.len(), |out| explainer.shapley_means(&x, out, workers))
            }
            "shapley_intervals" => {
                let (x, tail) = (scaled_rows()?, arguments.number("tail")?);
                new_numbers(2 * x.rows * wanted.len(), |out| {
                    explainer.shapley_intervals(&x, tail, out, workers)
                })
            }
            "main_effects" => occurrence_list(&explainer.main_effects(&scaled_rows()?, workers)?),
            "weighted_shapley" => {
                occurrence_list(&explainer.weighted_shapley(arguments.matrix("weights")?, workers)?)
            }
            "pairs" => Ok(pair_list(&explainer.pairs(workers)?)),
            _ => Err(invalid("output")),
        }
    })
}

/// Each occurrence's player and draw, from 1, and all their values in turn.
fn occurrence_list(found: &[Occurrences]) -> Outcome<Robj> {
    let players =
        found.iter().zip(1..).flat_map(|(one, player)| one.draws.iter().map(move |_| player));
    let draws = found.iter().flat_map(|one| &one.draws).map(|&draw| draw as i32 + 1);
    let values = new_numbers(found.iter().map(|one| one.values.len()).sum(), |out| {
        out.iter_mut().zip(found.iter().flat_map(|one| &one.values)).for_each(|(out, &v)| *out = v);
        Ok(())
    })?;
    let (players, draws): (Vec<i32>, Vec<i32>) = (players.collect(), draws.collect());
    Ok(list!(player = players, draw = draws, values = values).into())
}

fn pair_list(pairs: &[Pair]) -> Robj {
    let side = |k: usize| pairs.iter().map(|pair| pair.players[k] as i32 + 1).collect::<Vec<_>>();
    let variances: Vec<f64> = pairs.iter().map(|pair| pair.variance).collect();
    list!(first = side(0), second = side(1), variance = variances).into()
}

extendr_module! {
    mod explaining;
    fn rust_explain;
}
