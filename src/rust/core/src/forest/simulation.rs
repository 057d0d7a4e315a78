//! Independent forests from the prior, with no data.

use super::parameters::Parameters;
use super::prior::ForestPrior;
use crate::prior::{GroupPrior, Urn};
use crate::random::{Rng, normal, uniform};
use crate::tree::Tree;

pub struct PriorForests<'a> {
    groups: &'a GroupPrior,
    prior: &'a ForestPrior,
    urn: Urn<'a>,
    /// The latest draw. Every variable splits as a number, and the leaf scale is the prior's.
    pub trees: Vec<Tree>,
}

impl<'a> PriorForests<'a> {
    pub fn new(groups: &'a GroupPrior, prior: &'a ForestPrior) -> Self {
        let urn = Urn::new(&groups.memberships, 1.0, 1.0);
        Self { groups, prior, urn, trees: vec![Tree::default(); prior.trees] }
    }

    pub fn draw(&mut self, rng: &mut Rng) {
        let Self { groups, prior, urn, trees } = self;
        urn.restart([groups.alpha, groups.psi].map(|concentration| concentration.draw(rng)));
        let parameters = Parameters::from_prior(prior, rng);
        for tree in trees {
            parameters.draw_attributes(tree, rng);
            let leaf_sd = parameters.leaf_precision(tree).powf(-0.5);
            tree.regrow(&mut |tree, i| {
                tree.nodes[i].value = leaf_sd * normal(rng);
                if uniform(rng) < parameters.split_probability(tree.nodes[i].depth) {
                    let membership = urn.draw(rng);
                    urn.add(membership);
                    let variable = urn.memberships.variable_of(membership);
                    tree.nodes[i].rule = Some(tree.draw_rule(i, (membership, variable), 0, rng));
                }
            });
        }
    }

    /// The numbers of branches, and of distinct groups and variables, in the latest draw.
    pub fn sizes(&self) -> [usize; 3] {
        let (branches, memberships) = (self.urn.branches(), self.urn.memberships);
        let distinct = |item: &dyn Fn(u32) -> usize| {
            let mut items: Vec<usize> = branches.iter().map(|&branch| item(branch)).collect();
            items.sort_unstable();
            items.dedup();
            items.len()
        };
        let groups = distinct(&|branch| memberships.group_of(branch));
        [branches.len(), groups, distinct(&|branch| memberships.variable_of(branch) as usize)]
    }
}
