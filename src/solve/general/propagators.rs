//! The propagators other than sums. Each returns `None` at a dead end, and finds any fault of fixed cells.

use super::board::Board;
use super::parts::Cases;
use crate::check::is_broken_by_digits;
use crate::model::{Mask, Placed, all_digits, fixed_digit};

/// A digit that has one place left goes there.
#[inline(always)]
pub(super) fn house(board: &mut Board<'_>, cells: &[u16]) -> Option<()> {
    let (mut once, mut twice, mut fixed) = (0, 0, 0);
    for &cell in cells {
        let mask = board.mask(cell);
        twice |= once & mask;
        once |= mask;
        fixed |= if mask & (mask - 1) == 0 { mask } else { 0 };
    }
    if once != all_digits(cells.len()) {
        return None;
    }
    let hidden = once & !twice & !fixed;
    if hidden != 0 {
        for &cell in cells {
            let own = board.mask(cell) & hidden;
            if own != 0 {
                // Of two such digits in one cell, the other is then found to have no place.
                board.keep(cell, own & own.wrapping_neg())?;
            }
        }
    }
    Some(())
}

pub(super) fn same_digits(board: &mut Board<'_>, cells: &[u16]) -> Option<()> {
    let (first, second) = cells.split_at(cells.len() / 2);
    let digits_of = |cells: &[u16]| cells.iter().fold(0, |digits, &cell| digits | board.mask(cell));
    let (of_first, of_second) = (digits_of(first), digits_of(second));
    if of_first != of_second {
        cells.iter().try_for_each(|&cell| board.keep(cell, of_first & of_second))?;
    }
    Some(())
}

pub(super) fn cases(board: &mut Board<'_>, cases: &Cases) -> Option<()> {
    let count = cases.cells.len();
    let mut scratch = std::mem::take(&mut board.scratch);
    scratch.clear();
    scratch.extend(cases.cells.iter().map(|&cell| board.mask(cell)));
    scratch.resize(2 * count, 0);
    let (masks, allowed) = scratch.split_at_mut(count);
    let needed = if cases.is_house { all_digits(count) } else { 0 };
    for case in cases.masks.chunks_exact(count) {
        let mut covered = 0;
        let is_possible = case.iter().zip(&*masks).all(|(left, mask)| {
            covered |= left & mask;
            left & mask != 0
        });
        if is_possible && needed & !covered == 0 {
            allowed.iter_mut().zip(case).for_each(|(allowed, left)| *allowed |= left);
        }
    }
    let outcome =
        cases.cells.iter().zip(&*allowed).try_for_each(|(&cell, &allowed)| board.keep(cell, allowed));
    board.scratch = scratch;
    outcome
}

/// The digits above the lowest of some, and those below the highest. Both are empty for no digits.
fn above_lowest(digits: Mask) -> Mask {
    digits ^ digits.wrapping_neg()
}

fn below_highest(digits: Mask) -> Mask {
    digits.checked_ilog2().map_or(0, |highest| (1 << highest) - 1)
}

/// An automaton along the line, whose state is how many digits have been seen, and the highest of them.
pub(super) fn skyscraper(board: &mut Board<'_>, cells: &[u16], seen: usize) -> Option<()> {
    if seen == 0 {
        return None;
    }
    // For each cell and each count, the digits that can be the highest after that cell.
    let width = seen + 1;
    let mut states = std::mem::take(&mut board.scratch);
    states.clear();
    states.resize(cells.len() * width, 0);
    states[1] = board.mask(cells[0]);
    for (at, &cell) in cells.iter().enumerate().skip(1) {
        let mask = board.mask(cell);
        for count in 1..width {
            let hiding = states[(at - 1) * width + count] & above_lowest(mask);
            let showing = mask & above_lowest(states[(at - 1) * width + count - 1]);
            states[at * width + count] = hiding | showing;
        }
    }
    // Backwards, only the states that lead to the wanted count are kept.
    let mut useful = [0; 28];
    useful[seen] = states[cells.len() * width - 1] & 1 << (cells.len() - 1);
    let outcome = (1..cells.len()).rev().try_for_each(|at| {
        let (mask, before) = (board.mask(cells[at]), &states[(at - 1) * width..]);
        let mut allowed = 0;
        for count in 1..width {
            let hiding = useful[count] & before[count] & above_lowest(mask);
            let showing = useful[count] & mask & above_lowest(before[count - 1]);
            allowed |= below_highest(hiding) | showing;
            useful[count - 1] |= before[count - 1] & below_highest(showing);
            useful[count] = hiding;
        }
        board.keep(cells[at], allowed)
    });
    board.scratch = states;
    outcome.and_then(|()| board.keep(cells[0], useful[1]))
}

pub(super) fn checked(board: &Board<'_>, placed: &Placed) -> Option<()> {
    let grid: Vec<u8> = board.masks.iter().map(|&mask| fixed_digit(mask)).collect();
    (!is_broken_by_digits(board.network.rules, placed, &grid)).then_some(())
}
