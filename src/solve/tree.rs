//! One search as branches, which any number of threads can explore and pass among themselves.

use super::general::{self, Walker, Weights};
use super::harvest::Harvest;
use super::known_counts::{BoxRanks, KnownCounts};
use super::{Branch, Team, branch, lanes};
use crate::model::Rules;
use crate::simd::Level;

/// The solver that explores the branches, with what all its threads share.
pub(super) enum TreeSolver<'a> {
    /// The ranks are for a tree whose solutions are only counted.
    Lanes(Level, Option<BoxRanks>),
    /// The weights are those that the first runs have learned.
    General(Box<Walker<'a>>, Option<Weights>),
}

pub(crate) struct Tree<'a> {
    pub(super) rules: &'a Rules,
    pub(super) solver: TreeSolver<'a>,
    pub(super) harvest: &'a Harvest<'a>,
}

impl Tree<'_> {
    /// Each thread needs its own.
    pub fn explorer(&self) -> Explorer<'_> {
        Explorer { tree: self, weights: None, known: None, is_eager: false }
    }

    /// The same solutions in at least `count` branches, unless there is too little to cut.
    pub fn cut(&self, branches: Vec<Branch>, count: usize) -> Vec<Branch> {
        branch::cut_into(self.rules, branches, count)
    }

    /// The solutions so far.
    pub fn found(&self) -> u64 {
        self.harvest.count().found
    }

    /// Whether the branches that are left are no longer wanted.
    pub fn is_over(&self) -> bool {
        self.harvest.is_over()
    }

    /// Makes every explorer drop its work. The count is then not complete.
    pub fn abandon(&self) {
        self.harvest.cut_short();
    }
}

pub(crate) struct Explorer<'a> {
    tree: &'a Tree<'a>,
    /// What the general solver has learned on this thread.
    weights: Option<Weights>,
    /// The same for the lanes.
    known: Option<KnownCounts>,
    /// It offers a branch after every step, so that tests see many hand-overs in a small search.
    pub is_eager: bool,
}

impl Explorer<'_> {
    /// Explores the branches that `team` has for this thread, until there is none or the search is over.
    pub fn explore(&mut self, team: &mut dyn Team) {
        let Tree { rules, solver, harvest } = self.tree;
        match solver {
            TreeSolver::Lanes(level, ranks) => {
                let known = ranks.map(|ranks| self.known.get_or_insert_with(|| KnownCounts::new(ranks)));
                lanes::explore(*level, rules.shape(), harvest, team, known, self.is_eager);
            }
            TreeSolver::General(walker, learned) => {
                let first_weights = || learned.clone().unwrap_or_else(|| walker.first_weights());
                general::explore(
                    walker,
                    self.weights.get_or_insert_with(first_weights),
                    harvest,
                    team,
                    self.is_eager,
                );
            }
        }
    }
}
