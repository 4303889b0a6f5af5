//! The general solver with a branch of one search in each lane of a vector.
//!
//! The plain solver runs only the propagators whose cells have changed, and most of its time goes to jumps that the
//! processor cannot predict. Here a sweep runs every step on every lane. It takes about as long as one plain guess.

mod bits;
mod choose;
mod plan;
mod sets;
mod sums;
mod sweep;

use fearless_simd::prelude::*;

pub(in crate::solve) use plan::LanePlan;

use super::walk::{OnSolution, Pause, Walk};
use super::weights::Weights;
use crate::model::Mask;
use crate::simd::{Level, ones, vectorized};
use crate::solve::Branch;
use crate::solve::board::{MOST_LANES, MaskVector, ROOM};

pub(super) struct LaneWalk<'a> {
    plan: &'a LanePlan<'a>,
    level: Level,
    /// The branches still to explore, back to back, the newest last. A free lane takes the newest, so that the lanes
    /// stay close together in the tree and the stack stays short.
    pending: Vec<u16>,
    sweeps: usize,
}

impl<'a> LaneWalk<'a> {
    /// `level` must not be scalar.
    pub fn new(plan: &'a LanePlan<'a>, level: Level, branch: &[Mask]) -> Self {
        Self { plan, level, pending: branch.iter().map(|&mask| mask as u16).collect(), sweeps: 0 }
    }

    fn cell_count(&self) -> usize {
        self.plan.network.rules.shape().cell_count()
    }

    #[inline(always)]
    fn push<S: Simd, V: MaskVector<S>>(&mut self, cells: &[V], lane: usize) {
        self.pending.extend(cells.iter().map(|masks| masks.as_slice()[lane % V::LEN]));
    }

    #[inline(always)]
    fn pop<S: Simd, V: MaskVector<S>>(&mut self, cells: &mut [V], lane: usize) -> bool {
        let Some(start) = self.pending.len().checked_sub(cells.len()) else { return false };
        for (masks, &mask) in cells.iter_mut().zip(&self.pending[start..]) {
            masks.as_mut_slice()[lane % V::LEN] = mask;
        }
        self.pending.truncate(start);
        true
    }

    #[inline(always)]
    fn go_on_at_full_width<S: Simd<u16s: MaskVector<S>>>(
        &mut self,
        simd: S,
        weights: &mut Weights,
        most_guesses: u64,
        on_solution: &mut OnSolution<'_>,
    ) -> Pause {
        self.go_on_in::<S, S::u16s>(simd, weights, most_guesses, on_solution)
    }

    #[inline(always)]
    pub(super) fn go_on_in<S: Simd, V: MaskVector<S>>(
        &mut self,
        simd: S,
        weights: &mut Weights,
        most_guesses: u64,
        on_solution: &mut OnSolution<'_>,
    ) -> Pause {
        let (zero, cell_count, plan) = (V::splat(simd, 0), self.cell_count(), self.plan);
        let (mut board, mut before) = (vec![zero; cell_count.max(ROOM)], vec![zero; cell_count]);
        let mut scratch = vec![zero; sweep::scratch_length(plan)];
        let (mut busy, mut guesses) = (0u32, 0);
        // The digit of each lane's last guess, or 0 if it has taken a branch since.
        let mut guessed = zero;
        loop {
            for lane in ones(!busy & u32::MAX >> (MOST_LANES - V::LEN)) {
                busy |= u32::from(self.pop(&mut board[..cell_count], lane)) << lane;
                guessed[lane] = 0;
            }
            if busy == 0 {
                return Pause::Finished;
            }
            before.copy_from_slice(&board[..cell_count]);
            self.sweeps = self.sweeps.wrapping_add(1);
            let living = sweep::sweep(simd, plan, &mut board, &mut scratch, busy, self.sweeps, weights);
            for lane in ones(busy & !living & guessed.simd_ne(0).to_bitmask() as u32) {
                weights.blame_digit(guessed[lane].into());
            }
            busy = living;
            let stuck = busy & stuck_lanes(simd, &before, &board);
            if stuck == 0 {
                continue;
            }
            let (cells, digits) = choose::choose(simd, plan.network.rules, &board, &mut scratch, weights);
            for lane in ones(stuck) {
                let (cell, digit) = (usize::from(cells[lane]), digits[lane]);
                if digit == 0 {
                    busy &= !(1 << lane);
                    let solution =
                        Vec::from_iter(board[..cell_count].iter().map(|masks| Mask::from(masks[lane])));
                    if on_solution(&solution).is_break() {
                        return Pause::Stopped;
                    }
                    continue;
                }
                let start = self.pending.len();
                self.push(&board[..cell_count], lane);
                self.pending[start + cell] &= !digit;
                board[cell][lane] = digit;
                guessed[lane] = digit;
                guesses += 1;
            }
            if guesses >= most_guesses {
                ones(busy).for_each(|lane| self.push(&board[..cell_count], lane));
                return Pause::Guessed(guesses);
            }
        }
    }
}

/// The lanes for which a guess is quicker than another sweep, since the last has changed two cells at most. A full
/// grid must not have changed at all: only then has every step seen it as it is, and passed it.
#[inline(always)]
fn stuck_lanes<S: Simd, V: MaskVector<S>>(simd: S, before: &[V], after: &[V]) -> u32 {
    let (mut changed_cells, mut is_open) = (V::splat(simd, 0), V::splat(simd, 0));
    for (&before, &after) in before.iter().zip(after) {
        changed_cells += (before ^ after).min(1);
        is_open |= after & (after - 1);
    }
    changed_cells.simd_le(is_open.min(1) * 2).to_bitmask() as u32
}

impl Walk for LaneWalk<'_> {
    fn guesses_in_a_tick(&self) -> u64 {
        128
    }

    fn go_on(&mut self, weights: &mut Weights, most_guesses: u64, on_solution: &mut OnSolution<'_>) -> Pause {
        vectorized!(self.level, simd => self.go_on_at_full_width(simd, weights, most_guesses, on_solution))
    }

    fn cut_oldest(&mut self) -> Option<Branch> {
        let cell_count = self.cell_count();
        (self.pending.len() > cell_count).then(|| self.pending.drain(..cell_count).map(Mask::from).collect())
    }

    fn candidates_left(&self) -> Vec<Mask> {
        let mut all = vec![0; self.cell_count()];
        for branch in self.pending.chunks(all.len()) {
            all.iter_mut().zip(branch).for_each(|(all, &mask)| *all |= Mask::from(mask));
        }
        all
    }
}
