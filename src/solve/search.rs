//! Which solver takes a puzzle, when it gives up, and which solver takes over.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use super::branch::candidate_count;
use super::crew::Alone;
use super::general::{self, Derived, Network, Pairwise, RuleParts, Walker};
use super::harvest::{FreshSolutions, Harvest};
use super::known_counts::rank_boxes;
use super::lanes::LaneWork;
use super::results::{LongSearch, Remainder};
use super::sliced::SliceLimits;
use super::tree::TreeSolver;
use super::{
    Budget, Crew, Goal, MAX_SIDE, SearchResults, SolutionCount, SolutionSink, Tree, backtrack, lanes,
    learning, lone, sliced,
};
use crate::error::{Error, Result};
use crate::kernel::Kernel;
use crate::model::{Givens, Rules, Shape, all_digits};
use crate::random::Rng;
use crate::simd::Level;

/// With fewer puzzles, most lanes would idle.
const FEWEST_FOR_LANES: usize = 16;

/// With fewer puzzles, `sliced` would spend most of its time on the last of them.
const FEWEST_FOR_SLICES: usize = 400;

/// When `lanes` gives up on a puzzle. The hardest known puzzles need about ten ticks.
pub(super) const MOST_LANE_TICKS: u32 = 100;
/// When `backtrack` gives up, counted in cells that it has looked at. That is about 10 ms.
pub(super) const MOST_BACKTRACK_CELLS: usize = 2_000_000;
/// The dead ends that clause learning gets for a small classic puzzle on which `general` is slow too. It takes about
/// 20 ms. Where that is not enough, it tends to be ten times slower than `general`.
const LEARNING_STEPS_FOR_SMALL_GRIDS: u64 = 500;

/// When `general` gives up on rules that clause learning can take. Above side 9 that is the quicker solver, so
/// `general` makes only its short first runs.
fn most_general_guesses(shape: Shape) -> u64 {
    if shape.side() <= 9 { 500_000 } else { 0 }
}

pub(crate) fn require_solvable_side(shape: Shape) -> Result<()> {
    if shape.side() > MAX_SIDE {
        return Err(Error::limit(format_args!(
            "solving takes sides up to {MAX_SIDE}, and this grid is {shape}"
        )));
    }
    Ok(())
}

/// Some puzzles, how many of their solutions are wanted, and how long each puzzle may take.
#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    pub rules: &'a Rules,
    pub givens: Givens<'a>,
    pub goal: Goal,
    pub budget: Budget<'a>,
}

impl Search<'_> {
    /// Searches the puzzles at the `chosen` indices on this thread. The others are left with a count of 0.
    pub fn run(self, level: Level, chosen: &[usize]) -> SearchResults {
        self.run_with(level, chosen, &Alone)
    }

    /// Like [`run`](Self::run), but `crew` finishes the searches that run long, one after another.
    pub fn run_with(self, level: Level, chosen: &[usize], crew: &dyn Crew) -> SearchResults {
        if chosen.is_empty() {
            return self.new_results();
        }
        let solvers = Solvers { level, parts: &RuleParts::of(self.rules), crew };
        let mut results = solvers.begin(self, chosen);
        for long in results.take_long() {
            solvers.finish(self, long, &mut results);
        }
        results
    }

    /// Gives `sink` each solution of the first puzzle once, up to the goal's limit.
    pub fn list(self, level: Level, crew: &dyn Crew, sink: &SolutionSink<'_>) -> SolutionCount {
        let solvers = Solvers { level, parts: &RuleParts::of(self.rules), crew };
        let deadline = self.budget.start();
        // The usual solvers come first, since a tree has no second solver to get it out of an empty branch.
        let limit = self.goal.limit.min(Goal::MOST_FOR_LEARNING);
        let few = Self { goal: Goal { limit, keep: limit as usize }, ..self };
        let mut results = solvers.begin(few, &[0]);
        let long = results.take_long().pop();
        if let Some(LongSearch { rest: Some(whole), .. }) = long {
            debug_assert_eq!(results.progress(0).found, 0, "with a small limit, a tree starts from its root");
            return solvers.explore(
                self.rules,
                whole,
                &Harvest::new(0, self.goal.limit, deadline, Some(sink)),
            );
        }
        long.into_iter().for_each(|stalled| solvers.finish(few, stalled, &mut results));
        let first = results.progress(0);
        let is_stopped = first.found > 0 && sink(results.stored(0)).is_break();
        if is_stopped || first.found < limit || limit == self.goal.limit {
            return SolutionCount { timed_out: first.timed_out || is_stopped, ..first };
        }
        let fresh =
            FreshSolutions::new(results.stored(0), self.rules.shape().cell_count(), self.goal.limit, sink);
        let pass_on = |cells: &[u8]| fresh.pass_on(cells);
        let harvest = Harvest::new(0, self.goal.limit, deadline, Some(&pass_on));
        let timed_out = solvers.explore(self.rules, solvers.whole_tree(self, 0), &harvest).timed_out;
        SolutionCount { found: fresh.given(), timed_out: timed_out && fresh.given() < self.goal.limit }
    }

    /// Counts the solutions of the first puzzle as one tree, from its root. It is for comparing crews.
    #[cfg(any(feature = "cli", test))]
    pub fn count_as_tree(self, level: Level, crew: &dyn Crew) -> SolutionCount {
        let solvers = Solvers { level, parts: &RuleParts::of(self.rules), crew };
        let harvest = Harvest::new(0, self.goal.limit, self.budget.start(), None);
        solvers.explore(self.rules, solvers.whole_tree(self, 0), &harvest)
    }

    /// A solution of the first puzzle, found by trying digits in random order. `None` if there is none, or if
    /// the solver gives up. No second solver takes over, since its choices would not be random.
    pub fn random_solution(self, rng: &mut Rng) -> Option<Vec<u8>> {
        let mut results = self.new_results();
        match Kernel::pick(self.rules, Level::Scalar) {
            Kernel::Vector(_) | Kernel::Classic => {
                backtrack::search(self, 0, MOST_BACKTRACK_CELLS, Some(rng), &mut results);
            }
            Kernel::General => {
                let parts = RuleParts::of(self.rules);
                let most_guesses = match parts.as_pairwise() {
                    Some(_) => most_general_guesses(self.rules.shape()),
                    None => u64::MAX,
                };
                general::search(
                    Level::Scalar,
                    self,
                    &parts,
                    &[0],
                    Some(most_guesses),
                    Some(rng),
                    &mut results,
                );
            }
        }
        results.solution(0, 0).map(<[u8]>::to_vec)
    }

    /// The solutions of the first puzzle up to the limit, in order of their cells, by backtracking alone.
    #[cfg(test)]
    pub fn plain_solutions(self) -> Vec<Vec<u8>> {
        let search = Self { goal: Goal { keep: self.goal.limit as usize, ..self.goal }, ..self };
        let mut results = search.new_results();
        backtrack::search(search, 0, usize::MAX, None, &mut results);
        let mut all =
            Vec::from_iter(results.stored(0).chunks(self.rules.shape().cell_count()).map(<[u8]>::to_vec));
        all.sort();
        all
    }

    pub(super) fn new_results(self) -> SearchResults {
        let shape = self.rules.shape();
        SearchResults::new(self.givens.puzzle_count(shape), shape.cell_count(), self.goal)
    }
}

/// The solvers for one set of rules.
///
/// A backtracking solver can spend hours in a branch without a solution, which one that learns from its dead ends
/// leaves at once. So each first solver gets a limit on its work. Beyond it, the puzzle has stalled, and goes to
/// `general` or to clause learning; or it has much to count, or rules that clause learning cannot take, and becomes a
/// [`Tree`].
struct Solvers<'a> {
    level: Level,
    parts: &'a RuleParts<'a>,
    crew: &'a dyn Crew,
}

impl Solvers<'_> {
    /// Runs the first solver, which finishes nearly every puzzle.
    fn begin(&self, search: Search<'_>, chosen: &[usize]) -> SearchResults {
        let (shape, mut results) = (search.rules.shape(), search.new_results());
        let (wants_few, kernel) =
            (search.goal.suits_clause_learning(), Kernel::pick(search.rules, self.level));
        let chosen = &*left_by_slices(kernel, search, chosen, &mut results);
        match kernel {
            Kernel::Vector(level) if chosen.len() >= FEWEST_FOR_LANES || !wants_few => {
                let work = LaneWork::Puzzles { search, chosen, most_ticks: MOST_LANE_TICKS };
                lanes::search(level, shape, work, &mut results);
            }
            Kernel::Vector(level) if shape == Shape::CLASSIC => {
                chosen.iter().for_each(|&index| lone::search(level, search, index, &mut results));
            }
            Kernel::Vector(_) | Kernel::Classic => {
                for &index in chosen {
                    if shape.side() > 9 && wants_few && !is_nearly_empty(search, index) {
                        results.give_up(index, search.budget.timeout);
                    } else {
                        backtrack::search(search, index, MOST_BACKTRACK_CELLS, None, &mut results);
                    }
                }
            }
            Kernel::General => {
                let last_run = self.parts.as_pairwise().map(|_| most_general_guesses(shape));
                general::search(self.level, search, self.parts, chosen, last_run, None, &mut results);
            }
        }
        results
    }

    /// Searches a puzzle that the first solver has set aside, until it is finished or the time is up.
    fn finish(
        &self,
        search: Search<'_>,
        LongSearch { index, time_left, rest }: LongSearch,
        results: &mut SearchResults,
    ) {
        let deadline = Budget { timeout: time_left, ..search.budget }.start();
        let mut known = 0;
        let rest = match (rest, self.parts.as_pairwise()) {
            (Some(rest), _) => rest,
            (None, None) => self.whole_tree(search, index),
            (None, Some(pairwise)) => {
                let goal = Goal { limit: search.goal.limit.min(Goal::MOST_FOR_LEARNING), ..search.goal };
                let masks = search.givens.candidates(search.rules.shape(), index);
                let alone = Search { givens: Givens::Masks(&masks), goal, budget: deadline.rest(), ..search };
                let second = self.second_search(alone, pairwise);
                if goal.limit == search.goal.limit || second.progress(0).found < goal.limit {
                    return results.replace(index, &second);
                }
                known = goal.limit;
                self.whole_tree(search, index)
            }
        };
        let kept = Mutex::new(Vec::new());
        let room = search.goal.keep * search.rules.shape().cell_count();
        let keep = |cells: &[u8]| {
            let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
            let length = cells.len().min(room - kept.len());
            kept.extend_from_slice(&cells[..length]);
            ControlFlow::Continue(())
        };
        let sink = (room > 0).then_some(&keep as &SolutionSink<'_>);
        let harvest = Harvest::new(results.progress(index).found, search.goal.limit, deadline, sink);
        let total = self.explore(search.rules, rest, &harvest);
        // The tree has started again, and may have run out of time before it caught up.
        let total = SolutionCount { found: total.found.max(known), ..total };
        results.add_tree(index, total, &kept.lock().unwrap_or_else(PoisonError::into_inner));
    }

    /// Searches the one puzzle of `search`, on which the first solver has stalled. Its limit must be small.
    fn second_search(&self, search: Search<'_>, pairwise: Pairwise<'_>) -> SearchResults {
        if !search.rules.is_classic() || search.rules.shape().side() > 9 {
            return self.crew.race(search.budget, &|order, budget| {
                let mut results = search.new_results();
                learning::search(Search { budget, ..search }, pairwise, 0, order, &mut results);
                results
            });
        }
        let (mut results, deadline) = (search.new_results(), search.budget.start());
        general::search(self.level, search, self.parts, &[0], None, None, &mut results);
        if let Some(tree) = results.take_long().pop() {
            let search = Search { budget: deadline.rest(), ..search };
            if !learning::attempt(search, pairwise, 0, 0, LEARNING_STEPS_FOR_SMALL_GRIDS, &mut results) {
                self.finish(search, LongSearch { time_left: deadline.time_left(), ..tree }, &mut results);
            }
        }
        results
    }

    fn whole_tree(&self, search: Search<'_>, index: usize) -> Remainder {
        Remainder { branches: Vec::from_iter(general::first_masks(search, index, self.parts)), weights: None }
    }

    fn explore(
        &self,
        rules: &Rules,
        Remainder { mut branches, weights }: Remainder,
        harvest: &Harvest<'_>,
    ) -> SolutionCount {
        // Other threads take from the front.
        branches.sort_by_cached_key(|branch| Reverse(candidate_count(branch)));
        let network;
        let solver = match Kernel::pick(rules, self.level) {
            // A tree with weights comes from `general`, and stays with it.
            Kernel::Vector(level) if weights.is_none() => {
                let largest = branches.first().filter(|_| !harvest.wants_cells());
                TreeSolver::Lanes(level, largest.map(|branch| rank_boxes(rules.shape(), branch)))
            }
            _ => {
                network = Network::new(rules, self.parts, Derived::Thoroughly);
                TreeSolver::General(Box::new(Walker::new(&network, self.level)), weights)
            }
        };
        self.crew.explore(&Tree { rules, solver, harvest }, branches);
        harvest.count()
    }
}

/// Lets `sliced` take the puzzles if they suit it. Returns those that are still to be searched.
fn left_by_slices<'a>(
    kernel: Kernel,
    search: Search<'_>,
    chosen: &'a [usize],
    results: &mut SearchResults,
) -> Cow<'a, [usize]> {
    match (kernel, search.givens) {
        (Kernel::Vector(level), Givens::Digits(digits))
            if search.rules.shape() == Shape::CLASSIC && chosen.len() >= FEWEST_FOR_SLICES =>
        {
            sliced::search(level, digits, chosen, SliceLimits::new(search.budget.cancel), results).into()
        }
        _ => chosen.into(),
    }
}

/// Backtracking fills such a large grid three times as fast as clause learning, and hardly ever stalls.
fn is_nearly_empty(search: Search<'_>, index: usize) -> bool {
    const CELLS_FOR_A_CLUE: usize = 25;
    let (shape, masks) = (search.rules.shape(), search.givens.candidates(search.rules.shape(), index));
    CELLS_FOR_A_CLUE * masks.iter().filter(|&&mask| mask != all_digits(shape.side())).count() < masks.len()
}
