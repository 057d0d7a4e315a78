//! Reading stored forests for R.

use extendr_api::prelude::*;
use ogbart_core::data::Predictors;
use ogbart_core::error::{Result as Outcome, ensure_memory};
use ogbart_core::parallel::Workers;
use ogbart_core::predict::{
    Background, Clusters, Linear, Output, Posterior, Predictor, Rows, StoredForests, Training,
};
use ogbart_core::tree::TreeReader;

use crate::boundary::{guarded, not_interrupted};
use crate::fields::{Fields, invalid, new_numbers};

/// The parts of a list of arguments that describe a fit's trees.
pub struct StoredFit<'a> {
    arguments: &'a Fields,
    forests: Fields,
    variables: Vec<u32>,
    levels: Vec<u32>,
}

impl<'a> StoredFit<'a> {
    pub fn new(arguments: &'a Fields) -> Outcome<Self> {
        Ok(Self {
            arguments,
            forests: arguments.list("forests")?,
            variables: arguments.unsigned("variable", 1)?,
            levels: arguments.unsigned("levels", 0)?,
        })
    }

    fn trees(&self) -> Outcome<TreeReader<'_>> {
        self.forests.as_trees(&self.variables, &self.levels)
    }

    /// `link` picks one of a draw's `links` forests.
    pub fn posterior(&self) -> Outcome<Posterior<'_>> {
        let arguments = self.arguments;
        let forests = StoredForests {
            trees: self.trees()?,
            trees_per_forest: arguments.count("trees")?,
            links: arguments.count("links")?,
            link: arguments.count("link")?.checked_sub(1).ok_or_else(|| invalid("link"))?,
            is_contrast: arguments.flag("contrast")?,
        };
        Ok(Posterior {
            forests,
            training: training_rows(arguments)?,
            linear_share: arguments.number("linear_share")?,
        })
    }
}

/// Without them, new rows are taken to be scaled already.
fn training_rows(arguments: &Fields) -> Outcome<Option<Predictors<'_>>> {
    arguments.optional("training").map(|_| arguments.predictors("training")).transpose()
}

pub fn wanted(arguments: &Fields) -> Outcome<Vec<bool>> {
    Ok(arguments.integers("wanted")?.iter().map(|&count| count > 0).collect())
}

pub fn as_background<'a>(arguments: &'a Fields, x: Predictors) -> Outcome<Background<'a>> {
    Background::new(arguments.numbers("center")?, arguments.matrix("loadings")?, x.columns)
}

/// New rows on the scale of the trees or, given loadings, their scores in the dense term.
#[extendr]
fn rust_scale(arguments: Robj) -> Robj {
    guarded(|| {
        let arguments = Fields::new(&arguments)?;
        let (x, levels) = (arguments.predictors("x")?, arguments.unsigned("levels", 0)?);
        let training = Training {
            x: training_rows(&arguments)?,
            levels: &levels,
            linear_share: arguments.number("linear_share")?,
        };
        let workers =
            Workers { threads: arguments.count("threads")?, keep_going: &not_interrupted };
        if arguments.optional("loadings").is_none() {
            let wanted = wanted(&arguments)?;
            return new_numbers(x.rows * x.columns, |out| {
                training.scale_all(x, &wanted, out, &workers)
            });
        }
        let background = as_background(&arguments, x)?;
        new_numbers(x.rows * background.components(), |out| {
            background.scores(training, x, out, &workers)
        })
    })
}

/// The elements of `clusters`, an optional list of lists.
fn cluster_lists(arguments: &Fields) -> Outcome<Vec<Fields>> {
    let lists = arguments.optional("clusters").and_then(Robj::as_list);
    lists.iter().flat_map(List::values).map(|list| Fields::new(&list)).collect()
}

fn as_clusters(list: &Fields) -> Outcome<Clusters<'_>> {
    Ok(Clusters { of_row: list.integers("of_row")?, intercepts: list.matrix("intercepts")? })
}

#[extendr]
fn rust_predict(arguments: Robj) -> Robj {
    guarded(|| {
        let arguments = Fields::new(&arguments)?;
        let (fit, clusters) = (StoredFit::new(&arguments)?, cluster_lists(&arguments)?);
        let x = arguments.predictors("x")?;
        let rows = Rows {
            x,
            linear: Linear {
                columns: arguments.matrix("covariates")?,
                coefficients: arguments.matrix("coefficients")?,
            },
            clusters: clusters.iter().map(as_clusters).collect::<Outcome<_>>()?,
            shift: arguments.numbers("shift")?,
        };
        let workers =
            Workers { threads: arguments.count("threads")?, keep_going: &not_interrupted };
        let output = if arguments.flag("probability")? {
            Output::Probability
        } else {
            Output::Link { unit: arguments.number("unit")? }
        };
        let predictor = Predictor::new(fit.posterior()?, rows, output, &workers)?;
        let draws = predictor.draw_count();
        match arguments.text("output")? {
            "draws" => new_numbers(draws * x.rows, |out| predictor.draws(out, &workers)),
            "means" => new_numbers(x.rows, |out| predictor.means(out, &workers)),
            "dependence" => {
                let (held, points) = (arguments.unsigned("held", 1)?, arguments.matrix("points")?);
                new_numbers(draws * points.rows, |out| {
                    predictor.dependence(
                        (&held, points),
                        arguments.numbers("additions")?,
                        out,
                        &workers,
                    )
                })
            }
            _ => Err(invalid("output")),
        }
    })
}

/// Lists every branch: its tree, its parent's place in the list and its membership, all from 1.
#[extendr]
fn rust_branches(arguments: Robj) -> Robj {
    guarded(|| {
        let arguments = Fields::new(&arguments)?;
        let fit = StoredFit::new(&arguments)?;
        let reader = fit.trees()?;
        ensure_memory(32 * reader.node.len())?;
        let (mut trees, mut parents, mut memberships) = (Vec::new(), Vec::new(), Vec::new());
        let (mut count, mut path) = (0, Vec::new());
        reader.for_each(|tree| {
            count += 1;
            for node in &tree.nodes {
                let Some(rule) = node.rule else { continue };
                path.truncate(node.depth as usize);
                trees.push(count);
                parents.push(path.last().copied().unwrap_or(i32::na()));
                memberships.push(rule.membership as i32 + 1);
                path.push(trees.len() as i32);
            }
        })?;
        Ok(list!(tree = trees, parent = parents, membership = memberships).into())
    })
}

extendr_module! {
    mod predicting;
    fn rust_predict;
    fn rust_scale;
    fn rust_branches;
}
