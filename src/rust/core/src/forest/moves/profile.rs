//! Each row's log likelihood as a quadratic in one variable, through three constant values of it.
//!
//! The values are symmetric about the middle, so mirroring the variable only flips the linear term's sign.

use crate::column::{self, Block, Column};
use crate::data::{SCAN_NODE, SCAN_SCALE};
use crate::error::Result;
use crate::kernels::add_scaled;

pub struct Profile {
    probe: Column,
    at_probes: [Column; 3],
    coefficients: [Column; 2],
}

impl Profile {
    pub fn new(rows: usize) -> Self {
        Self {
            probe: column::zeros(rows),
            at_probes: std::array::from_fn(|_| column::zeros(rows)),
            coefficients: std::array::from_fn(|_| column::zeros(rows)),
        }
    }

    /// Returns the coefficients of x and x², for x on the scale of the 8-bit copy. `add` adds
    /// each row's log likelihood, with the variable set to its first argument, to its second.
    pub fn fit(
        &mut self,
        levels: u32,
        mut add: impl FnMut(&[Block], &mut [Block]) -> Result<()>,
    ) -> Result<&[Column; 2]> {
        let last = f64::from(levels) - 1.0;
        let middle =
            if levels == 0 { [0.5; 2] } else { [(0.5 * last).floor(), (0.5 * last).ceil()] };
        let ends = if levels == 0 { [0.5 - SCAN_NODE, 0.5 + SCAN_NODE] } else { [0.0, last] };
        // An even number of levels has two in the middle, whose mean stands in.
        let middle = &middle[..1 + usize::from(middle[0] != middle[1])];
        for (probes, values) in [&ends[..1], middle, &ends[1..]].iter().zip(&mut self.at_probes) {
            values.fill(Block::default());
            for &probe in *probes {
                column::values_mut(&mut self.probe).fill(probe as f32);
                add(&self.probe, values)?;
            }
        }
        let curvature = [0.5, -1.0 / middle.len() as f64, 0.5];
        let step = SCAN_NODE * SCAN_SCALE;
        let differences =
            [[-0.5, 0.0, 0.5].map(|w| w / step), curvature.map(|w| w / (step * step))];
        for (coefficients, weights) in self.coefficients.iter_mut().zip(differences) {
            coefficients.fill(Block::default());
            add_scaled(coefficients, self.at_probes.iter().map(|values| &**values).zip(weights));
        }
        Ok(&self.coefficients)
    }
}
