//! The leading principal components of the scaled predictors.

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatRef, Par, Side};
use rand::SeedableRng;

use super::Design;
use crate::column::{self, Column};
use crate::error::{Error, Result, ensure_memory};
use crate::random::{Rng, normal};

/// Variables multiplied together.
const PANEL: usize = 128;
/// Extra directions and passes of the subspace iteration. The components need not be exact, since
/// the model is defined by whichever loadings come out.
const SPARE: usize = 8;
const PASSES: usize = 2;

pub struct Components {
    /// Per variable: the mean of its scaled values.
    pub center: Vec<f64>,
    /// Variables × components; zero for a factor.
    pub loadings: Mat<f32>,
    /// Rows × components.
    pub scores: Mat<f32>,
}

impl Components {
    /// At most `wanted` of them. `check` is called often, and may stop the work.
    pub fn new(design: &Design, wanted: usize, check: impl Fn() -> Result<()>) -> Result<Self> {
        let (rows, variables) = (design.rows, design.variables());
        let width = (wanted + SPARE).min(rows).min(variables);
        ensure_memory(4 * (rows * (PANEL + 4 * width) + 3 * variables * width))?;
        let scratch = &mut Column::default();
        let center: Vec<f64> = (0..variables).map(|j| mean(scaled(design, j, scratch))).collect();
        let mut panel = Mat::zeros(rows, PANEL);
        let mut across = Mat::<f32>::zeros(variables, width);
        // Sets `across` to X' times `within`, and returns X times that.
        let mut pass = |within: MatRef<f32>| {
            let mut product = Mat::zeros(rows, width);
            for first in (0..variables).step_by(PANEL) {
                check()?;
                let count = PANEL.min(variables - first);
                for (k, j) in (first..first + count).enumerate() {
                    let (is_numeric, center) = (design.levels[j] == 0, center[j] as f32);
                    for (out, &x) in
                        panel.col_as_slice_mut(k).iter_mut().zip(scaled(design, j, scratch))
                    {
                        *out = if is_numeric && !x.is_nan() { x - center } else { 0.0 };
                    }
                }
                let (x, mut part) = (panel.subcols(0, count), across.subrows_mut(first, count));
                matmul(&mut part, Accum::Replace, x.transpose(), within, 1.0, Par::Seq);
                matmul(&mut product, Accum::Add, x, &part, 1.0, Par::Seq);
            }
            Ok(product)
        };
        let mut rng = Rng::seed_from_u64(0);
        let mut product = pass(Mat::from_fn(rows, width, |_, _| normal(&mut rng) as f32).as_ref())?;
        for _ in 0..PASSES {
            product = pass(product.qr().compute_thin_Q().as_ref())?;
        }
        let eigen = (across.transpose() * &across).self_adjoint_eigen(Side::Lower);
        let eigen =
            eigen.map_err(|_| Error::Invalid("X has no principal components".to_owned()))?;
        let variance = |k: usize| eigen.S()[width - 1 - k];
        let kept = (0..wanted.min(width)).take_while(|&k| variance(k) > 1e-5 * variance(0)).count();
        let rotation =
            Mat::from_fn(width, kept, |i, k| eigen.U()[(i, width - 1 - k)] / variance(k).sqrt());
        Ok(Self { center, loadings: across * &rotation, scores: product * &rotation })
    }
}

fn scaled<'a>(design: &'a Design, variable: usize, scratch: &'a mut Column) -> &'a [f32] {
    &column::values(design.feature(variable as u32).expand(scratch).values)[..design.rows]
}

fn mean(values: &[f32]) -> f64 {
    let present = values.iter().filter(|value| !value.is_nan());
    let (count, sum) = present.fold((0.0, 0.0), |(n, sum), &x| (n + 1.0, sum + f64::from(x)));
    sum / f64::max(count, 1.0)
}
