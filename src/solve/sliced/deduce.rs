//! Singles and locked candidates, for all slots at once.
//!
//! The formulas keep few values alive at a time. With AVX2's 16 registers, that counts for more than fewer operations.

#![expect(clippy::needless_range_loop, reason = "the indices are places in the grid")]

use fearless_simd::Simd;

use super::board::{Places, Slice, SlicedBoard, any, any_of_both, lines_of, several};

/// What a pass has shown, with a bit for each slot.
#[derive(Clone, Copy)]
pub(super) struct Outcome<V> {
    /// There is no solution.
    pub is_dead: V,
    /// Some cell is open. If none is, and the slot is not dead, it holds a solution.
    pub has_open_cell: V,
    /// It has found a single, so another pass may find more.
    pub has_moved: V,
}

#[inline(always)]
pub(super) fn pass<S: Simd, V: Slice<S>>(simd: S, board: &mut SlicedBoard<V>) -> Outcome<V> {
    let none = V::splat(simd, 0);
    let mut outcome = Outcome { is_dead: none, has_open_cell: none, has_moved: none };
    lock_candidates(simd, board);
    for digit in 0..9 {
        for in_box in 0..9 {
            outcome.has_moved |=
                place_hidden_single(&mut board.places[in_box][digit], &mut board.is_open[in_box]);
        }
    }
    // This comes after the last digit is placed, since nothing else looks at the rows and columns of a full grid.
    outcome.is_dead = !lock_candidates(simd, board);
    find_naked_singles(simd, board, &mut outcome);
    outcome
}

/// Returns whether every digit still fits into every band and stack.
#[inline(always)]
fn lock_candidates<S: Simd, V: Slice<S>>(simd: S, board: &mut SlicedBoard<V>) -> V {
    let mut fits = V::splat(simd, !0);
    for chute in 0..3 {
        for digit in 0..9 {
            fits &= lock_in_chute::<S, V, true>(board, [3 * chute, 3 * chute + 1, 3 * chute + 2], digit);
        }
        for digit in 0..9 {
            fits &= lock_in_chute::<S, V, false>(board, [chute, chute + 3, chute + 6], digit);
        }
    }
    fits
}

/// The three boxes of a band or a stack take a digit in three different lines. So a box keeps a line only if the other
/// two boxes can take the other two lines. Returns whether there is a way.
#[inline(always)]
fn lock_in_chute<S: Simd, V: Slice<S>, const IS_BAND: bool>(
    board: &mut SlicedBoard<V>,
    boxes: [usize; 3],
    digit: usize,
) -> V {
    let [a, b, c] =
        [&board.places[boxes[0]][digit], &board.places[boxes[1]][digit], &board.places[boxes[2]][digit]];
    let mut lines = if IS_BAND { [a.rows, b.rows, c.rows] } else { [a.columns, b.columns, c.columns] };
    let mut ways = lines[0];
    for own in 0..3 {
        let places = &mut board.places[boxes[own]][digit];
        let (second, third) = (lines[(own + 1) % 3], lines[(own + 2) % 3]);
        for line in 0..3 {
            let (next, last) = ((line + 1) % 3, (line + 2) % 3);
            let others_fit = (second[next] & third[last]) | (second[last] & third[next]);
            if own == 0 {
                ways[line] &= others_fit;
            }
            // A placed digit keeps its line even at a dead end, since the step back needs it.
            lines[own][line] &= others_fit | places.is_placed;
        }
        *if IS_BAND { &mut places.rows } else { &mut places.columns } = lines[own];
    }
    any(ways)
}

/// Takes from a digit the lines of its box in which it has no open cell, and places it if one cell is left. Returns
/// whether it did. A digit with no cell left counts as placed, and [`lock_in_chute`] then finds the dead end.
#[inline(always)]
fn place_hidden_single<S: Simd, V: Slice<S>>(places: &mut Places<V>, is_open: &mut [V; 9]) -> V {
    for row in 0..3 {
        let cells = [is_open[3 * row], is_open[3 * row + 1], is_open[3 * row + 2]];
        places.rows[row] &= any_of_both(places.columns, cells) | places.is_placed;
    }
    for column in 0..3 {
        let cells = [is_open[column], is_open[column + 3], is_open[column + 6]];
        places.columns[column] &= any_of_both(places.rows, cells) | places.is_placed;
    }
    let is_new = !(several(places.rows) | several(places.columns) | places.is_placed);
    places.is_placed |= is_new;
    for cell in 0..9 {
        is_open[cell] ^= places.rows[cell / 3] & is_new & places.columns[cell % 3];
    }
    is_new
}

/// For the three cells in one row of a box, whether each has more candidates than 0, than 1, and so on.
#[inline(always)]
pub(super) fn count_candidates<S: Simd, V: Slice<S>, const N: usize>(
    simd: S,
    digits: &[Places<V>; 9],
    row: usize,
) -> [[V; N]; 3] {
    let mut has_more_than = [[V::splat(simd, 0); N]; 3];
    for places in digits {
        for (counts, column) in has_more_than.iter_mut().zip(places.columns) {
            // A placed digit counts only in its own cell, which is not open.
            let is_candidate = places.rows[row] & column;
            for count in (1..N).rev() {
                counts[count] |= counts[count - 1] & is_candidate;
            }
            counts[0] |= is_candidate;
        }
    }
    has_more_than
}

/// Confines each digit, in each box, to the cell that has no other candidate, if there is one.
#[inline(always)]
fn find_naked_singles<S: Simd, V: Slice<S>>(simd: S, board: &mut SlicedBoard<V>, outcome: &mut Outcome<V>) {
    for row in 0..3 {
        for in_box in 0..9 {
            let counts = count_candidates::<S, V, 2>(simd, &board.places[in_box], row);
            for (column, [has_one, has_two]) in counts.into_iter().enumerate() {
                let is_open = board.is_open[in_box][3 * row + column];
                board.is_single[in_box][3 * row + column] = is_open & !has_two;
                outcome.is_dead |= is_open & !has_one;
                outcome.has_open_cell |= is_open;
                outcome.has_moved |= is_open & !has_two;
            }
        }
    }
    for digit in 0..9 {
        for in_box in 0..9 {
            let places = &mut board.places[in_box][digit];
            let (rows, columns) = lines_of(&places.among(&board.is_single[in_box]));
            outcome.is_dead |= several(rows) | several(columns);
            places.confine(any(rows), (rows, columns));
        }
    }
}
