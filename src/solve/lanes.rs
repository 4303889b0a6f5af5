//! Solves 16 classic puzzles at once, one in each 16-bit lane. This is the scalar half: it fills
//! the lanes, keeps each one's untried branches, and watches the budget.

use std::time::{Duration, Instant};

use fearless_simd::{prelude::*, u16x16};

use super::snapshots::{Branch, Snapshots};
use super::sweep::{ALL, Board, LANES, choose, choose_without_pairs, sweep};
use super::{Budget, Searches};
use crate::grid::Grids;
use crate::simd::ones;

const EVERY_LANE: u32 = (1 << LANES) - 1;
/// Sweeps between two looks at the clock: under a millisecond.
const TICK: u32 = 512;
/// Ticks before a search counts as stalled. The hardest known puzzles need about ten.
const PATIENCE: u32 = 100;

#[derive(Default)]
struct Lane {
    puzzle: usize,
    /// Branches still to try, the newest last.
    pending: Vec<Branch>,
    /// The ticks, and the time they took, since the puzzle was loaded.
    ticks: u32,
    spent: Duration,
}

struct Lanes {
    board: Board,
    snapshots: Snapshots,
    lanes: [Lane; LANES],
    busy: u32,
    /// Some puzzle has been spread over several lanes.
    shared: bool,
}

#[inline(always)]
pub(super) fn search<S: Simd>(
    simd: S,
    puzzles: Grids<'_>,
    chosen: &[usize],
    budget: &Budget,
    searches: &mut Searches,
) {
    let mut lanes = Lanes {
        board: Board([[ALL; LANES]; 81]),
        snapshots: Snapshots::default(),
        lanes: Default::default(),
        busy: 0,
        shared: false,
    };
    let (cells, mut waiting) = (puzzles.cells.as_chunks::<81>().0, chosen.iter());
    let (mut sweeps, mut last_tick) = (0u32, Instant::now());
    loop {
        for lane in ones(EVERY_LANE & !lanes.busy) {
            match waiting.next() {
                Some(&index) => lanes.load(lane, index, &cells[index], searches.barred(index)),
                None if lanes.share_with(lane) => {}
                None => break,
            }
        }
        if lanes.busy == 0 {
            return;
        }
        lanes.step(simd, searches);
        sweeps = sweeps.wrapping_add(1);
        if sweeps.is_multiple_of(TICK) {
            let now = Instant::now();
            lanes.tick(now - std::mem::replace(&mut last_tick, now), budget, searches);
            if budget.cancel.is_set() {
                waiting.by_ref().for_each(|&index| searches.time_out(index));
            }
        }
    }
}

impl Lanes {
    #[inline(always)]
    fn load(&mut self, lane: usize, index: usize, puzzle: &[u8; 81], (position, barred): (usize, u32)) {
        const MASK_OF: [u16; 16] = [ALL, 1, 2, 4, 8, 16, 32, 64, 128, 256, 0, 0, 0, 0, 0, 0];
        for (cell, &clue) in self.board.0.iter_mut().zip(puzzle) {
            cell[lane % LANES] = MASK_OF[usize::from(clue) % 16];
        }
        self.board.0[position][lane % LANES] &= !barred as u16;

        self.begin(lane, index, 0, Duration::ZERO);
    }

    #[inline(always)]
    fn begin(&mut self, lane: usize, puzzle: usize, ticks: u32, spent: Duration) {
        let state = &mut self.lanes[lane];
        (state.puzzle, state.ticks, state.spent) = (puzzle, ticks, spent);
        state.pending.drain(..).for_each(|branch| self.snapshots.release(branch));
        self.busy |= 1 << lane;
    }

    /// Once no puzzle is waiting, gives an idle lane another's oldest branch, which tends to be its largest.
    fn share_with(&mut self, idle: usize) -> bool {
        let Some(donor) = ones(self.busy).find(|&lane| !self.lanes[lane].pending.is_empty()) else {
            return false;
        };
        self.snapshots.restore(self.lanes[donor].pending.remove(0), &mut self.board, idle);
        let Lane { puzzle, ticks, spent, .. } = self.lanes[donor];
        self.shared = true;
        self.begin(idle, puzzle, ticks, spent);
        true
    }

    /// Frees every lane that works on a puzzle.
    fn drop_puzzle(&mut self, puzzle: usize) {
        for (lane, state) in self.lanes.iter().enumerate() {
            self.busy &= !(u32::from(state.puzzle == puzzle) << lane);
        }
    }

    /// One sweep, then a branch, a solution or a step back for each lane that needs it.
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, searches: &mut Searches) {
        let progress = sweep(simd, &mut self.board);
        let finished = progress.dead | progress.solved;
        let stuck = progress.slow & self.busy & !finished;
        // Choosing costs about as much as five lanes' share of a sweep, so a few stuck lanes wait for more.
        if stuck != 0 && stuck.count_ones() * 3 >= self.busy.count_ones() {
            let zero = u16x16::splat(simd, 0);
            let mut keys = choose(simd, &self.board);
            if keys.simd_eq(zero).to_bitmask() as u32 & stuck != 0 {
                keys = keys.simd_eq(zero).select(choose_without_pairs(simd, &self.board), keys);
            }
            let open = keys.simd_lt(u16x16::splat(simd, 0x8000)).to_bitmask() as u32 & stuck;
            if open != 0 {
                self.branch(open, keys.into());
            }
        }
        for lane in ones(progress.solved) {
            // An earlier lane may have found this puzzle's last wanted solution.
            if self.busy >> lane & 1 == 1 {
                self.record(lane, searches);
            }
        }
        for lane in ones(finished & self.busy) {
            match self.lanes[lane % LANES].pending.pop() {
                Some(branch) => self.snapshots.restore(branch, &mut self.board, lane),
                None => self.busy &= !(1 << lane),
            }
        }
    }

    /// Each of `lanes` tries the lowest candidate of its cell, and keeps the others for later.
    #[inline(always)]
    fn branch(&mut self, lanes: u32, keys: [u16; LANES]) {
        let snapshot = self.snapshots.take(&self.board, lanes.count_ones());
        for lane in ones(lanes).map(|lane| lane % LANES) {
            let cell = (keys[lane] & 0x7f) as u8;
            let mask = &mut self.board.0[usize::from(cell)][lane];
            let candidates = *mask & (*mask - 1);
            *mask ^= candidates;
            self.lanes[lane].pending.push(Branch { snapshot, lane: lane as u8, cell, candidates });
        }
    }

    #[inline(always)]
    fn record(&mut self, lane: usize, searches: &mut Searches) {
        let puzzle = self.lanes[lane].puzzle;
        let fill = |solution: &mut [u8]| {
            for (digit, cell) in solution.iter_mut().zip(&self.board.0) {
                *digit = cell[lane].trailing_zeros() as u8 + 1;
            }
        };
        if searches.record(puzzle, fill) {
            self.busy &= !(1 << lane);
            if self.shared {
                self.drop_puzzle(puzzle);
            }
        }
    }

    #[cold]
    fn tick(&mut self, elapsed: Duration, budget: &Budget, searches: &mut Searches) {
        for lane in 0..LANES {
            if self.busy >> lane & 1 == 0 {
                continue;
            }
            let state = &mut self.lanes[lane];
            // A puzzle may have been loaded just now, so its first tick is free.
            state.spent += if state.ticks > 0 { elapsed } else { Duration::ZERO };
            state.ticks = state.ticks.saturating_add(1);
            let Lane { puzzle, ticks, spent, .. } = *state;
            if spent >= budget.timeout || budget.cancel.is_set() {
                searches.time_out(puzzle);
                self.drop_puzzle(puzzle);
            } else if ticks > PATIENCE && searches.stall(puzzle, budget.less(spent)) {
                self.drop_puzzle(puzzle);
            }
        }
    }
}
