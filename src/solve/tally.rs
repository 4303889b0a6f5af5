//! What the solvers look for, and where they write what they find.

use super::Budget;
use crate::grid::Grids;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
    /// Stop at this many solutions.
    pub limit: u64,
    /// Store this many of them.
    pub keep: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    count: u64,
    timed_out: bool,
}

/// The results for a batch of puzzles.
#[derive(Debug)]
pub(crate) struct Searches {
    goal: Goal,
    cell_count: usize,
    tallies: Vec<Tally>,
    solutions: Vec<u8>,
    stalled: Vec<(usize, Budget)>,
    pub(super) barred: Vec<(usize, u8)>,
}

impl Searches {
    /// Counting by clause learning costs a clause for each solution, so it is kept for few of them.
    const MOST_SOLUTIONS_BY_SAT: u64 = 1000;

    pub(super) fn new(puzzles: Grids<'_>, goal: Goal) -> Self {
        Self {
            goal,
            cell_count: puzzles.shape.cell_count(),
            tallies: vec![Tally::default(); puzzles.len()],
            solutions: vec![0; puzzles.cells.len() * goal.keep],
            stalled: Vec::new(),
            barred: Vec::new(),
        }
    }

    /// The number of solutions up to the limit, or `None` if the budget ran out first.
    pub fn count(&self, index: usize) -> Option<u64> {
        Some(self.tallies[index]).filter(|tally| !tally.timed_out).map(|tally| tally.count)
    }

    /// The `nth` stored solution of a puzzle, from 0.
    pub fn solution(&self, index: usize, nth: usize) -> Option<&[u8]> {
        let stored = nth < self.goal.keep && (nth as u64) < self.count(index)?;
        stored.then(|| &self.solutions[(index * self.goal.keep + nth) * self.cell_count..][..self.cell_count])
    }

    /// Counts one more solution, which `fill` writes if it is to be kept. True once the limit is reached.
    #[inline(always)]
    pub(super) fn record(&mut self, index: usize, fill: impl FnOnce(&mut [u8])) -> bool {
        let count = &mut self.tallies[index].count;
        if *count < self.goal.keep as u64 {
            let at = (index * self.goal.keep + *count as usize) * self.cell_count;
            fill(&mut self.solutions[at..at + self.cell_count]);
        }
        *count += 1;
        *count >= self.goal.limit
    }

    /// A position of a puzzle, and the bit of the digit that may not stand there; or no bit.
    #[inline(always)]
    pub(super) fn barred(&self, index: usize) -> (usize, u32) {
        self.barred.get(index).map_or((0, 0), |&(position, digit)| (position, 1 << (digit - 1)))
    }

    pub(super) fn time_out(&mut self, index: usize) {
        self.tallies[index].timed_out = true;
    }

    /// Takes a slow puzzle away from a backtracking solver, unless that is busy counting. True if it did.
    pub(super) fn stall(&mut self, index: usize, remaining: Budget) -> bool {
        let taken = self.goal.limit <= Self::MOST_SOLUTIONS_BY_SAT || self.tallies[index].count == 0;
        if taken {
            self.tallies[index].count = 0;
            self.stalled.push((index, remaining));
        }
        taken
    }

    pub(super) fn take_stalled(&mut self) -> Vec<(usize, Budget)> {
        std::mem::take(&mut self.stalled)
    }
}
