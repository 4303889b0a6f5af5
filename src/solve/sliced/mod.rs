//! Solves a large batch of classic 9×9 puzzles, 128 or 256 at once. Each has a slot: one bit in every vector.
//!
//! A lane of 16 bits wastes seven of them on a 9×9 grid, and each of its guesses takes plain code. Here every bit
//! works, and the guesses are vector code too. Plain code only fills the free slots and counts the solutions.

mod batch;
mod board;
mod choose;
mod deduce;
mod guesses;
mod transfer;

use fearless_simd::{prelude::*, u8x16, u8x32};

use crate::cancel::Cancel;
use crate::simd::{Level, vectorized};
pub(super) use batch::search;
use board::{MOST_SLOTS, Slice, SlicedBoard, count, set_slot, slots_in};
use guesses::{Guesses, MOST_GUESSES, Moves};
use transfer::Staging;

/// Rounds of guesses between two looks at how long each puzzle has taken: about a millisecond.
const ROUNDS_IN_A_TICK: u32 = 256;

/// Where the puzzles come from, each with a number. Every puzzle that is taken ends in one of three ways: it has
/// enough solutions, it is finished, or it is left. Any of those may bring new puzzles.
pub(crate) trait PuzzleSource {
    fn has_waiting(&self) -> bool;

    fn take(&mut self) -> Option<(usize, &[u8; 81])>;

    fn wants_cells(&self) -> bool {
        false
    }

    /// Returns whether the puzzle now has enough solutions. `cells` mean nothing unless they are wanted.
    fn add_solution(&mut self, puzzle: usize, cells: &[u8; 81]) -> bool;

    /// The puzzle has no further solution.
    fn finish(&mut self, puzzle: usize);

    /// Another solver must search the puzzle from its start.
    fn leave(&mut self, puzzle: usize);
}

/// When the solver leaves a puzzle. It also leaves any that needs more than [`MOST_GUESSES`] at a time.
#[derive(Clone, Copy)]
pub(crate) struct SliceLimits<'a> {
    pub most_ticks: u32,
    /// It leaves the last puzzles once so few are busy, since a pass costs the same for one slot as for all.
    pub last_few: usize,
    /// Once this is set, it leaves the busy puzzles and takes no more.
    pub cancel: &'a Cancel,
}

impl<'a> SliceLimits<'a> {
    pub fn new(cancel: &'a Cancel) -> Self {
        // Few of the hardest known puzzles need ten ticks.
        Self { most_ticks: 30, last_few: 24, cancel }
    }
}

/// `level` must come from [`Kernel::Vector`](crate::kernel::Kernel::Vector).
pub(crate) fn search_in_slices(level: Level, source: &mut dyn PuzzleSource, limits: SliceLimits<'_>) {
    vectorized!(level, simd => search_at_best_width(simd, source, limits));
}

#[inline(always)]
fn search_at_best_width<S: Simd>(simd: S, source: &mut dyn PuzzleSource, limits: SliceLimits<'_>) {
    // With vectors of 64 bytes, the board would outgrow the first-level cache.
    if const { S::u8s::LEN >= 32 } {
        search_in::<S, u8x32<S>>(simd, source, limits);
    } else {
        search_in::<S, u8x16<S>>(simd, source, limits);
    }
}

#[derive(Clone, Copy, Default)]
struct SlotTask {
    puzzle: usize,
    ticks: u32,
}

#[inline(always)]
fn search_in<S: Simd, V: Slice<S>>(simd: S, source: &mut dyn PuzzleSource, limits: SliceLimits<'_>) {
    let none = V::splat(simd, 0);
    let (mut board, mut guesses, mut staging) =
        (SlicedBoard::new(none), Guesses::new(none), Staging::new(none));
    let (mut slots, mut chosen_cells) = ([SlotTask::default(); MOST_SLOTS], [[none; 9]; 9]);
    let (wants_cells, mut cells) = (source.wants_cells(), [0; 81]);
    let (mut busy, mut dead, mut solved, mut stuck) = (none, none, none, none);
    for round in 1u64.. {
        if wants_cells && count(solved) > 0 {
            staging.read_from(simd, &board);
        }
        let mut has_enough = none;
        for slot in slots_in(solved) {
            if wants_cells {
                staging.get(simd, slot, &mut cells);
            }
            set_slot(&mut has_enough, slot, source.add_solution(slots[slot].puzzle, &cells));
        }
        let finished = (dead | solved) & !has_enough & !guesses.are_more_than(0);
        for slot in slots_in(finished) {
            source.finish(slots[slot].puzzle);
        }
        busy &= !(has_enough | finished);

        let mut leaving = stuck & guesses.are_more_than(MOST_GUESSES - 1);
        if round % u64::from(ROUNDS_IN_A_TICK) == 0 {
            for slot in slots_in(busy) {
                slots[slot].ticks += 1;
                set_slot(&mut leaving, slot, slots[slot].ticks > limits.most_ticks);
            }
        }
        let must_end = limits.cancel.is_set() || !source.has_waiting() && count(busy) <= limits.last_few;
        for slot in slots_in(if must_end { busy } else { leaving }) {
            source.leave(slots[slot].puzzle);
        }
        if must_end {
            return;
        }
        busy &= !leaving;

        // Choosing cells costs nearly as much as a pass, so a few slots wait for more to join them.
        let is_guessing = 10 * count(stuck & busy) >= count(busy);
        let mut moves = Moves {
            guess: if is_guessing { stuck & busy } else { none },
            step_back: (dead | solved) & busy,
            clear: none,
        };
        // Filling one slot costs nearly as much as filling all, so it waits until an eighth of them are free.
        let is_filling = count(!busy) >= V::LEN && source.has_waiting();
        if is_filling {
            staging.clear();
            for slot in slots_in(!busy) {
                let Some((puzzle, grid)) = source.take() else { break };
                staging.put(simd, slot, grid);
                slots[slot] = SlotTask { puzzle, ticks: 0 };
                set_slot(&mut moves.clear, slot, true);
            }
            busy |= moves.clear;
        }
        if is_guessing {
            choose::choose(simd, &board, moves.guess, &mut chosen_cells);
        } else {
            chosen_cells.as_flattened_mut().fill(none);
        }
        guesses.make(simd, &mut board, moves, &chosen_cells);
        if is_filling {
            staging.write_to(simd, &mut board);
        }

        // A round costs more than a pass. So the passes go on until nearly half of the busy slots are waiting for one.
        dead = none;
        loop {
            let outcome = deduce::pass(simd, &mut board);
            dead |= outcome.is_dead & busy;
            solved = busy & !dead & !outcome.has_open_cell;
            stuck = busy & !dead & outcome.has_open_cell & !outcome.has_moved;
            if 16 * count(dead | solved | stuck) >= 7 * count(busy) {
                break;
            }
        }
    }
}
