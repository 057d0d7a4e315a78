//! The training predictors, scaled once and shared by all chains.

use super::packed::{Packed, Source};
use super::{Feature, Predictors, Scale, check_levels};
use crate::column::{self, Block, Column, blocks_for};
use crate::error::{Result, ensure, ensure_memory, filled};
use crate::kernels::{PANEL, PanelRow, scan};
use crate::parallel::Workers;

/// The 8-bit copy of a rank x is (x − ½) times this.
pub const SCAN_SCALE: f64 = 254.0;

/// The three values of a variable that the scan is exact at lie this far apart. For ranks they are
/// the Gauss-Legendre nodes, and a factor's levels are spread evenly between the outer two.
pub const SCAN_NODE: f64 = 0.387_298_334_620_742;

pub struct Design {
    pub rows: usize,
    /// Per variable: the number of levels of a factor, or zero.
    pub levels: Vec<u32>,
    /// The scaled variables are in `packed` if X is compact, and in `columns` otherwise.
    columns: Vec<Block>,
    packed: Vec<Packed>,
    has_missing: Vec<bool>,
    /// An 8-bit copy for scoring, in which missing values are zero.
    panels: Vec<PanelRow>,
    /// Per variable: the variances of that copy and of its square.
    pub variances: [Column; 2],
}

impl Design {
    pub fn new(
        x: Predictors,
        levels: &[u32],
        linear_share: f64,
        workers: &Workers,
    ) -> Result<Self> {
        ensure(x.rows > 0 && x.columns > 0, "there are no predictors")?;
        check_levels(levels, x.columns)?;
        let blocks = blocks_for(x.rows);
        let panel_count = x.columns.div_ceil(PANEL);
        let plain = if x.is_compact() { 0 } else { x.columns };
        let mut columns = filled(Block::default(), blocks * plain)?;
        let mut panels = filled(PanelRow([0; PANEL]), panel_count * x.rows)?;
        let threads = workers.threads.min(panel_count);
        ensure_memory(threads * x.rows * Scale::BYTES_PER_ROW + 256 * x.columns)?;

        let mut shares = columns.chunks_mut(blocks * PANEL);
        let tasks =
            panels.chunks_mut(x.rows).map(|panel| (shares.next().unwrap_or_default(), panel));
        let parts = workers.map(tasks.enumerate(), |(p, (columns, panel)), signal| {
            let mut scale = Scale::default();
            let (mut has_missing, mut packed) = (Vec::with_capacity(PANEL), Vec::new());
            let (mut columns, mut spare) = (columns.chunks_mut(blocks), column::zeros(x.rows));
            for (lane, j) in (p * PANEL..x.columns).take(PANEL).enumerate() {
                signal.check()?;
                let ranks = &mut column::values_mut(columns.next().unwrap_or(&mut spare))[..x.rows];
                let values = x.column(j);
                scale.fit(&values, levels[j], linear_share);
                scale.apply_to_training(&values, ranks);
                if x.is_compact() {
                    packed.push(Packed::new(x, j, ranks)?);
                }
                let (middle, step) = match f64::from(levels[j]) - 1.0 {
                    ..0.0 => (0.5, 1.0),
                    last => (0.5 * last as f32, (2.0 * SCAN_NODE / last) as f32),
                };
                quantise(ranks.iter().map(|value| (value - middle) * step), lane, panel);
                has_missing.push(ranks.iter().any(|rank| rank.is_nan()));
            }
            Ok((has_missing, packed))
        })?;

        let (has_missing, packed): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        let (has_missing, packed) = (has_missing.concat(), packed.into_iter().flatten().collect());
        let variances = variances(&panels, x.rows);
        Ok(Self {
            rows: x.rows,
            levels: levels.to_vec(),
            columns,
            packed,
            has_missing,
            panels,
            variances,
        })
    }

    /// A rough count of the nanoseconds that scoring every variable takes.
    pub fn scan_work(&self) -> f64 {
        1000.0 + self.variables() as f64 * (1.0 + self.rows as f64 / 50.0)
    }

    pub fn variables(&self) -> usize {
        self.levels.len()
    }

    #[inline]
    pub fn feature(&self, variable: u32) -> Source<'_> {
        let (j, blocks) = (variable as usize, blocks_for(self.rows));
        let has_missing = self.has_missing[j];
        if let Some(packed) = self.packed.get(j) {
            return Source::Packed(packed, has_missing);
        }
        Source::Ready(Feature { values: &self.columns[j * blocks..(j + 1) * blocks], has_missing })
    }

    /// A column with one element per variable, as [`Self::score`] needs.
    pub fn per_variable(&self, value: impl Fn(usize) -> f64) -> Column {
        let padded = self.variables().next_multiple_of(PANEL);
        column::from_fn(padded, |j| if j < self.variables() { value(j) } else { 0.0 })
    }

    /// Sums the odd and even parts of each row's polynomial, at every variable's 8-bit copy.
    pub fn score(&self, coefficients: &[Column; 2], odd: &mut [Block], even: &mut [Block]) {
        scan(&self.panels, self.rows, coefficients.each_ref().map(|column| &**column), odd, even);
    }
}

fn variances(panels: &[PanelRow], rows: usize) -> [Column; 2] {
    let mut moments = vec![[[0f32; PANEL]; 3]; panels.len() / rows];
    for (panel, [mean, square, fourth]) in panels.chunks(rows).zip(&mut moments) {
        for row in panel {
            for k in 0..PANEL {
                let x = f32::from(row.0[k]);
                (mean[k], square[k], fourth[k]) =
                    (mean[k] + x, square[k] + x * x, fourth[k] + x.powi(4));
            }
        }
    }
    let moment =
        |j: usize, power: usize| f64::from(moments[j / PANEL][power][j % PANEL]) / rows as f64;
    [0, 1].map(|power| {
        column::from_fn(moments.len() * PANEL, |j| {
            (moment(j, power + 1) - moment(j, power).powi(2)).max(0.0)
        })
    })
}

/// Writes one variable into its panel.
fn quantise(centred: impl Iterator<Item = f32>, lane: usize, panel: &mut [PanelRow]) {
    for (row, centred) in panel.iter_mut().zip(centred) {
        let centred = centred * SCAN_SCALE as f32;
        row.0[lane] = (centred + 0.5f32.copysign(centred)) as i8;
    }
}
