//! Each row's log likelihood as a quadratic in one variable, through three constant values of it.
//!
//! The values are symmetric about ½, so mirroring the variable only flips the linear term's sign.

use crate::column::{self, Block, Column};
use crate::data::SCAN_SCALE;
use crate::error::Result;
use crate::kernels::add_scaled;

/// ½ and ½ ± this are the three Gauss-Legendre nodes, which suit uniform ranks.
const NODE: f64 = 0.387_298_334_620_742;

pub struct Profile {
    probes: [Column; 3],
    at_probes: [Column; 3],
    coefficients: [Column; 2],
}

impl Profile {
    pub fn new(rows: usize) -> Self {
        Self {
            probes: [-NODE, 0.0, NODE].map(|offset| column::from_fn(rows, |_| 0.5 + offset)),
            at_probes: std::array::from_fn(|_| column::zeros(rows)),
            coefficients: std::array::from_fn(|_| column::zeros(rows)),
        }
    }

    /// Returns the coefficients of x and x², for x on the scale of the 8-bit copy. `add` adds
    /// each row's log likelihood, with the variable set to its first argument, to its second.
    pub fn fit(
        &mut self,
        mut add: impl FnMut(&[Block], &mut [Block]) -> Result<()>,
    ) -> Result<&[Column; 2]> {
        for (probe, values) in self.probes.iter().zip(&mut self.at_probes) {
            values.fill(Block::default());
            add(probe, values)?;
        }
        let step = NODE * SCAN_SCALE;
        let differences =
            [[-0.5, 0.0, 0.5].map(|w| w / step), [0.5, -1.0, 0.5].map(|w| w / (step * step))];
        for (coefficients, weights) in self.coefficients.iter_mut().zip(differences) {
            coefficients.fill(Block::default());
            add_scaled(coefficients, self.at_probes.iter().map(|values| &**values).zip(weights));
        }
        Ok(&self.coefficients)
    }
}
