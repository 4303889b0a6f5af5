//! The step for cells that all differ, and whose digits must be one of some sets.

use fearless_simd::prelude::*;

use super::bits::{keep, only_in, single_or_none};
use super::plan::DigitSets;
use crate::simd::ones;
use crate::solve::board::MaskVector;

#[inline(always)]
pub(super) fn keep_sets<S: Simd, V: MaskVector<S>>(
    simd: S,
    board: &mut [V],
    scratch: &mut [V],
    DigitSets { cells, sets, around }: &DigitSets<'_>,
    living: V::Mask,
) -> V {
    let zero = V::splat(simd, 0);
    // For each cell: its candidates, those that some set allows, and its digit if this set leaves it only one.
    let rows = &mut scratch.as_chunks_mut::<3>().0[..cells.len()];
    let (mut all, mut fixed) = (zero, zero);
    for ([masks, allowed, _], &cell) in rows.iter_mut().zip(*cells) {
        (*masks, *allowed) = (board[usize::from(cell)], zero);
        all |= *masks;
        fixed |= single_or_none(*masks);
    }
    // The sets that fit some lane are found without a branch first, since that cannot be predicted.
    let mut fitting = 0u64;
    for (at, &set) in sets.iter().enumerate() {
        fitting |= u64::from((living & ((!all & set) | (fixed & !set)).simd_eq(0)).any_true()) << at;
    }
    let mut required = all;
    while fitting != 0 {
        let set = V::splat(simd, sets[fitting.trailing_zeros() as usize]);
        fitting &= fitting - 1;
        // One round of naked and hidden singles, as if the digits were these.
        let (mut once, mut twice, mut singles, mut repeated, mut least) = (zero, zero, zero, zero, set);
        for [masks, _, single] in &mut *rows {
            let masks = *masks & set;
            *single = single_or_none(masks);
            (repeated, singles) = (repeated | (singles & *single), singles | *single);
            (twice, once) = (twice | (once & masks), once | masks);
            least = least.min(masks);
        }
        let is_possible = least.simd_ne(0) & (once & !repeated).simd_eq(set);
        required &= set | only_in(!is_possible, !zero);
        let set = only_in(is_possible, set);
        let (with_one_place, free) = (set & !twice, set & !singles);
        for [masks, allowed, single] in &mut *rows {
            let forced = (*masks & with_one_place) | (*single & set);
            *allowed |= forced | only_in(forced.simd_eq(0), free);
        }
    }
    let mut least = !zero;
    for ([masks, allowed, _], &cell) in rows.iter_mut().zip(*cells) {
        *masks = keep(board, cell, *allowed);
        least = least.min(*masks);
    }
    required &= !fixed;
    if !(living & required.simd_ne(0)).any_true() {
        return least;
    }
    // A digit that is in one of the cells is in no cell that differs from all its places there.
    let (mut last_bits, mut allowed) = (0, !required);
    for &(may_equal, other) in around {
        if std::mem::replace(&mut last_bits, may_equal) != may_equal {
            allowed = !required;
            for at in ones(may_equal.into()) {
                allowed |= rows[at][0];
            }
        }
        least = least.min(keep(board, other, allowed));
    }
    least
}
