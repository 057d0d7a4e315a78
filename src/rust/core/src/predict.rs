//! Evaluating stored forests on new rows.

use std::ops::Range;

use crate::column::{self, BLOCK, Block, Column, blocks_for};
use crate::data::{Feature, RawMatrix, Scale};
use crate::error::{Result, ensure, ensure_memory, filled};
use crate::kernels::{add_scaled, dot, normal_cdf};
use crate::parallel::{Signal, Workers};
use crate::tree::{Node, ReachCache, Rule, Tree, TreeReader};

/// Rows evaluated together; a tree's reaches on them fit the first-level cache.
const TILE_ROWS: usize = 512;

/// The draws of a fit.
#[derive(Clone, Copy)]
pub struct Posterior<'a> {
    pub trees: TreeReader<'a>,
    pub trees_per_draw: usize,
    /// Draws × covariates.
    pub coefficients: RawMatrix<'a>,
    pub training: RawMatrix<'a>,
}

/// New rows. A prediction is the forest, plus the linear terms, plus the shift.
pub struct Rows<'a> {
    pub x: RawMatrix<'a>,
    pub covariates: RawMatrix<'a>,
    pub shift: &'a [f64],
}

pub struct Predictor<'a> {
    posterior: Posterior<'a>,
    rows: usize,
    /// Per variable: its scaled values and whether one is missing, if some tree uses it.
    features: Vec<Option<(Column, bool)>>,
    covariates: Vec<Column>,
    shift: Column,
    /// Whether predictions pass through Φ.
    probability: bool,
}

impl<'a> Predictor<'a> {
    pub fn new(
        posterior: Posterior<'a>,
        rows: &Rows,
        probability: bool,
        workers: &Workers,
    ) -> Result<Self> {
        let Posterior { trees, trees_per_draw, coefficients, training } = posterior;
        let count = rows.x.rows;
        ensure(
            coefficients.rows.checked_mul(trees_per_draw) == Some(trees.trees_left())
                && [rows.x.columns, trees.levels.len()] == [training.columns; 2]
                && rows.covariates.columns == coefficients.columns
                && [rows.covariates.rows, rows.shift.len()] == [count; 2],
            "the parts of the fit do not agree in size",
        )?;
        ensure(is_single_precision(coefficients), "the coefficients are damaged")?;
        ensure(is_single_precision(rows.covariates), "a covariate is too large")?;
        ensure_memory(
            workers.threads * training.rows * Scale::BYTES_PER_ROW
                + 4 * count * (coefficients.columns + 1)
                + 32 * training.columns,
        )?;
        Ok(Self {
            posterior,
            rows: count,
            features: scale_used_variables(posterior, rows.x, workers)?,
            covariates: (0..coefficients.columns)
                .map(|k| column::from_fn(count, |i| rows.covariates.column(k)[i]))
                .collect(),
            shift: column::from_fn(count, |i| rows.shift[i]),
            probability,
        })
    }

    pub fn draw_count(&self) -> usize {
        self.posterior.coefficients.rows
    }

    /// Fills `out`, a column-major matrix of draws × rows.
    pub fn draws(&self, out: &mut [f64], workers: &Workers) -> Result<()> {
        let draws = self.draw_count();
        let tasks = self.tiles().zip(out.chunks_mut((TILE_ROWS * draws).max(1)));
        let fill = |(rows, out): (Range<usize>, &mut [f64]), signal: &Signal| {
            Tile::new(self, rows).for_each_draw(signal, |draw, values| {
                for (row, &value) in out.chunks_exact_mut(draws).zip(values) {
                    row[draw] = f64::from(value);
                }
            })
        };
        workers.map(tasks, fill).map(drop)
    }

    /// Fills `out` with each row's mean over the draws.
    pub fn means(&self, out: &mut [f64], workers: &Workers) -> Result<()> {
        let share = 1.0 / self.draw_count() as f64;
        let fill = |(rows, out): (Range<usize>, &mut [f64]), signal: &Signal| {
            out.fill(0.0);
            Tile::new(self, rows).for_each_draw(signal, |_, values| {
                out.iter_mut()
                    .zip(values)
                    .for_each(|(sum, &value)| *sum += share * f64::from(value));
            })
        };
        workers.map(self.tiles().zip(out.chunks_mut(TILE_ROWS)), fill).map(drop)
    }

    /// Fills `out`, draws × points, with the mean over rows when `variables` are held at each row
    /// of `points`.
    pub fn dependence(
        &self,
        variables: &[u32],
        points: RawMatrix,
        out: &mut [f64],
        workers: &Workers,
    ) -> Result<()> {
        let Posterior { trees, training, .. } = self.posterior;
        let is_known = |&j: &u32| (j as usize) < training.columns;
        ensure(
            points.columns == variables.len() && variables.iter().all(is_known),
            "the grid is invalid",
        )?;
        ensure_memory(training.rows * Scale::BYTES_PER_ROW + 4 * points.rows * points.columns)?;
        let mut scale = Scale::default();
        let mut held = vec![vec![0.0; points.rows]; variables.len()];
        for (k, &j) in variables.iter().enumerate() {
            scale.fit(training.column(j as usize), trees.levels[j as usize]);
            scale.apply(points.column(k), &mut held[k]);
        }
        out.fill(0.0);
        // Each task takes a part of the grid, and every point is summed in the same order.
        let per_task = points.rows.div_ceil(workers.threads.max(1)).max(1);
        let tasks = out.chunks_mut((per_task * self.draw_count()).max(1)).enumerate();
        let fill = |(task, out): (usize, &mut [f64]), signal: &Signal| {
            let held: Vec<&[f32]> = held.iter().map(|values| &values[task * per_task..]).collect();
            self.tiles().try_for_each(|rows| {
                Tile::new(self, rows).add_dependence(variables, &held, out, signal)
            })
        };
        workers.map(tasks, fill).map(drop)
    }

    fn tiles(&self) -> impl ExactSizeIterator<Item = Range<usize>> + Send + use<> {
        let rows = self.rows;
        (0..rows.div_ceil(TILE_ROWS)).map(move |t| t * TILE_ROWS..rows.min((t + 1) * TILE_ROWS))
    }

    fn feature(&self, rule: &Rule, blocks: &Range<usize>) -> Feature<'_> {
        let feature = self.features[rule.variable as usize].as_ref();
        let (values, has_missing) = feature.expect("every used variable is scaled");
        Feature { values: &values[blocks.clone()], has_missing: *has_missing }
    }
}

fn is_single_precision(matrix: RawMatrix) -> bool {
    (0..matrix.columns).flat_map(|k| matrix.column(k)).all(|&value| (value as f32).is_finite())
}

/// Checks every stored tree, and scales the variables that they use.
fn scale_used_variables(
    posterior: Posterior,
    x: RawMatrix,
    workers: &Workers,
) -> Result<Vec<Option<(Column, bool)>>> {
    let Posterior { trees: reader, training, .. } = posterior;
    let mut used = vec![false; x.columns];
    reader.for_each(|tree| tree.rules().for_each(|rule| used[rule.variable as usize] = true))?;

    const PER_TASK: usize = 16;
    let mut features = vec![None; x.columns];
    workers.map(features.chunks_mut(PER_TASK).enumerate(), |(task, features), signal| {
        let mut scale = Scale::default();
        for (feature, j) in features.iter_mut().zip(task * PER_TASK..).filter(|&(_, j)| used[j]) {
            signal.check()?;
            let mut scaled = filled(Block::default(), blocks_for(x.rows))?;
            let values = column::values_mut(&mut scaled);
            scale.fit(training.column(j), reader.levels[j]);
            if std::ptr::eq(x.column(j), training.column(j)) {
                scale.apply_to_training(x.column(j), values);
            } else {
                scale.apply(x.column(j), values);
            }
            let has_missing = values.iter().any(|value| value.is_nan());
            *feature = Some((scaled.into(), has_missing));
        }
        Ok(())
    })?;
    Ok(features)
}

/// The work space for one run of rows.
struct Tile<'p, 'a> {
    predictor: &'p Predictor<'a>,
    blocks: Range<usize>,
    cache: ReachCache,
    reader: TreeReader<'a>,
    tree: Tree,
    total: Column,
}

impl<'p, 'a> Tile<'p, 'a> {
    fn new(predictor: &'p Predictor<'a>, rows: Range<usize>) -> Self {
        Self {
            predictor,
            blocks: rows.start / BLOCK..blocks_for(rows.end),
            cache: ReachCache::new(column::from_fn(rows.len(), |_| 1.0)),
            reader: predictor.posterior.trees,
            tree: Tree::default(),
            total: column::zeros(rows.len()),
        }
    }

    /// Sums the next draw into `total`, but for the trees that `set_aside` takes.
    fn next_draw(&mut self, draw: usize, mut set_aside: impl FnMut(&Tree) -> bool) -> Result<()> {
        let Self { predictor, blocks, cache, reader, tree, total } = self;
        let Posterior { coefficients, trees_per_draw, .. } = predictor.posterior;
        total.copy_from_slice(&predictor.shift[blocks.clone()]);
        let terms = predictor.covariates.iter().enumerate();
        add_scaled(total, terms.map(|(k, x)| (&x[blocks.clone()], coefficients.column(k)[draw])));
        for _ in 0..trees_per_draw {
            reader.read(tree)?;
            if !set_aside(tree) {
                cache.evaluate(tree, |rule| predictor.feature(rule, blocks), total)?;
            }
        }
        Ok(())
    }

    fn for_each_draw(mut self, signal: &Signal, mut take: impl FnMut(usize, &[f32])) -> Result<()> {
        for draw in 0..self.predictor.draw_count() {
            signal.check()?;
            self.next_draw(draw, |_| false)?;
            if self.predictor.probability {
                normal_cdf(&mut self.total);
            }
            take(draw, column::values(&self.total));
        }
        Ok(())
    }

    /// Only the trees that use a held variable are evaluated anew at each point.
    fn add_dependence(
        mut self,
        variables: &[u32],
        held: &[&[f32]],
        out: &mut [f64],
        signal: &Signal,
    ) -> Result<()> {
        let (predictor, draws) = (self.predictor, self.predictor.draw_count());
        let position = |rule: &Rule| variables.iter().position(|&j| j == rule.variable);
        let mut constants = vec![self.total.clone(); variables.len()];
        let mut total = self.total.clone();
        for draw in 0..draws {
            signal.check()?;
            let mut varying = Vec::new();
            self.next_draw(draw, |tree| {
                let varies = tree.rules().any(|rule| position(rule).is_some());
                varying.extend(varies.then(|| tree.clone()));
                varies
            })?;
            for (point, out) in out.chunks_exact_mut(draws).enumerate() {
                for (constant, values) in constants.iter_mut().zip(held) {
                    column::values_mut(constant).fill(values[point]);
                }
                let feature = |rule: &Rule| match position(rule) {
                    Some(k) => {
                        Feature { values: &constants[k], has_missing: held[k][point].is_nan() }
                    }
                    None => predictor.feature(rule, &self.blocks),
                };
                total.copy_from_slice(&self.total);
                for tree in &varying {
                    self.tree.copy_from(tree);
                    self.cache.evaluate(&mut self.tree, feature, &mut total)?;
                }
                if predictor.probability {
                    normal_cdf(&mut total);
                }
                let is_row = self.cache.reach(Node::ROOT);
                out[draw] += dot(&total, is_row) / predictor.rows as f64;
            }
        }
        Ok(())
    }
}
