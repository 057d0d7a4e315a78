//! Running chains for R.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use extendr_api::prelude::*;
use ogbart_core::chain::{Chain, Parameters, Sampler};
use ogbart_core::data::Design;
use ogbart_core::error::{Result as Outcome, ensure_memory, threads_that_fit};
use ogbart_core::family::Observations;
use ogbart_core::forest::TreeReader;
use ogbart_core::model::{Model, Prior, Response};
use ogbart_core::moves::MoveSet;
use ogbart_core::parallel::Workers;
use ogbart_core::random::Rng;
use ogbart_core::run::{Draw, Run, Schedule, run};
use ogbart_core::tree::TreePrior;
use rand::SeedableRng;

use crate::boundary::{completes, guarded, not_interrupted};
use crate::fields::{Fields, invalid};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

/// The scaled predictors, held only while a fit runs.
type DesignSlot = RefCell<Option<Design>>;

#[extendr]
fn rust_design(arguments: Robj) -> Robj {
    guarded(|| {
        let arguments = Fields::new(&arguments)?;
        let workers =
            Workers { threads: arguments.count("threads")?, keep_going: &not_interrupted };
        let design =
            Design::new(arguments.matrix("x")?, &arguments.unsigned("levels", 0)?, &workers)?;
        Ok(ExternalPtr::<DesignSlot>::new(RefCell::new(Some(design))).into())
    })
}

/// R's collector cannot see how large a design is, so it is freed by hand.
#[extendr]
fn rust_release(arguments: Robj) -> Robj {
    guarded(|| {
        design_slot(&Fields::new(&arguments)?)?.take();
        Ok(().into())
    })
}

#[extendr]
fn rust_run(arguments: Robj) -> Robj {
    guarded(|| {
        let arguments = Fields::new(&arguments)?;
        let slot = design_slot(&arguments)?;
        let design = slot.borrow();
        let design = design.as_ref().ok_or_else(|| invalid("design"))?;
        let prior = read_prior(&arguments.list("prior")?, design)?;
        let jobs =
            arguments.optional("jobs").and_then(Robj::as_list).ok_or_else(|| invalid("jobs"))?;
        let jobs: Vec<JobFields> =
            jobs.values().map(|job| JobFields::new(&job)).collect::<Outcome<_>>()?;
        let jobs: Vec<Job> =
            jobs.iter().map(|job| job.read(design, &prior)).collect::<Outcome<_>>()?;
        let runs = run_jobs(jobs, design, &prior, &arguments)?;
        ensure_memory(runs.iter().map(written_bytes).sum())?;
        Ok(List::from_values(runs.into_iter().map(write_run)).into())
    })
}

fn design_slot(arguments: &Fields) -> Outcome<ExternalPtr<DesignSlot>> {
    let pointer = arguments.optional("design").and_then(|value| value.clone().try_into().ok());
    pointer.ok_or_else(|| invalid("design"))
}

fn read_prior(prior: &Fields, design: &Design) -> Outcome<Prior> {
    Ok(Prior {
        trees: prior.count("trees")?,
        tree: TreePrior::new(
            prior.number("gamma")?,
            prior.number("beta")?,
            prior.hyperparameter("bandwidth")?,
        )?,
        memberships: prior.list("membership")?.as_memberships(design.variables())?,
        alpha: prior.hyperparameter("alpha")?,
        psi: prior.hyperparameter("psi")?,
        leaf_scale: prior.number("leaf_scale")?,
        learn_leaf_scale: prior.flag("learn_leaf_scale")?,
        sigma_scale: prior.number("sigma_scale")?,
    })
}

/// One chain to run, as R describes it.
struct JobFields {
    response: Fields,
    state: Option<Fields>,
    rng: Rng,
}

/// The same in a form that can go to another thread.
struct Job<'a> {
    family: &'a str,
    observed: Observations<'a>,
    covariates: ogbart_core::data::RawMatrix<'a>,
    coefficient_sd: f64,
    saved: Option<(Parameters, TreeReader<'a>)>,
    rng: Rng,
}

impl JobFields {
    fn new(job: &Robj) -> Outcome<Self> {
        let job = Fields::new(job)?;
        let state = job.optional("state").map(Fields::new).transpose()?;
        let rng = match &state {
            Some(state) => {
                Rng::from_seed(state.bytes("rng")?.try_into().map_err(|_| invalid("rng"))?)
            }
            None => Rng::seed_from_u64(job.number("seed")? as i64 as u64),
        };
        Ok(Self { response: job.list("response")?, state, rng })
    }

    fn read<'a>(&'a self, design: &'a Design, prior: &'a Prior) -> Outcome<Job<'a>> {
        let read_state = |state: &'a Fields| {
            let parameters = Parameters {
                sigma: state.number("sigma")?,
                leaf_scale: state.number("leaf_scale")?,
                alpha: state.number("alpha")?,
                psi: state.number("psi")?,
                coefficients: state.numbers("coefficients")?.to_vec(),
            };
            Ok((parameters, state.as_trees(&prior.memberships.variable, &design.levels)?))
        };
        let response = &self.response;
        Ok(Job {
            family: response.text("family")?,
            observed: Observations {
                value: response.numbers("value")?,
                side: response.numbers("side")?,
                weight: response.numbers("weight")?,
            },
            covariates: response.matrix("covariates")?,
            coefficient_sd: response.number("coefficient_sd")?,
            saved: self.state.as_ref().map(read_state).transpose()?,
            rng: self.rng.clone(),
        })
    }
}

fn run_jobs(
    jobs: Vec<Job>,
    design: &Design,
    prior: &Prior,
    arguments: &Fields,
) -> Outcome<Vec<Run>> {
    let sampler =
        if arguments.text("sampler")? == "gibbs" { Sampler::Gibbs } else { Sampler::Collapsed };
    let names = arguments.optional("moves").and_then(Robj::as_str_iter);
    let moves = names.map_or(Ok(MoveSet::ALL), MoveSet::from_names)?;
    let schedule = Schedule {
        warmup: arguments.count("warmup")? as u64,
        draws: arguments.count("draws")?,
        thin: arguments.count("thin")? as u64,
    };
    let covariates = jobs.first().map_or(0, |job| job.covariates.columns);
    let threads = threads_that_fit(arguments.count("threads")?.min(jobs.len()), |threads| {
        schedule.bytes(design, prior, covariates, jobs.len(), threads)
    })?;

    let progress = arguments.optional("progress").and_then(Robj::as_function);
    let last_report = Cell::new(Instant::now());
    let keep_going = |sweeps: u64| {
        let is_due = last_report.get().elapsed() > PROGRESS_INTERVAL;
        let report = |progress: &Function| {
            last_report.set(Instant::now());
            completes(
                &Language::from_values([Robj::from(progress.clone()), (sweeps as f64).into()])
                    .into(),
            )
        };
        not_interrupted(sweeps) && progress.as_ref().filter(|_| is_due).is_none_or(report)
    };
    Workers { threads, keep_going: &keep_going }.map(jobs.into_iter(), |job, signal| {
        let response =
            Response::new(job.family, &job.observed, job.covariates, job.coefficient_sd)?;
        let saved = job.saved.as_ref().map(|(parameters, trees)| (parameters, *trees));
        let chain =
            Chain::new(Model::new(design, prior, &response)?, sampler, moves, saved, job.rng)?;
        run(chain, schedule, signal)
    })
}

/// An upper bound on what [`write_run`] allocates.
fn written_bytes(run: &Run) -> usize {
    let per_draw = run.draws.iter().map(|draw| 96 + 24 * draw.parameters.coefficients.len());
    12 * run.trees.node.len() + 8 * run.trees.bandwidth.len() + per_draw.sum::<usize>()
}

fn write_run(Run { trees, draws, rng }: Run) -> Robj {
    let trace = |value: fn(&Draw) -> f64| draws.iter().map(value).collect::<Vec<f64>>();
    let coefficients = draws.iter().flat_map(|draw| draw.parameters.coefficients.iter().copied());
    list!(
        node = trees.node,
        value = trees.value,
        bandwidth = trees.bandwidth,
        sigma = trace(|draw| draw.parameters.sigma),
        leaf_scale = trace(|draw| draw.parameters.leaf_scale),
        alpha = trace(|draw| draw.parameters.alpha),
        psi = trace(|draw| draw.parameters.psi),
        branches = trace(|draw| draw.branches as f64),
        log_likelihood = trace(|draw| draw.log_likelihood),
        coefficients = coefficients.collect::<Vec<f64>>(),
        rng = Raw::from_bytes(&rng.state())
    )
    .into()
}

extendr_module! {
    mod sampling;
    fn rust_design;
    fn rust_release;
    fn rust_run;
}
