//! Backtracking over singles, for any side up to 25. It is the reference for the vector solvers.

use std::time::Duration;

use fastrand::Rng;

use super::budget::Deadline;
use super::{Budget, Goal, Searches};
use crate::check::UnitTable;
use crate::grid::{Grids, Shape};
use crate::simd::ones;

/// Cells visited before a search counts as stalled: about 10 ms.
const PATIENCE: usize = 2_000_000;

/// A complete grid by a random search, or `None` if that stalls.
pub(crate) fn random_grid(shape: Shape, rng: &mut Rng) -> Option<Vec<u8>> {
    let empty = vec![0; shape.cell_count()];
    let mut searches = Searches::new(Grids::new(shape, &empty), Goal { limit: 1, keep: 1 });
    let unlimited = Budget { timeout: Duration::MAX, ..Budget::default() };
    Search { rng: Some(rng), ..Search::new(shape, 0, &unlimited, &mut searches) }.explore();
    searches.solution(0, 0).map(<[u8]>::to_vec)
}

pub(super) fn search(puzzles: Grids<'_>, index: usize, budget: &Budget, searches: &mut Searches) {
    let mut search = Search::new(puzzles.shape, index, budget, searches);
    for (position, &clue) in puzzles.get(index).iter().enumerate().filter(|(_, clue)| **clue != 0) {
        search.toggle(position, usize::from(clue) - 1);
    }
    search.explore();
}

struct Search<'a> {
    table: &'static UnitTable,
    units_of: Vec<[usize; 3]>,
    all: u32,
    cells: Vec<u8>,
    /// The digits that stand in each unit.
    used: Vec<u32>,
    /// Scratch: the candidates of each open cell.
    options: Vec<u32>,
    steps: usize,
    deadline: Deadline,
    index: usize,
    searches: &'a mut Searches,
    barred: (usize, u32),
    /// Picks the digit to try first.
    rng: Option<&'a mut Rng>,
}

impl<'a> Search<'a> {
    fn new(shape: Shape, index: usize, budget: &Budget, searches: &'a mut Searches) -> Self {
        Self {
            table: UnitTable::of(shape),
            units_of: (0..shape.cell_count()).map(|position| shape.units_of(position)).collect(),
            all: (1 << shape.side()) - 1,
            cells: vec![0; shape.cell_count()],
            used: vec![0; shape.unit_count()],
            options: vec![0; shape.cell_count()],
            steps: 0,
            deadline: budget.start(),
            barred: searches.barred(index),
            rng: None,
            index,
            searches,
        }
    }

    /// Places a digit (from 0) in an open cell, or takes it out again.
    fn toggle(&mut self, position: usize, digit: usize) {
        self.cells[position] ^= digit as u8 + 1;
        self.units_of[position].iter().for_each(|&unit| self.used[unit] ^= 1 << digit);
    }

    /// Tries everything below the present position. False once the search is to stop.
    fn explore(&mut self) -> bool {
        if self.steps.is_multiple_of(256) && self.must_stop() {
            return false;
        }
        self.steps += 1;
        let Some((position, digits)) = self.tightest_choice() else {
            return !self.searches.record(self.index, |solution| solution.copy_from_slice(&self.cells));
        };
        let skipped = self.rng.as_mut().map_or(0, |rng| rng.u32(..digits.count_ones().max(1)) as usize);
        ones(digits).skip(skipped).chain(ones(digits).take(skipped)).all(|digit| {
            self.toggle(position, digit);
            let go_on = self.explore();
            self.toggle(position, digit);
            go_on
        })
    }

    fn must_stop(&mut self) -> bool {
        if self.steps > 0 && self.deadline.passed() || self.deadline.cancelled() {
            self.searches.time_out(self.index);
            return true;
        }
        self.steps * self.cells.len() > PATIENCE && self.searches.stall(self.index, self.deadline.remaining())
    }

    /// An open cell and the digits to try there: none at a dead end, one for a single. `None` when full.
    fn tightest_choice(&mut self) -> Option<(usize, u32)> {
        let mut best: Option<(usize, u32)> = None;
        for (position, [row, column, in_box]) in self.units_of.iter().enumerate() {
            self.options[position] = 0;
            if self.cells[position] == 0 {
                let barred = if position == self.barred.0 { self.barred.1 } else { 0 };
                let options =
                    self.all & !(barred | self.used[*row] | self.used[*column] | self.used[*in_box]);
                if options & options.wrapping_sub(1) == 0 {
                    return Some((position, options));
                }
                self.options[position] = options;
                if best.is_none_or(|(_, fewest)| options.count_ones() < fewest.count_ones()) {
                    best = Some((position, options));
                }
            }
        }
        let (open, _) = best?;
        for (unit, used) in self.table.iter().zip(&self.used) {
            let options = unit.iter().map(|&at| (usize::from(at), self.options[usize::from(at)]));
            let (once, twice) =
                options.clone().fold((0, 0), |(once, twice), (_, o)| (once | o, twice | once & o));
            if once | used != self.all {
                return Some((open, 0));
            }
            if let Some(digit) = ones(once & !twice).next() {
                return options.map(|(at, options)| (at, options & 1 << digit)).find(|(_, bit)| *bit != 0);
            }
        }
        best
    }
}
