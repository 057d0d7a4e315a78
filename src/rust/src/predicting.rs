//! Reading stored forests for R.

use extendr_api::prelude::*;
use ogbart_core::error::ensure_memory;
use ogbart_core::parallel::Workers;
use ogbart_core::predict::{Posterior, Predictor, Rows};

use crate::boundary::{guarded, not_interrupted};
use crate::fields::{Fields, invalid, new_numbers};

#[extendr]
fn rust_predict(arguments: Robj) -> Robj {
    guarded(|| {
        let arguments = Fields::new(&arguments)?;
        let (variables, levels) =
            (arguments.unsigned("variable", 1)?, arguments.unsigned("levels", 0)?);
        let forests = arguments.list("forests")?;
        let posterior = Posterior {
            trees: forests.as_trees(&variables, &levels)?,
            trees_per_draw: arguments.count("trees")?,
            coefficients: arguments.matrix("coefficients")?,
            training: arguments.matrix("training")?,
        };
        let rows = Rows {
            x: arguments.matrix("x")?,
            covariates: arguments.matrix("covariates")?,
            shift: arguments.numbers("shift")?,
        };
        let workers =
            Workers { threads: arguments.count("threads")?, keep_going: &not_interrupted };
        let predictor = Predictor::new(posterior, &rows, arguments.flag("probability")?, &workers)?;
        let draws = predictor.draw_count();
        match arguments.text("output")? {
            "draws" => new_numbers(draws * rows.x.rows, |out| predictor.draws(out, &workers)),
            "means" => new_numbers(rows.x.rows, |out| predictor.means(out, &workers)),
            "dependence" => {
                let (held, points) = (arguments.unsigned("held", 1)?, arguments.matrix("points")?);
                new_numbers(draws * points.rows, |out| {
                    predictor.dependence(&held, points, out, &workers)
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
        let (variables, levels) =
            (arguments.unsigned("variable", 1)?, arguments.unsigned("levels", 0)?);
        let forests = arguments.list("forests")?;
        let reader = forests.as_trees(&variables, &levels)?;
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
    fn rust_branches;
}
