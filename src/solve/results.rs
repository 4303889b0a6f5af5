//! What the solvers look for, and where they write what they find.

use std::time::Duration;

use super::Branch;
use super::general::Weights;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
    /// Stop at this many solutions.
    pub limit: u64,
    /// Store this many of them.
    pub keep: usize,
}

impl Goal {
    /// Clause learning stores a clause for each solution that it finds, so it suits only small limits. This one
    /// lets it tell whether a count of 1,000 is exact.
    pub(super) const MOST_FOR_LEARNING: u64 = 1001;

    pub(super) fn suits_clause_learning(self) -> bool {
        self.limit <= Self::MOST_FOR_LEARNING
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SolutionCount {
    /// At most the limit.
    pub found: u64,
    /// The search stopped before its limit and its end, so there may be more.
    pub timed_out: bool,
}

/// A puzzle that its first solver has not finished.
#[derive(Debug)]
pub(super) struct LongSearch {
    pub index: usize,
    pub time_left: Duration,
    /// What is left to explore. `None` if the solver has stalled, and another is to start again.
    pub rest: Option<Remainder>,
}

#[derive(Debug)]
pub(super) struct Remainder {
    pub branches: Vec<Branch>,
    pub weights: Option<Weights>,
}

/// The results for a batch of puzzles.
#[derive(Debug)]
pub(crate) struct SearchResults {
    goal: Goal,
    cell_count: usize,
    counts: Vec<SolutionCount>,
    /// Room for `goal.keep` solutions of each puzzle.
    solutions: Vec<u8>,
    long: Vec<LongSearch>,
}

impl SearchResults {
    pub(super) fn new(puzzle_count: usize, cell_count: usize, goal: Goal) -> Self {
        Self {
            goal,
            cell_count,
            counts: vec![SolutionCount::default(); puzzle_count],
            solutions: vec![0; puzzle_count * goal.keep * cell_count],
            long: Vec::new(),
        }
    }

    /// The number of solutions up to the limit, or `None` if the budget ran out first.
    pub fn count(&self, index: usize) -> Option<u64> {
        let count = self.counts[index];
        (!count.timed_out).then_some(count.found)
    }

    pub(super) fn keeps_solutions(&self) -> bool {
        self.goal.keep > 0
    }

    pub fn progress(&self, index: usize) -> SolutionCount {
        self.counts[index]
    }

    /// The stored solutions of a puzzle, back to back, also if it ran out of time.
    pub(super) fn stored(&self, index: usize) -> &[u8] {
        let count = self.counts[index].found.min(self.goal.keep as u64) as usize;
        &self.solutions[index * self.goal.keep * self.cell_count..][..count * self.cell_count]
    }

    /// The `nth` stored solution of a puzzle, from 0.
    pub fn solution(&self, index: usize, nth: usize) -> Option<&[u8]> {
        if nth >= self.goal.keep || nth as u64 >= self.count(index)? {
            return None;
        }
        let start = (index * self.goal.keep + nth) * self.cell_count;
        Some(&self.solutions[start..start + self.cell_count])
    }

    /// Counts one more solution, which `write` fills in if it is to be kept. Returns whether the limit is reached.
    #[inline(always)]
    pub(super) fn add_solution(&mut self, index: usize, write: impl FnOnce(&mut [u8])) -> bool {
        let found = &mut self.counts[index].found;
        if *found < self.goal.keep as u64 {
            let start = (index * self.goal.keep + *found as usize) * self.cell_count;
            write(&mut self.solutions[start..start + self.cell_count]);
        }
        *found += 1;
        *found >= self.goal.limit
    }

    /// For a search that has no limit and stores nothing.
    #[inline(always)]
    pub(super) fn add_count(&mut self, index: usize, count: u64) {
        self.counts[index].found += count;
    }

    pub(super) fn time_out(&mut self, index: usize) {
        self.counts[index].timed_out = true;
    }

    /// Whether a slow search may be dropped and begun again. It may not if many solutions are wanted and it has
    /// found some: it is then slow because there is much to count, and a fresh start would lose that work.
    pub(super) fn may_start_again(&self, index: usize) -> bool {
        self.goal.suits_clause_learning() || self.counts[index].found == 0
    }

    /// Replaces the results of one puzzle with `alone`, the results of a search of just that puzzle.
    pub(super) fn replace(&mut self, index: usize, alone: &Self) {
        self.counts[index] = alone.counts[0];
        self.solutions[index * alone.solutions.len()..][..alone.solutions.len()]
            .copy_from_slice(&alone.solutions);
    }

    /// Discards the solutions found so far, before the puzzle is searched again.
    pub(super) fn forget(&mut self, index: usize) {
        self.counts[index].found = 0;
    }

    /// Adds the results of a tree. `cells` has the solutions that it found, or the first of them.
    pub(super) fn add_tree(&mut self, index: usize, total: SolutionCount, cells: &[u8]) {
        for solution in cells.chunks(self.cell_count) {
            self.add_solution(index, |room| room.copy_from_slice(solution));
        }
        self.counts[index] = total;
    }

    /// Sets a slow puzzle aside for the next solver, which starts again.
    pub(super) fn give_up(&mut self, index: usize, time_left: Duration) {
        self.forget(index);
        self.long.push(LongSearch { index, time_left, rest: None });
    }

    /// Sets aside all that is left of a puzzle's search. The solutions so far must be in none of the branches.
    pub(super) fn set_aside(&mut self, index: usize, time_left: Duration, rest: Remainder) {
        self.long.push(LongSearch { index, time_left, rest: Some(rest) });
    }

    pub(super) fn take_long(&mut self) -> Vec<LongSearch> {
        std::mem::take(&mut self.long)
    }
}
