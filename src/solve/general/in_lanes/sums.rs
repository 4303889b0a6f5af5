//! The step for an equation. Its bounds strike the digits that are too high or too low, and its remainders modulo 16
//! those in between.

use fearless_simd::prelude::*;

use super::bits::{keep, lowest, only_in};
use super::plan::LanePlan;
use crate::solve::board::MaskVector;
use crate::solve::general::sums::Sum;

/// With more open cells, a sum can reach nearly every remainder.
const MOST_OPEN_FOR_REMAINDERS: u16 = 3;

#[inline(always)]
pub(super) fn keep_sum<S: Simd, V: MaskVector<S>>(
    simd: S,
    plan: &LanePlan<'_>,
    board: &mut [V],
    scratch: &mut [V],
    sum: &Sum,
    living: V::Mask,
) -> V {
    let left = keep_within_bounds(simd, plan, board, scratch, sum, living);
    let mut open_count = V::splat(simd, 0);
    for &cell in &sum.cells {
        let masks = board[usize::from(cell)];
        open_count += (masks & (masks - 1)).min(1);
    }
    // The bounds alone settle one open cell.
    let has_few_open = (open_count - 2).simd_le(MOST_OPEN_FOR_REMAINDERS - 2);
    if (living & left.simd_ne(0) & has_few_open).any_true() {
        return left.min(keep_remainders(simd, plan.network.rules.shape().side(), board, scratch, sum));
    }
    left
}

/// Turns each digit into the side plus 1 minus itself, so that what holds for low digits can serve for high ones.
#[inline(always)]
fn mirrored<S: Simd, V: MaskVector<S>>(masks: V, side: usize) -> V {
    masks.reverse_bits() >> (16 - side as u32)
}

/// `taken`, and the first digit that it lacks from the lowest of `masks` on.
#[inline(always)]
fn take_lowest_free<S: Simd, V: MaskVector<S>>(taken: V, masks: V) -> V {
    taken | (taken + lowest(masks))
}

/// The digits that a cell can hold if the sum of its group may exceed that of its `least` digits by some slack.
/// Multiplying by `room` shifts a mask up by that slack. A cell that takes a higher digit frees at most the last of
/// the unbroken run of `least` in which its own lowest digit lies, so it can rise that far above that digit.
#[inline(always)]
fn within_reach<S: Simd, V: MaskVector<S>>(least: V, masks: V, room: V) -> V {
    ((least + lowest(masks)) & !least) * room - 1
}

#[inline(always)]
fn keep_within_bounds<S: Simd, V: MaskVector<S>>(
    simd: S,
    plan: &LanePlan<'_>,
    board: &mut [V],
    scratch: &mut [V],
    sum: &Sum,
    living: V::Mask,
) -> V {
    let (zero, side) = (V::splat(simd, 0), plan.network.rules.shape().side());
    let (mirrors, extremes) = scratch.split_at_mut(sum.cells.len());
    let extremes = extremes.as_chunks_mut::<2>().0;
    // How far the sum may lie above its least, and below its most. Either is negative at a dead end.
    let (mut above_least, mut below_most) =
        (V::splat(simd, sum.total as u16), V::splat(simd, -sum.total as u16));
    for (group, extremes) in sum.groups.iter().zip(&mut *extremes) {
        let (mut low, mut high) = (zero, zero);
        for (&cell, mirror) in sum.cells[group.cells.clone()].iter().zip(&mut mirrors[group.cells.clone()]) {
            *mirror = mirrored(board[usize::from(cell)], side);
            (low, high) = (take_lowest_free(low, board[usize::from(cell)]), take_lowest_free(high, *mirror));
        }
        *extremes = [low, high];
        let least = plan.digit_totals.of(low);
        let most = V::splat(simd, (group.cells.len() * (side + 1)) as u16) - plan.digit_totals.of(high);
        let (lesser, greater) = if group.factor > 0 { (least, most) } else { (most, least) };
        above_least -= lesser * group.factor as u16;
        below_most += greater * group.factor as u16;
    }
    let mut left = only_in((above_least | below_most).simd_lt(0x8000), !zero);
    let (mut last_factor, mut rooms, mut is_tight) = (0, [zero; 2], false);
    for (group, &[low, high]) in sum.groups.iter().zip(&*extremes) {
        if std::mem::replace(&mut last_factor, group.factor) != group.factor {
            let (up, down) =
                if group.factor > 0 { (above_least, below_most) } else { (below_most, above_least) };
            let (up, down) = (steps_within(up, group.factor, side), steps_within(down, group.factor, side));
            is_tight = (living & up.min(down).simd_lt(side as u16 - 1)).any_true();
            rooms = [V::splat(simd, 1) << up, V::splat(simd, 1) << down];
        }
        if !is_tight {
            continue;
        }
        for (&cell, &mirror) in sum.cells[group.cells.clone()].iter().zip(&mirrors[group.cells.clone()]) {
            let not_too_high = within_reach(low, board[usize::from(cell)], rooms[0]);
            let not_too_low = mirrored(within_reach(high, mirror, rooms[1]), side);
            left = left.min(keep(board, cell, not_too_high & not_too_low));
        }
    }
    left
}

/// By how much a digit with this factor can change within the `slack` of its sum, up to the side less one.
#[inline(always)]
fn steps_within<S: Simd, V: MaskVector<S>>(slack: V, factor: i32, side: usize) -> V {
    if factor.abs() == 1 {
        return slack.min(side as u16 - 1);
    }
    let mut steps = V::splat(slack.token(), 0);
    for step in 1..side as u16 {
        steps += (slack + 1).saturating_sub(step * factor.unsigned_abs() as u16).min(1);
    }
    steps
}

/// Adds `number` to each of a set of remainders, which has a bit for each.
#[inline(always)]
fn plus<S: Simd, V: MaskVector<S>>(remainders: V, number: i32) -> V {
    remainders << (number & 15) as u32 | remainders >> (-number & 15) as u32
}

#[inline(always)]
fn keep_remainders<S: Simd, V: MaskVector<S>>(
    simd: S,
    side: usize,
    board: &mut [V],
    scratch: &mut [V],
    sum: &Sum,
) -> V {
    let zero = V::splat(simd, 0);
    // For each cell, the remainders that the terms before it can add up to.
    let (before, mut reached) = (&mut scratch[..sum.cells.len()], V::splat(simd, 1));
    for group in &sum.groups {
        for at in group.cells.clone() {
            let (masks, mut digit, mut shifted) =
                (board[usize::from(sum.cells[at])], V::splat(simd, 1), reached);
            before[at] = std::mem::replace(&mut reached, zero);
            for _ in 0..side {
                shifted = plus(shifted, group.factor);
                reached |= only_in((masks & digit).simd_eq(digit), shifted);
                digit += digit;
            }
        }
    }
    // Backwards, `needed` has the remainders from which the terms after a cell can reach the total.
    let (mut needed, mut least) = (V::splat(simd, 1 << (sum.total & 15)), !zero);
    for group in sum.groups.iter().rev() {
        for at in group.cells.clone().rev() {
            let (masks, mut digit) = (board[usize::from(sum.cells[at])], V::splat(simd, 1));
            let (mut shifted, mut struck) = (std::mem::replace(&mut needed, zero), zero);
            for _ in 0..side {
                shifted = plus(shifted, -group.factor);
                needed |= only_in((masks & digit).simd_eq(digit), shifted);
                struck |= only_in((shifted & before[at]).simd_eq(0), digit);
                digit += digit;
            }
            least = least.min(keep(board, sum.cells[at], !struck));
        }
    }
    least
}
