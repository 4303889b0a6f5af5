//! Solves 16 classic puzzles at once, one in each 16-bit lane. This is the scalar half: it fills
//! the lanes, keeps each one's untried branches, and watches the budget.

use std::time::{Duration, Instant};

use fearless_simd::{prelude::*, u16x16};

use super::deduce::{ALL, Board, LANES, choose, choose_without_pairs, pass};
use super::snapshots::{Branch, Snapshots};
use super::{Budget, Search, SearchResults};
use crate::model::{Givens, Shape};
use crate::simd::ones;

const EVERY_LANE: u32 = (1 << LANES) - 1;
/// Passes between two looks at the clock: under a millisecond.
const PASSES_IN_A_TICK: u32 = 512;
/// The hardest known puzzles need about ten ticks.
const STALL_AFTER_TICKS: u32 = 100;

/// The puzzle that a lane works on, and what it has cost since it was loaded.
#[derive(Clone, Copy, Default)]
struct Task {
    puzzle: usize,
    ticks: u32,
    spent: Duration,
}

#[derive(Default)]
struct Lane {
    task: Task,
    /// The branches still to try, the newest last.
    pending: Vec<Branch>,
}

/// Lane numbers are taken modulo `LANES` in hot code, which saves a bounds check.
struct Lanes {
    board: Board,
    snapshots: Snapshots,
    lanes: [Lane; LANES],
    /// A bit for each lane that has work.
    busy: u32,
    /// Some puzzle has been spread over several lanes.
    is_sharing: bool,
}

#[inline(always)]
pub(super) fn search<S: Simd>(simd: S, search: Search<'_>, chosen: &[usize], results: &mut SearchResults) {
    let mut lanes = Lanes {
        board: Board([[ALL; LANES]; 81]),
        snapshots: Snapshots::default(),
        lanes: Default::default(),
        busy: 0,
        is_sharing: false,
    };
    let mut waiting = chosen.iter();
    let mut passes = 0u32;
    let mut last_tick = Instant::now();
    loop {
        for idle in ones(EVERY_LANE & !lanes.busy) {
            if let Some(&index) = waiting.next() {
                lanes.load(idle, search.givens, index);
            } else if !lanes.share_with(idle) {
                break;
            }
        }
        if lanes.busy == 0 {
            return;
        }
        lanes.step(simd, results);
        passes = passes.wrapping_add(1);
        if passes.is_multiple_of(PASSES_IN_A_TICK) {
            let now = Instant::now();
            lanes.tick(now - last_tick, search.budget, results);
            last_tick = now;
            if search.budget.cancel.is_set() {
                for &index in waiting.by_ref() {
                    results.time_out(index);
                }
            }
        }
    }
}

impl Lanes {
    #[inline(always)]
    fn load(&mut self, lane: usize, givens: Givens<'_>, index: usize) {
        let mut masks = [0; 81];
        givens.write_candidates(Shape::CLASSIC, index, &mut masks);
        for (cell, mask) in self.board.0.iter_mut().zip(masks) {
            cell[lane % LANES] = mask as u16;
        }
        self.begin(lane, Task { puzzle: index, ..Task::default() });
    }

    #[inline(always)]
    fn begin(&mut self, lane: usize, task: Task) {
        self.lanes[lane].task = task;
        for left_over in self.lanes[lane].pending.drain(..) {
            self.snapshots.release(left_over);
        }
        self.busy |= 1 << lane;
    }

    fn is_busy(&self, lane: usize) -> bool {
        self.busy >> lane & 1 == 1
    }

    /// Gives an idle lane the oldest branch of another, which tends to be its largest. Returns whether there
    /// was one.
    fn share_with(&mut self, idle: usize) -> bool {
        let Some(donor) = ones(self.busy).find(|&lane| !self.lanes[lane].pending.is_empty()) else {
            return false;
        };
        let oldest = self.lanes[donor].pending.remove(0);
        self.snapshots.restore(oldest, &mut self.board, idle);
        self.is_sharing = true;
        self.begin(idle, self.lanes[donor].task);
        true
    }

    /// Frees every lane that works on a puzzle.
    fn drop_puzzle(&mut self, puzzle: usize) {
        for (lane, state) in self.lanes.iter().enumerate() {
            if state.task.puzzle == puzzle {
                self.busy &= !(1 << lane);
            }
        }
    }

    /// One pass, then a branch, a solution or a step back for each lane that needs it.
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, results: &mut SearchResults) {
        let progress = pass(simd, &mut self.board);
        let finished = progress.dead | progress.solved;
        let stuck = progress.stuck & self.busy & !finished;
        // Choosing costs about as much as five lanes' share of a pass, so a few stuck lanes wait for more.
        if stuck != 0 && stuck.count_ones() * 3 >= self.busy.count_ones() {
            self.branch(simd, stuck);
        }
        for lane in ones(progress.solved) {
            // An earlier lane may have found the last solution that is wanted of this puzzle.
            if self.is_busy(lane) {
                self.add_solution(lane, results);
            }
        }
        for lane in ones(finished & self.busy) {
            match self.lanes[lane % LANES].pending.pop() {
                Some(branch) => self.snapshots.restore(branch, &mut self.board, lane),
                None => self.busy &= !(1 << lane),
            }
        }
    }

    /// Each stuck lane tries the lowest candidate of one cell, and keeps the others for later.
    #[inline(always)]
    fn branch<S: Simd>(&mut self, simd: S, stuck: u32) {
        let mut keys = choose(simd, &self.board);
        let without_pair = keys.simd_eq(u16x16::splat(simd, 0));
        if without_pair.to_bitmask() as u32 & stuck != 0 {
            keys = without_pair.select(choose_without_pairs(simd, &self.board), keys);
        }
        let with_open_cell = keys.simd_lt(u16x16::splat(simd, 0x8000)).to_bitmask() as u32 & stuck;
        if with_open_cell == 0 {
            return;
        }
        let keys: [u16; LANES] = keys.into();
        let snapshot = self.snapshots.save(&self.board, with_open_cell.count_ones());
        for lane in ones(with_open_cell).map(|lane| lane % LANES) {
            let cell = (keys[lane] & 0x7f) as u8;
            let mask = &mut self.board.0[usize::from(cell)][lane];
            let all_but_lowest = *mask & (*mask - 1);
            *mask ^= all_but_lowest;
            self.lanes[lane].pending.push(Branch {
                snapshot,
                lane: lane as u8,
                cell,
                candidates: all_but_lowest,
            });
        }
    }

    #[inline(always)]
    fn add_solution(&mut self, lane: usize, results: &mut SearchResults) {
        let puzzle = self.lanes[lane].task.puzzle;
        let write = |solution: &mut [u8]| {
            for (digit, cell) in solution.iter_mut().zip(&self.board.0) {
                *digit = cell[lane].trailing_zeros() as u8 + 1;
            }
        };
        if results.add_solution(puzzle, write) {
            self.busy &= !(1 << lane);
            if self.is_sharing {
                self.drop_puzzle(puzzle);
            }
        }
    }

    /// Charges each puzzle the time since the last tick, and ends those that are out of time or have stalled.
    #[cold]
    fn tick(&mut self, elapsed: Duration, budget: Budget<'_>, results: &mut SearchResults) {
        for lane in 0..LANES {
            if !self.is_busy(lane) {
                continue;
            }
            let task = &mut self.lanes[lane].task;
            // A puzzle may have been loaded just now, so its first tick is free.
            if task.ticks > 0 {
                task.spent += elapsed;
            }
            task.ticks = task.ticks.saturating_add(1);
            let Task { puzzle, ticks, spent } = *task;
            if spent >= budget.timeout || budget.cancel.is_set() {
                results.time_out(puzzle);
                self.drop_puzzle(puzzle);
            } else if ticks > STALL_AFTER_TICKS && results.hand_over(puzzle, budget.timeout - spent) {
                self.drop_puzzle(puzzle);
            }
        }
    }
}
