//! The mean over draws of all branches, with as few of them as possible evaluated row by row.

use std::collections::BTreeMap;
use std::ops::Range;

use super::surfaces::{Surface, basis, smooth_variables};
use super::{Branch, Features, Forests, Reaches, add_widened, trees};
use crate::column;
use crate::error::{Result, ensure_memory};
use crate::parallel::Signal;

/// Reading a surface takes about as long as this many trees.
const FEWEST_TREES: usize = 128;
/// Trees that are summed in single precision.
const RUN: usize = 128;
/// Rows whose bases fit the second-level cache, and the most bases that are kept for them.
const BASIS_ROWS: usize = 144;
const MOST_BASES: usize = 16;

pub struct MeanForest<'a> {
    surfaces: Vec<Surface>,
    /// The trees that are in no surface.
    others: Vec<&'a [Branch]>,
    deepest: usize,
    share: f64,
}

impl<'a> MeanForest<'a> {
    pub fn new(forests: &'a Forests) -> Result<Self> {
        ensure_memory(160 * forests.branches().len())?;
        let (deepest, share) = (forests.deepest, 1.0 / forests.draw_count() as f64);
        let (mut smooth, mut others) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for tree in trees(forests.branches()) {
            match smooth_variables(tree) {
                Some([low, high]) => smooth.entry((low, high)).or_default().push(tree),
                None => others.push(tree),
            }
        }
        let mut surfaces = Vec::new();
        for ((low, high), trees) in smooth {
            if trees.len() < FEWEST_TREES {
                others.extend(trees);
            } else {
                surfaces.push(Surface::new([low, high], &trees, share, deepest));
            }
        }
        Ok(Self { surfaces, others, deepest, share })
    }

    /// Adds the mean at `rows` to `out`.
    pub fn add(
        &self,
        features: &Features,
        rows: &Range<usize>,
        out: &mut [f64],
        signal: &Signal,
    ) -> Result<()> {
        let mut reaches = Reaches::new(rows.len(), self.deepest);
        for run in self.others.chunks(RUN) {
            signal.check()?;
            let mut total = column::zeros(rows.len());
            run.iter().for_each(|tree| reaches.add(tree, |j| features.get(j, rows), &mut total));
            add_widened(out, &total, self.share);
        }
        for (first, out) in rows.clone().step_by(BASIS_ROWS).zip(out.chunks_mut(BASIS_ROWS)) {
            signal.check()?;
            let (rows, mut bases) = (first..first + out.len(), BTreeMap::new());
            for surface in &self.surfaces {
                if bases.len() >= MOST_BASES {
                    bases.clear();
                }
                for j in surface.variables {
                    bases.entry(j).or_insert_with(|| basis(features.get(j, &rows).values));
                }
                surface.add(surface.variables.map(|j| &bases[&j]), out);
            }
        }
        Ok(())
    }
}
