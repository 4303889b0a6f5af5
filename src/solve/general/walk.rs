//! A depth-first walk through one branch, in plain code or in lanes.

use std::ops::ControlFlow;

use super::in_lanes::{LanePlan, LaneWalk};
use super::network::Network;
use super::plain_walk::PlainWalk;
use super::weights::Weights;
use crate::model::Mask;
use crate::random::Rng;
use crate::simd::Level;
use crate::solve::Branch;

/// A network, and the way to walk with it.
pub(in crate::solve) struct Walker<'a> {
    network: &'a Network<'a>,
    in_lanes: Option<(LanePlan<'a>, Level)>,
}

impl<'a> Walker<'a> {
    /// It uses lanes if the level has vectors and the rules fit into them.
    pub fn new(network: &'a Network<'a>, level: Level) -> Self {
        let plan = if matches!(level, Level::Scalar) { None } else { LanePlan::new(network) };
        Self { network, in_lanes: plan.map(|plan| (plan, level)) }
    }

    pub fn first_weights(&self) -> Weights {
        Weights::new(self.network)
    }

    /// With `rng`, the walk is a plain one, and the digit to try first in a cell is a random one.
    pub(super) fn begin<'w>(&'w self, branch: Branch, rng: Option<&'w mut Rng>) -> Box<dyn Walk + 'w> {
        match &self.in_lanes {
            Some((plan, level)) if rng.is_none() => Box::new(LaneWalk::new(plan, *level, &branch)),
            _ => Box::new(PlainWalk::new(self.network, branch, rng)),
        }
    }
}

/// Takes a solution, as a single candidate for each cell. It may stop the walk.
pub(super) type OnSolution<'a> = dyn FnMut(&[Mask]) -> ControlFlow<()> + 'a;

pub(super) enum Pause {
    Finished,
    /// By whoever takes the solutions. The walk cannot go on.
    Stopped,
    /// It has made this many guesses, and has more to explore.
    Guessed(u64),
}

pub(super) trait Walk {
    /// How many guesses to allow between two looks at the clock.
    fn guesses_in_a_tick(&self) -> u64;

    /// Pauses once it has made `most_guesses`, or a few more.
    fn go_on(&mut self, weights: &mut Weights, most_guesses: u64, on_solution: &mut OnSolution<'_>) -> Pause;

    /// Takes out the oldest branch, which tends to be the largest, unless it is the only one.
    fn cut_oldest(&mut self) -> Option<Branch>;

    /// Candidates that cover all that is still to explore.
    fn candidates_left(&self) -> Vec<Mask>;
}
