//! The probabilities of unordered classes, for R's predictions.

use extendr_api::prelude::*;
use ogbart_core::column::{self, Column};
use ogbart_core::error::{Error as Failure, ensure};
use ogbart_core::kernels::log_class_chances;

use crate::boundary::{guarded, not_interrupted};
use crate::fields::{Fields, new_numbers};

/// Cells that are taken at once.
const PIECE: usize = 1024;

/// From `link`, which is cells by `classes`: every class's probability or, given each cell's
/// `observed` class, the log of that one's.
#[extendr]
fn rust_class_chances(arguments: Robj) -> Robj {
    guarded(|| {
        let arguments = Fields::new(&arguments)?;
        let (link, classes) = (arguments.numbers("link")?, arguments.count("classes")?);
        let cells = link.len() / classes.max(1);
        let observed = arguments.optional("observed").map(|_| arguments.unsigned("observed", 1));
        let observed = observed.transpose()?;
        let is_valid = |observed: &Vec<u32>| {
            observed.len() == cells && observed.iter().all(|&class| (class as usize) < classes)
        };
        ensure(classes > 0 && observed.iter().all(is_valid), "the classes do not fit the links")?;
        new_numbers(if observed.is_some() { cells } else { link.len() }, |out| {
            for start in (0..cells).step_by(PIECE) {
                if !not_interrupted(0) {
                    return Err(Failure::Interrupted);
                }
                let size = PIECE.min(cells - start);
                let at = |class: usize, i: usize| link[class * cells + start + i];
                let own = column::from_fn(size, |i| match &observed {
                    Some(observed) => at(observed[start + i] as usize, i),
                    None => (0..classes).map(|class| at(class, i)).fold(f64::MIN, f64::max),
                });
                let links: Vec<Column> =
                    (0..classes).map(|class| column::from_fn(size, |i| at(class, i))).collect();
                let mut logs = links.clone();
                log_class_chances(&mut logs, &links, &own);
                let log = |class: usize, i: usize| column::values(&logs[class])[i];
                for i in 0..size {
                    if let Some(observed) = &observed {
                        out[start + i] = f64::from(log(observed[start + i] as usize, i).min(0.0));
                        continue;
                    }
                    let slots = (0..classes).map(|class| (class, class * cells + start + i));
                    slots.clone().for_each(|(class, slot)| out[slot] = log(class, i).exp().into());
                    let total: f64 = slots.clone().map(|(_, slot)| out[slot]).sum();
                    slots.for_each(|(_, slot)| out[slot] /= total);
                }
            }
            Ok(())
        })
    })
}

extendr_module! {
    mod classes;
    fn rust_class_chances;
}
