//! A small problem with a factor, missing values, weights, a covariate and overlapping groups.

use ogbart_core::chain::Chain;
use ogbart_core::data::{Design, RawMatrix};
use ogbart_core::family::{NoisePrior, Response};
use ogbart_core::forest::{Effects, ForestPrior};
use ogbart_core::model::{Model, TermKind};
use ogbart_core::moves::Moves;
use ogbart_core::parallel::Workers;
use ogbart_core::prior::Hyperparameter::{Beta, Exponential, Fixed, HalfCauchy};
use ogbart_core::prior::{GroupPrior, Memberships, Sampler};
use ogbart_core::random::{Rng, normal, uniform};
use ogbart_core::term::ScalePrior;
use rand::SeedableRng;

pub const ROWS: usize = 70;
pub const LEVELS: [u32; 6] = [0, 0, 0, 0, 0, 4];

pub struct Problem {
    pub design: Design,
    pub groups: GroupPrior,
    pub forest: ForestPrior,
    family: &'static str,
    value: Vec<f64>,
    side: Vec<f64>,
    pub weight: Vec<f64>,
    covariate: Vec<f64>,
}

impl Problem {
    pub fn new(family: &'static str, noise: f64, sampler: Sampler) -> Self {
        let mut rng = Rng::seed_from_u64(1);
        let mut x: Vec<f64> = (0..ROWS * 5).map(|_| uniform(&mut rng)).collect();
        x.extend((0..ROWS).map(|i| (1 + i % 4) as f64));
        x[2 * ROWS..2 * ROWS + 9].fill(f64::NAN);
        let y: Vec<f64> =
            (0..ROWS).map(|i| x[i] * x[ROWS + i] - 0.3 + noise * normal(&mut rng)).collect();
        let (value, side): (Vec<f64>, Vec<f64>) = (0..ROWS)
            .map(|i| match family {
                "probit" => (0.0, y[i].signum()),
                "survival" if i % 3 == 0 => (y[i] - 0.1, 1.0),
                _ => (y[i], 0.0),
            })
            .unzip();
        let weight: Vec<f64> = (0..ROWS).map(|i| (1 + i % 2) as f64).collect();
        let covariate: Vec<f64> = (0..ROWS).map(|_| normal(&mut rng)).collect();
        let workers = Workers { threads: 2, keep_going: &|_| true };
        let memberships = Memberships::new(
            vec![0, 0, 0, 1, 1, 1, 1, 2],
            vec![0, 1, 2, 0, 1, 3, 4, 5],
            vec![0.25, 0.25, 0.5, 0.125, 0.125, 0.5, 0.25, 1.0],
            vec![0.3, 0.5, 0.2],
            LEVELS.len(),
        );
        Self {
            design: Design::new(
                RawMatrix::new(&x, ROWS, 6).unwrap().into(),
                &LEVELS,
                0.5,
                &workers,
            )
            .unwrap(),
            groups: GroupPrior::new(
                memberships.unwrap(),
                [Exponential { mean: 2.0 }, Exponential { mean: 3.0 }],
                sampler,
            )
            .unwrap(),
            // The paper's sampler goes with the paper's trees.
            forest: ForestPrior {
                trees: 6,
                gamma: Beta { a: 2.0, b: 1.0 },
                delta: Fixed(0.95),
                beta: 2.0,
                bandwidth: Exponential { mean: 0.1 },
                bandwidth_spread: 0.0,
                leaf_scale: HalfCauchy { scale: 0.2 },
                effects: (sampler == Sampler::Collapsed)
                    .then_some(Effects { spread: 0.5, intercept_sd: 0.5 }),
            },
            family,
            value,
            side,
            weight,
            covariate,
        }
    }

    pub fn chain(&self) -> Chain<'_> {
        let Self { design, groups, forest, family, value, side, weight, covariate } = self;
        let basis = RawMatrix::new(covariate, ROWS, 1).unwrap();
        let model = Model {
            groups,
            forest,
            response: Response {
                family,
                value,
                side,
                weight,
                classes: 0,
                noise: NoisePrior {
                    scale: 0.3,
                    smallest: 0.0,
                    has_outliers: forest.effects.is_some(),
                },
            },
            terms: vec![(
                "covariates",
                TermKind::Linear(basis),
                ScalePrior { scale: Fixed(1.0), absent: 0.0 },
            )],
        };
        Chain::new(design, &model, Moves::ALL, None, Rng::seed_from_u64(2)).unwrap()
    }
}
