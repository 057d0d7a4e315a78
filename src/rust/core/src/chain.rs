//! One Markov chain: for each link its terms and then the family, and last the split prior.

use crate::column::{self, Column};
use crate::data::Design;
use crate::error::Result;
use crate::family::Family;
use crate::kernels::{add_scaled, difference};
use crate::model::Model;
use crate::moves::{Move, Moves};
use crate::parallel::Signal;
use crate::prior::{Branches, SplitPrior};
use crate::random::{Rng, accept, normal, uniform};
use crate::record::{Record, Role, Saved};
use crate::term::{Step, Term};
use crate::tree::Tree;

/// Sweeps between recomputations of the fit, whose running updates gather rounding error.
const REFRESH_INTERVAL: u64 = 256;

/// One sum of terms. Between sweeps its `target` is its fit plus its `residual`.
pub struct Link<'a> {
    pub terms: Vec<Box<dyn Term + 'a>>,
    pub target: Column,
    pub residual: Column,
}

pub struct Chain<'a> {
    pub links: Vec<Link<'a>>,
    /// One for each link.
    pub fits: Vec<Column>,
    family: Box<dyn Family>,
    /// All the forests share it.
    pub splits: SplitPrior<'a>,
    pub moves: Moves,
    pub rng: Rng,
    sweeps: u64,
    is_warming: bool,
    /// Whether a link's size is learned against noise of a fixed size.
    stretches: bool,
    scratch: [Column; 2],
}

impl<'a> Chain<'a> {
    /// Starts from `saved`, or else from trees with one leaf and the prior's typical values.
    pub fn new(
        design: &'a Design,
        model: &Model<'a>,
        moves: Moves,
        saved: Option<Saved>,
        rng: Rng,
    ) -> Result<Self> {
        model.check(design)?;
        let family = model.response.new_family()?;
        let zeros = column::zeros(design.rows);
        let new_link = |_| {
            let terms = model.new_terms(design, &moves)?;
            Ok(Link { terms, target: zeros.clone(), residual: zeros.clone() })
        };
        let mut chain = Self {
            links: (0..family.links()).map(new_link).collect::<Result<_>>()?,
            stretches: family.has_unit_noise()
                && model.forest.leaf_scale.is_learned()
                && moves.contains(Move::Stretch),
            scratch: [zeros.clone(), zeros.clone()],
            fits: vec![zeros; family.links()],
            family,
            splits: SplitPrior::new(model.groups),
            moves,
            rng,
            sweeps: 0,
            is_warming: false,
        };
        if let Some(saved) = saved {
            chain.restore(saved)?;
        }
        let Self { links, fits, family, splits, rng, .. } = &mut chain;
        splits.start(&mut AllTrees(links), rng);
        links.iter().zip(&mut *fits).for_each(|(link, fit)| link.sum_terms(fit));
        family.start(fits, rng);
        for (link, fit) in links.iter_mut().zip(fits) {
            family.draw_target(fit, &mut link.target, rng);
            difference(&mut link.residual, &link.target, fit);
        }
        Ok(chain)
    }

    /// Says that the next sweep is one of a warm-up, which it will bring to `progress`, up to 1.
    pub fn warm_up(&mut self, progress: f64) {
        self.is_warming = progress < 0.7;
        self.family.warm_up(progress);
    }

    pub fn sweep(&mut self, signal: &Signal) -> Result<()> {
        let Self { links, fits, family, splits, moves, rng, sweeps, scratch, .. } = self;
        *sweeps += 1;
        for (link, fit) in links.iter_mut().zip(fits) {
            let Link { terms, target, residual } = link;
            let (family, sweeps, is_warming) = (&mut **family, *sweeps, self.is_warming);
            let mut step =
                Step { target, residual, family, splits, moves, rng, signal, sweeps, is_warming };
            for i in 0..terms.len() {
                let (earlier, rest) = terms.split_at_mut(i);
                rest[0].update(&mut step, earlier)?;
            }
            if sweeps % REFRESH_INTERVAL == 0 {
                link.sum_terms(fit);
            } else {
                difference(fit, target, residual);
            }
            if self.stretches {
                moves.count(Move::Stretch, link.try_stretch(fit, family, scratch, rng));
            }
            family.update(fit, &mut link.target, rng);
            difference(&mut link.residual, &link.target, fit);
        }
        splits.update(&mut AllTrees(links), moves, rng);
        Ok(())
    }

    pub fn record(&mut self, record: &mut Record) -> Result<()> {
        self.family.record(record);
        self.links
            .iter_mut()
            .flat_map(|link| &mut link.terms)
            .try_for_each(|term| term.record(record))?;
        self.splits.record(record);
        record.put("log_likelihood", Role::Number, [self.family.log_likelihood(&self.fits)]);
        Ok(())
    }

    fn restore(&mut self, mut saved: Saved) -> Result<()> {
        self.family.restore(&mut saved)?;
        let mut terms = self.links.iter_mut().flat_map(|link| &mut link.terms);
        terms.try_for_each(|term| term.restore(&mut saved))?;
        self.splits.restore(&mut saved)?;
        saved.trees.finish()
    }
}

impl Link<'_> {
    pub fn sum_terms(&self, fit: &mut Column) {
        fit.fill(Default::default());
        self.terms.iter().for_each(|term| term.add_fit(fit));
    }

    /// Proposes to multiply the whole fit by one factor. Where classes nearly separate, the latent
    /// target would hardly let it grow or shrink, so that is integrated out.
    fn try_stretch(
        &mut self,
        fit: &mut Column,
        family: &mut dyn Family,
        [stretched, scratch]: &mut [Column; 2],
        rng: &mut Rng,
    ) -> bool {
        let factor = (0.6 * uniform(rng).powi(2) * normal(rng)).exp();
        let before = family.sum_row_likelihoods(fit, scratch);
        let mut stretch = |family: &mut dyn Family, factor| {
            self.terms.iter_mut().map(|term| term.stretch(factor)).sum::<f64>()
                + family.stretch(factor)
        };
        let prior = stretch(family, factor);
        stretched.fill(Default::default());
        add_scaled(stretched, std::iter::once((&**fit, factor)));
        let accepted = accept(rng, prior + family.sum_row_likelihoods(stretched, scratch) - before);
        if accepted {
            std::mem::swap(fit, stretched);
        } else {
            stretch(family, factor.recip());
        }
        accepted
    }
}

struct AllTrees<'s, 'a>(&'s mut [Link<'a>]);

impl Branches for AllTrees<'_, '_> {
    fn trees(&mut self) -> impl Iterator<Item = &mut Tree> {
        self.0.iter_mut().flat_map(|link| &mut link.terms).flat_map(|term| term.trees())
    }
}
