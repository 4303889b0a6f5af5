//! The solver for any rules. It strikes the candidates that the rules exclude until nothing changes, and then
//! guesses.
//!
//! `parts` reduces the rules to pairs, equations and a few other kinds of part. `network` lists the parts of each
//! cell, and `board` runs their propagators; `in_lanes` does the same for many branches at once. A slow search starts
//! again a few times, since by then `weights` has learned where the dead ends are. The later runs also use the
//! constraints that `implied` derives.

mod board;
mod implied;
mod in_lanes;
mod network;
mod parts;
mod plain_walk;
mod propagators;
mod sets;
mod sums;
#[cfg(test)]
mod tests;
mod walk;
mod weights;

use std::cell::OnceCell;
use std::ops::ControlFlow;

pub(super) use network::{Derived, Network};
pub(super) use parts::{Pairwise, RuleParts};
pub(super) use walk::Walker;
pub(super) use weights::Weights;

use super::harvest::Harvest;
use super::results::Remainder;
use super::{Deadline, Search, SearchResults, Team};
use crate::model::{Mask, fixed_digit};
use crate::random::Rng;
use crate::simd::Level;
use walk::Pause;

/// The most guesses of the first run. It is plain code with nothing derived, which is the quickest to prepare.
const FIRST_RUN: u64 = 16;
/// The further runs before the last: what each derives, and its most guesses.
const MIDDLE_RUNS: [(Derived, u64); 3] =
    [(Derived::Nothing, 100), (Derived::Quickly, 1000), (Derived::Thoroughly, 4000)];
/// The most guesses of a run that has found the first of many solutions. What is larger becomes a tree.
const COUNTING_RUN: u64 = 4000;

/// Searches the `chosen` puzzles. With `rng`, the digit to try first in a cell is a random one.
///
/// It gives up on a puzzle whose last run takes more than `last_run` guesses. Without that limit, it leaves the
/// last run to a tree, and so it does where there is much to count.
pub(super) fn search(
    level: Level,
    search: Search<'_>,
    parts: &RuleParts<'_>,
    chosen: &[usize],
    last_run: Option<u64>,
    mut rng: Option<&mut Rng>,
    results: &mut SearchResults,
) {
    let stated = Network::new(search.rules, parts, Derived::Nothing);
    let first_walker = Walker::new(&stated, Level::Scalar);
    // Those of a middle run are made when a puzzle first needs them. The last run shares the last of them.
    let networks = MIDDLE_RUNS.map(|_| OnceCell::new());
    let walkers = MIDDLE_RUNS.map(|_| OnceCell::new());
    let walker = |run: usize| {
        let network = match MIDDLE_RUNS[run].0 {
            Derived::Nothing => &stated,
            derived => networks[run].get_or_init(|| Network::new(search.rules, parts, derived)),
        };
        walkers[run].get_or_init(|| Walker::new(network, level))
    };
    for &index in chosen {
        let Some(masks) = first_masks(search, index, parts) else { continue };
        let (weights, deadline) = (first_walker.first_weights(), search.budget.start());
        let mut puzzle = PuzzleSearch { index, masks, weights, deadline, rng: rng.as_deref_mut() };
        let mut end = puzzle.run(&first_walker, FIRST_RUN, results);
        let middle_runs = MIDDLE_RUNS.into_iter().map(|(_, guesses)| guesses).enumerate();
        for (run, guesses) in middle_runs.chain(last_run.map(|guesses| (MIDDLE_RUNS.len() - 1, guesses))) {
            if end == RunEnd::TooManyGuesses && guesses > 0 {
                end = puzzle.run(walker(run), guesses, results);
            }
        }
        match end {
            RunEnd::Finished => {}
            RunEnd::TooManyGuesses if last_run.is_some() => results.give_up(index, deadline.time_left()),
            RunEnd::TooManyGuesses | RunEnd::MuchToCount => {
                results.forget(index);
                let whole = Remainder { branches: vec![puzzle.masks], weights: Some(puzzle.weights) };
                results.set_aside(index, deadline.time_left(), whole);
            }
        }
    }
}

/// The candidates of a puzzle that the rules for single cells allow. `None` if a cell has none.
pub(super) fn first_masks(search: Search<'_>, index: usize, parts: &RuleParts<'_>) -> Option<Vec<Mask>> {
    let mut masks = search.givens.candidates(search.rules.shape(), index);
    masks.iter_mut().zip(&parts.allowed).for_each(|(mask, allowed)| *mask &= allowed);
    (!masks.contains(&0)).then_some(masks)
}

#[derive(PartialEq)]
enum RunEnd {
    Finished,
    TooManyGuesses,
    MuchToCount,
}

/// What a search keeps from one run to the next.
struct PuzzleSearch<'a> {
    index: usize,
    /// The candidates that each run starts from. A run removes those that it has ruled out.
    masks: Vec<Mask>,
    weights: Weights,
    deadline: Deadline<'a>,
    rng: Option<&'a mut Rng>,
}

impl PuzzleSearch<'_> {
    fn run(&mut self, walker: &Walker<'_>, most_guesses: u64, results: &mut SearchResults) -> RunEnd {
        results.forget(self.index);
        let mut walk = walker.begin(self.masks.clone(), self.rng.as_deref_mut());
        let (mut guesses, mut in_solutions) = (0, vec![0; self.masks.len()]);
        loop {
            let mut on_solution = |masks: &[Mask]| {
                in_solutions.iter_mut().zip(masks).for_each(|(digits, mask)| *digits |= mask);
                let write = |cells: &mut [u8]| {
                    cells.iter_mut().zip(masks).for_each(|(cell, &mask)| *cell = fixed_digit(mask))
                };
                if results.add_solution(self.index, write) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            };
            let tick = walk.guesses_in_a_tick().min(most_guesses);
            let Pause::Guessed(more) = walk.go_on(&mut self.weights, tick, &mut on_solution) else {
                return RunEnd::Finished;
            };
            guesses += more;
            if self.deadline.has_passed() {
                results.time_out(self.index);
                return RunEnd::Finished;
            }
            let end = match results.may_start_again(self.index) {
                true if guesses >= most_guesses => RunEnd::TooManyGuesses,
                false if guesses >= COUNTING_RUN => RunEnd::MuchToCount,
                _ => continue,
            };
            self.masks =
                walk.candidates_left().iter().zip(in_solutions).map(|(left, found)| left | found).collect();
            return end;
        }
    }
}

/// Explores the branches that `team` has for this thread. If `is_eager`, it looks up after every guess.
pub(super) fn explore(
    walker: &Walker<'_>,
    weights: &mut Weights,
    harvest: &Harvest<'_>,
    team: &mut dyn Team,
    is_eager: bool,
) {
    let mut cells = Vec::new();
    while let Some(branch) = team.take() {
        let mut walk = walker.begin(branch, None);
        let tick = if is_eager { 1 } else { walk.guesses_in_a_tick() };
        loop {
            let mut found = 0;
            let pause = walk.go_on(weights, tick, &mut |masks| {
                found += 1;
                if harvest.wants_cells() {
                    cells.extend(masks.iter().map(|&mask| fixed_digit(mask)));
                }
                ControlFlow::Continue(())
            });
            harvest.add(found, &cells);
            cells.clear();
            if !matches!(pause, Pause::Guessed(_)) {
                break;
            }
            if harvest.must_stop() {
                return;
            }
            if let Some(branch) = team.wants_branch().then(|| walk.cut_oldest()).flatten() {
                team.give(branch);
            }
        }
    }
}
