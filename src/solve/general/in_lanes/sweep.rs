//! One round of all the steps of a plan, and the steps other than sums and sets.
//!
//! Each step returns a vector that is 0 in the lanes where it has found a dead end. It finds any fault of fixed cells.

use fearless_simd::prelude::*;

use super::bits::{above_lowest, below_highest, keep, lowest, only_in, single_or_none};
use super::plan::{LanePlan, LaneStep};
use super::{sets, sums};
use crate::model::all_digits;
use crate::simd::ones;
use crate::solve::board::MaskVector;
use crate::solve::deduce;
use crate::solve::general::board::DeadEnd;
use crate::solve::general::parts::Cases;
use crate::solve::general::weights::Weights;

/// The lanes that are busy and have met no dead end.
struct Living<'a, S: Simd, V: MaskVector<S>> {
    lanes: V::Mask,
    plan: &'a LanePlan<'a>,
    weights: &'a mut Weights,
}

impl<S: Simd, V: MaskVector<S>> Living<'_, S, V> {
    /// Drops the lanes in which `left` is 0, and blames `cause` for each.
    #[inline(always)]
    fn require(&mut self, left: V, cause: DeadEnd) {
        let dying = self.lanes & left.simd_eq(0);
        if dying.any_true() {
            self.lanes &= !dying;
            for _ in ones(dying.to_bitmask() as u32) {
                self.weights.blame(self.plan.network, cause);
            }
        }
    }
}

/// Returns those of the `busy` lanes that have met no dead end. `scratch` must have [`scratch_length`] vectors, and
/// `turn` counts the sweeps.
#[inline(always)]
pub(super) fn sweep<S: Simd, V: MaskVector<S>>(
    simd: S,
    plan: &LanePlan<'_>,
    board: &mut [V],
    scratch: &mut [V],
    busy: u32,
    turn: usize,
    weights: &mut Weights,
) -> u32 {
    let mut living = Living::<S, V> { lanes: V::Mask::from_bitmask(simd, busy.into()), plan, weights };
    for (cell, peers) in &plan.other_peers {
        let mut taken = V::splat(simd, 0);
        for &peer in peers {
            taken |= single_or_none(board[usize::from(peer)]);
        }
        living.require(keep(board, *cell, !taken), DeadEnd::Cell(*cell));
    }
    // Both directions, so that a change runs along a whole line in one sweep.
    for is_backwards in [false, true] {
        let (mut looked_up, mut allowed) = (None, V::splat(simd, 0));
        for at in 0..plan.links.len() {
            let link = plan.links[if is_backwards { plan.links.len() - 1 - at } else { at }];
            if looked_up.replace((link.from, link.table)) != Some((link.from, link.table)) {
                allowed = plan.tables[link.table].of(board[usize::from(link.from)]);
            }
            living.require(keep(board, link.to, allowed), DeadEnd::Cell(link.from));
        }
    }
    if let Some(classic) = board.first_chunk_mut().filter(|_| plan.has_classic_units) {
        let dead = V::Mask::from_bitmask(simd, deduce::pass::<S, V, 3, 3>(simd, classic).0.dead.into());
        if (dead & living.lanes).any_true() {
            // Many cells may be empty by now, and the first that is found takes the blame. So the start varies.
            let start = turn % 81 * 37 % 81;
            for cell in (start..81).chain(0..start) {
                living.require(classic[cell], DeadEnd::Cell(cell as u16));
            }
        }
        living.lanes &= !dead;
    }
    for (index, step) in &plan.steps {
        if !living.lanes.any_true() {
            break;
        }
        let left = match step {
            LaneStep::House(cells) => house(simd, board, cells),
            LaneStep::Sets(digit_sets) => sets::keep_sets(simd, board, scratch, digit_sets, living.lanes),
            LaneStep::Sum(sum) => sums::keep_sum(simd, plan, board, scratch, sum, living.lanes),
            LaneStep::SameDigits(cells) => same_digits(simd, board, cells),
            LaneStep::Cases(listed) => cases(simd, board, scratch, listed, living.lanes),
            LaneStep::Skyscraper(cells, seen) => skyscraper(simd, board, scratch, cells, *seen),
        };
        living.require(left, DeadEnd::Propagator(*index));
    }
    living.lanes.to_bitmask() as u32
}

pub(super) fn scratch_length(plan: &LanePlan<'_>) -> usize {
    let side = plan.network.rules.shape().side();
    let most_cells =
        plan.network.propagators.iter().map(|propagator| propagator.cells().len()).max().unwrap_or(0);
    (4 * most_cells).max((side + 1) * (side + 2))
}

/// Naked and hidden singles.
#[inline(always)]
fn house<S: Simd, V: MaskVector<S>>(simd: S, board: &mut [V], cells: &[u16]) -> V {
    let zero = V::splat(simd, 0);
    let (mut once, mut twice, mut fixed, mut repeated) = (zero, zero, zero, zero);
    for &cell in cells {
        let (masks, single) = (board[usize::from(cell)], single_or_none(board[usize::from(cell)]));
        (twice, once) = (twice | (once & masks), once | masks);
        (repeated, fixed) = (repeated | (fixed & single), fixed | single);
    }
    let mut least = only_in((once & !repeated).simd_eq(all_digits(cells.len()) as u16), !zero);
    for &cell in cells {
        let masks = board[usize::from(cell)];
        let forced = single_or_none(masks) | (masks & !twice);
        // Of two forced digits in one cell, the other is then found to have no place.
        least = least.min(keep(board, cell, forced.simd_eq(0).select(!fixed, lowest(forced))));
    }
    least
}

#[inline(always)]
fn same_digits<S: Simd, V: MaskVector<S>>(simd: S, board: &mut [V], cells: &[u16]) -> V {
    let (first, second) = cells.split_at(cells.len() / 2);
    let (mut of_first, mut of_second) = (V::splat(simd, 0), V::splat(simd, 0));
    for (&first, &second) in first.iter().zip(second) {
        of_first |= board[usize::from(first)];
        of_second |= board[usize::from(second)];
    }
    let mut least = V::splat(simd, !0);
    for &cell in cells {
        least = least.min(keep(board, cell, of_first & of_second));
    }
    least
}

#[inline(always)]
fn cases<S: Simd, V: MaskVector<S>>(
    simd: S,
    board: &mut [V],
    scratch: &mut [V],
    cases: &Cases,
    living: V::Mask,
) -> V {
    let (zero, count) = (V::splat(simd, 0), cases.cells.len());
    let (masks, allowed) = scratch[..2 * count].split_at_mut(count);
    for ((masks, allowed), &cell) in masks.iter_mut().zip(&mut *allowed).zip(&cases.cells) {
        (*masks, *allowed) = (board[usize::from(cell)], zero);
    }
    let needed = if cases.is_house { all_digits(count) as u16 } else { 0 };
    for case in cases.masks.chunks_exact(count) {
        let (mut least, mut covered) = (!zero, zero);
        for (&left, &masks) in case.iter().zip(&*masks) {
            least = least.min(masks & left as u16);
            covered |= masks & left as u16;
        }
        let is_possible = living & least.simd_ne(0) & (!covered & needed).simd_eq(0);
        if is_possible.any_true() {
            let chosen = only_in(is_possible, !zero);
            for (allowed, &left) in allowed.iter_mut().zip(case) {
                *allowed |= chosen & left as u16;
            }
        }
    }
    let mut least = !zero;
    for (&cell, &allowed) in cases.cells.iter().zip(&*allowed) {
        least = least.min(keep(board, cell, allowed));
    }
    least
}

/// The automaton of the plain propagator, in `propagators`.
#[inline(always)]
fn skyscraper<S: Simd, V: MaskVector<S>>(
    simd: S,
    board: &mut [V],
    scratch: &mut [V],
    cells: &[u16],
    seen: usize,
) -> V {
    let (zero, width) = (V::splat(simd, 0), seen + 1);
    if seen == 0 {
        return zero;
    }
    let (useful, states) = scratch[..(cells.len() + 1) * width].split_at_mut(width);
    useful.fill(zero);
    states[..width].fill(zero);
    states[1] = board[usize::from(cells[0])];
    for (at, &cell) in cells.iter().enumerate().skip(1) {
        let masks = board[usize::from(cell)];
        states[at * width] = zero;
        for count in 1..width {
            let hiding = states[(at - 1) * width + count] & above_lowest(masks);
            states[at * width + count] =
                hiding | (masks & above_lowest(states[(at - 1) * width + count - 1]));
        }
    }
    useful[seen] = states[cells.len() * width - 1] & (1 << (cells.len() - 1));
    let mut least = !zero;
    for at in (1..cells.len()).rev() {
        let (masks, before) = (board[usize::from(cells[at])], &states[(at - 1) * width..]);
        let (mut all_hiding, mut all_showing) = (zero, zero);
        for count in 1..width {
            let hiding = useful[count] & before[count] & above_lowest(masks);
            let showing = useful[count] & masks & above_lowest(before[count - 1]);
            (all_hiding, all_showing) = (all_hiding | hiding, all_showing | showing);
            useful[count - 1] |= before[count - 1] & below_highest(showing);
            useful[count] = hiding;
        }
        least = least.min(keep(board, cells[at], below_highest(all_hiding) | all_showing));
    }
    least.min(keep(board, cells[0], useful[1]))
}
