//! Reading a model from R's description of it.

use extendr_api::prelude::*;
use ogbart_core::error::Result as Outcome;
use ogbart_core::family::{NoisePrior, Response};
use ogbart_core::forest::{Effects, ForestPrior};
use ogbart_core::model::{Model, TermKind};
use ogbart_core::prior::{GroupPrior, Sampler};
use ogbart_core::random::Rng;
use ogbart_core::record::Saved;
use ogbart_core::term::ScalePrior;
use rand::SeedableRng;

use crate::fields::{Fields, invalid};

/// What all the chains of a call share.
pub struct Priors {
    pub groups: GroupPrior,
    pub forest: ForestPrior,
}

impl Priors {
    pub fn new(prior: &Fields) -> Outcome<Self> {
        let is_gibbs = prior.text("sampler")? == "gibbs";
        Ok(Self {
            groups: GroupPrior::new(
                prior.list("membership")?.as_memberships(prior.count("variables")?)?,
                [prior.hyperparameter("alpha")?, prior.hyperparameter("psi")?],
                if is_gibbs { Sampler::Gibbs } else { Sampler::Collapsed },
            )?,
            forest: ForestPrior {
                trees: prior.count("trees")?,
                gamma: prior.hyperparameter("gamma")?,
                delta: prior.hyperparameter("delta")?,
                beta: prior.number("beta")?,
                bandwidth: prior.hyperparameter("bandwidth")?,
                bandwidth_spread: prior.number("bandwidth_spread")?,
                leaf_scale: prior.hyperparameter("leaf_scale")?,
                effects: prior
                    .list("effects")
                    .ok()
                    .map(|effects| read_effects(&effects))
                    .transpose()?,
            },
        })
    }
}

/// One chain to run. It keeps R's values alive while other threads borrow them.
pub struct JobFields {
    response: Fields,
    terms: Vec<(String, Fields)>,
    state: Option<Fields>,
    rng: Rng,
}

impl JobFields {
    pub fn new(job: &Fields) -> Outcome<Self> {
        let state = job.optional("state").map(Fields::new).transpose()?;
        let rng = match &state {
            Some(state) => {
                Rng::from_seed(state.bytes("rng")?.try_into().map_err(|_| invalid("rng"))?)
            }
            None => Rng::seed_from_u64(job.number("seed").unwrap_or(0.0) as i64 as u64),
        };
        Ok(Self { response: job.list("response")?, terms: job.lists("terms")?, state, rng })
    }

    pub fn read<'a>(
        &'a self,
        levels: &'a [u32],
        Priors { groups, forest }: &'a Priors,
    ) -> Outcome<(Model<'a>, Option<Saved<'a>>, Rng)> {
        let response = Response {
            family: self.response.text("family")?,
            value: self.response.numbers("value")?,
            side: self.response.numbers("side")?,
            weight: self.response.numbers("weight")?,
            classes: self.response.count("classes")?,
            noise: NoisePrior {
                scale: self.response.number("sigma_scale")?,
                smallest: self.response.number("smallest_sigma")?,
                has_outliers: self.response.flag("outliers")?,
            },
        };
        let terms = self.terms.iter().map(|(name, term)| read_term(name, term));
        let model = Model { groups, forest, response, terms: terms.collect::<Outcome<_>>()? };
        let variables = &groups.memberships.variable;
        let saved = self.state.as_ref().map(|state| state.as_saved(variables, levels));
        Ok((model, saved.transpose()?, self.rng.clone()))
    }
}

fn read_term<'a>(name: &'a str, term: &'a Fields) -> Outcome<(&'a str, TermKind<'a>, ScalePrior)> {
    let scale = ScalePrior { scale: term.hyperparameter("scale")?, absent: term.number("absent")? };
    let kind = match term.optional("of_row") {
        Some(_) => TermKind::Intercepts(term.integers("of_row")?, term.count("levels")?),
        None => TermKind::Linear(term.matrix("basis")?),
    };
    Ok((name, kind, scale))
}

fn read_effects(effects: &Fields) -> Outcome<Effects> {
    Ok(Effects { spread: effects.number("spread")?, intercept_sd: effects.number("intercept_sd")? })
}
