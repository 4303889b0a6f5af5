//! Cells that all differ, and whose digits must be one of some sets.

use std::sync::OnceLock;

use super::board::Board;
use crate::model::{Mask, Shape, all_digits};
use crate::simd::ones;

pub(super) const MOST_CELLS: usize = Shape::MAX_VARIANT_SIDE;
/// Above this side there are too many sets to list.
pub(super) const LARGEST_LISTED_SIDE: usize = 16;

pub(super) fn sum_of(digits: Mask) -> i32 {
    const OF_NINE: [u8; 512] = {
        let mut sums = [0; 512];
        let mut set = 1usize;
        while set < 512 {
            sums[set] = sums[set & (set - 1)] + set.trailing_zeros() as u8 + 1;
            set += 1;
        }
        sums
    };
    match OF_NINE.get(digits as usize) {
        Some(&sum) => sum.into(),
        None => ones(digits).map(|digit| digit as i32 + 1).sum(),
    }
}

/// The sets of `count` digits that add up to `total`. Some may have digits above the side.
#[inline]
pub(super) fn sets_adding_up(side: usize, count: usize, total: i32) -> &'static [Mask] {
    static TABLES: [OnceLock<Vec<Vec<Mask>>>; 2] = [const { OnceLock::new() }; 2];
    let digits = if side <= 9 { 9 } else { LARGEST_LISTED_SIDE };
    let by_total_and_count = TABLES[usize::from(side > 9)].get_or_init(|| {
        let mut table = vec![Vec::new(); (sum_of(all_digits(digits)) as usize + 1) * (digits + 1)];
        for set in 0..=all_digits(digits) {
            table[sum_of(set) as usize * (digits + 1) + set.count_ones() as usize].push(set);
        }
        table
    });
    let sets =
        usize::try_from(total).ok().and_then(|total| by_total_and_count.get(total * (digits + 1) + count));
    sets.map_or(&[], Vec::as_slice)
}

/// The digits form an unbroken run.
pub(super) fn run(board: &mut Board<'_>, cells: &[u16]) -> Option<()> {
    let starts = 0..=board.network.rules.shape().side() - cells.len();
    keep_sets(board, cells, starts.map(|start| all_digits(cells.len()) << start))
}

/// Each set has as many digits as there are cells.
#[inline(always)]
pub(super) fn keep_sets(
    board: &mut Board<'_>,
    cells: &[u16],
    sets: impl Iterator<Item = Mask>,
) -> Option<()> {
    let (mut masks, mut allowed) = ([0; MOST_CELLS], [0; MOST_CELLS]);
    let (masks, allowed) = (&mut masks[..cells.len()], &mut allowed[..cells.len()]);
    let (mut all, mut fixed) = (0, 0);
    for (mask, &cell) in masks.iter_mut().zip(cells) {
        *mask = board.mask(cell);
        all |= *mask;
        fixed |= single_or_none(*mask);
    }
    let mut required = all;
    for set in sets.filter(|set| set & !all == 0 && fixed & !set == 0) {
        // One round of naked and hidden singles, as if the digits were these.
        let (mut once, mut twice, mut singles, mut is_possible) = (0, 0, 0, true);
        for mask in masks.iter().map(|mask| mask & set) {
            is_possible &= (mask != 0) & (singles & single_or_none(mask) == 0);
            singles |= single_or_none(mask);
            twice |= once & mask;
            once |= mask;
        }
        if !is_possible {
            continue;
        }
        required &= set;
        for (allowed, mask) in allowed.iter_mut().zip(masks.iter().map(|mask| mask & set)) {
            let forced = mask & !twice | single_or_none(mask);
            *allowed |= if forced != 0 { forced } else { mask & !singles };
        }
    }
    cells.iter().zip(allowed).try_for_each(|(&cell, allowed)| board.keep(cell, *allowed))?;
    ones(required & !fixed).try_for_each(|digit| strike_around(board, cells, 1 << digit))
}

#[inline(always)]
fn single_or_none(mask: Mask) -> Mask {
    if mask & mask.wrapping_sub(1) == 0 { mask } else { 0 }
}

/// A digit that is in one of `cells` is in no cell that differs from all its places there.
fn strike_around(board: &mut Board<'_>, cells: &[u16], digit: Mask) -> Option<()> {
    let peers = &board.network.peers;
    for word in 0..peers.words {
        let mut common = None;
        for &cell in cells.iter().filter(|&&cell| board.mask(cell) & digit != 0) {
            common = Some(common.unwrap_or(!0) & peers.row(cell)[word]);
        }
        board.strike_in_word(word, common?, digit)?;
    }
    Some(())
}
