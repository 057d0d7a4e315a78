//! Running chains for R.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use extendr_api::prelude::*;
use ogbart_core::chain::Chain;
use ogbart_core::data::{Components, Design};
use ogbart_core::error::{Error as Failure, Result as Outcome, ensure_memory, threads_that_fit};
use ogbart_core::model::Model;
use ogbart_core::moves::Moves;
use ogbart_core::parallel::Workers;
use ogbart_core::random::Rng;
use ogbart_core::record::{Record, Saved};
use ogbart_core::run::{Run, Schedule, run};

use crate::boundary::{completes, guarded, not_interrupted};
use crate::fields::{Fields, invalid, new_numbers};
use crate::models::{JobFields, Priors};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

/// The scaled predictors, held only while a fit runs.
type DesignSlot = RefCell<Option<Design>>;

#[extendr]
fn rust_design(arguments: Robj) -> Robj {
    guarded(|| {
        let arguments = Fields::new(&arguments)?;
        let workers =
            Workers { threads: arguments.count("threads")?, keep_going: &not_interrupted };
        let design = Design::new(
            arguments.predictors("x")?,
            &arguments.unsigned("levels", 0)?,
            arguments.number("linear_share")?,
            &workers,
        )?;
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
fn rust_components(arguments: Robj) -> Robj {
    guarded(|| {
        let arguments = Fields::new(&arguments)?;
        let slot = design_slot(&arguments)?;
        let design = slot.borrow();
        let design = design.as_ref().ok_or_else(|| invalid("design"))?;
        let check = || not_interrupted(0).then_some(()).ok_or(Failure::Interrupted);
        let Components { center, loadings, scores } =
            Components::new(design, arguments.count("count")?, check)?;
        let count = scores.ncols();
        let [loadings, scores] = [loadings, scores].map(|matrix| {
            new_numbers(matrix.nrows() * count, |out| {
                let values = (0..count).flat_map(|k| matrix.col_as_slice(k));
                out.iter_mut().zip(values).for_each(|(out, &value)| *out = f64::from(value));
                Ok(())
            })
        });
        Ok(list!(count = count as i32, center = center, loadings = loadings?, scores = scores?)
            .into())
    })
}

#[extendr]
fn rust_run(arguments: Robj) -> Robj {
    guarded(|| {
        let arguments = Fields::new(&arguments)?;
        let slot = design_slot(&arguments)?;
        let design = slot.borrow();
        let design = design.as_ref().ok_or_else(|| invalid("design"))?;
        let priors = Priors::new(&arguments.list("prior")?)?;
        let jobs = arguments.lists("jobs")?;
        let jobs: Vec<_> =
            jobs.iter().map(|(_, job)| JobFields::new(job)).collect::<Outcome<_>>()?;
        let jobs: Vec<_> =
            jobs.iter().map(|job| job.read(&design.levels, &priors)).collect::<Outcome<_>>()?;
        let (first, ..) = jobs.first().ok_or_else(|| invalid("jobs"))?;
        let links = first.response.new_family()?.links();
        let runs = run_jobs(jobs, design, links, &arguments)?;
        ensure_memory(runs.iter().map(written_bytes).sum())?;
        Ok(List::from_values(runs.into_iter().map(write_run)).into())
    })
}

#[extendr]
fn rust_sweep_work(arguments: Robj) -> Robj {
    guarded(|| {
        let arguments = Fields::new(&arguments)?;
        let priors = Priors::new(&arguments.list("prior")?)?;
        let job = JobFields::new(&arguments.list("job")?)?;
        let (model, ..) = job.read(&[], &priors)?;
        Ok(model.sweep_work(&*model.response.new_family()?).into())
    })
}

fn design_slot(arguments: &Fields) -> Outcome<ExternalPtr<DesignSlot>> {
    let pointer = arguments.optional("design").and_then(|value| value.clone().try_into().ok());
    pointer.ok_or_else(|| invalid("design"))
}

fn run_jobs(
    jobs: Vec<(Model, Option<Saved>, Rng)>,
    design: &Design,
    links: usize,
    arguments: &Fields,
) -> Outcome<Vec<Run>> {
    let names = arguments.optional("moves").and_then(Robj::as_str_iter);
    let mut moves = names.map_or(Ok(Moves::ALL), Moves::only)?;
    moves.always_tiled = arguments.optional("tiled").is_some();
    let schedule = Schedule {
        warmup: arguments.count("warmup")? as u64,
        draws: arguments.count("draws")?,
        thin: arguments.count("thin")? as u64,
    };
    let threads = threads_that_fit(arguments.count("threads")?.min(jobs.len()), |threads| {
        schedule.bytes(&jobs[0].0, links, jobs.len(), threads)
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
    Workers { threads, keep_going: &keep_going }.map(
        jobs.into_iter(),
        |(model, saved, rng), signal| {
            run(Chain::new(design, &model, moves.clone(), saved, rng)?, schedule, signal)
        },
    )
}

/// An upper bound on what [`write_run`] allocates.
fn written_bytes(Run { draws, .. }: &Run) -> usize {
    let numbers: usize = draws.entries.iter().map(|entry| entry.values.len()).sum();
    12 * draws.trees.node.len() + 8 * (draws.trees.bandwidth.len() + numbers)
}

fn write_run(Run { draws, state, rng, moves }: Run) -> Robj {
    let roles: Vec<String> =
        draws.entries.iter().map(|entry| format!("{:?}", entry.role)).collect();
    let counts = moves
        .counts()
        .map(|(name, proposed, accepted)| (name, Robj::from([proposed as f64, accepted as f64])));
    list!(
        roles = roles,
        draws = write_record(draws, None),
        state = write_record(state, Some(rng)),
        moves = List::from_pairs(counts.collect::<Vec<_>>())
    )
    .into()
}

fn write_record(Record { trees, entries, .. }: Record, rng: Option<Rng>) -> List {
    let mut parts: Vec<(String, Robj)> =
        entries.into_iter().map(|entry| (entry.name, entry.values.into())).collect();
    parts.push(("node".to_owned(), trees.node.into()));
    parts.push(("value".to_owned(), trees.value.into()));
    parts.push(("bandwidth".to_owned(), trees.bandwidth.into()));
    parts.extend(rng.map(|rng| ("rng".to_owned(), Raw::from_bytes(&rng.state()).into())));
    List::from_pairs(parts)
}

extendr_module! {
    mod sampling;
    fn rust_design;
    fn rust_release;
    fn rust_components;
    fn rust_run;
    fn rust_sweep_work;
}
