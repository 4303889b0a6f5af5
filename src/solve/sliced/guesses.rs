//! Making guesses and taking them back, for all slots at once.
//!
//! No board is saved, since one puzzle's bits lie in hundreds of vectors. Each filled cell counts the open guesses
//! that were made after it. A step back opens the cells whose count is 0, and the next pass deduces the rest again.

#![expect(clippy::needless_range_loop, reason = "the indices are places in the grid")]

use fearless_simd::Simd;

use super::board::{ByCell, Places, Slice, SlicedBoard, any, any_of_both, lines_of};

const COUNT_BITS: usize = 4;
/// A slot may have this many guesses whose other digits are still to try.
pub(super) const MOST_GUESSES: usize = (1 << COUNT_BITS) - 1;

pub(super) struct Guesses<V> {
    /// For each filled cell, the number of open guesses that were made after it, lowest bit first.
    later_guesses: ByCell<[V; COUNT_BITS]>,
    /// The cell is that of an open guess.
    is_guessed: ByCell<V>,
    /// For each open guess, the newest first, the digits that are still to try.
    untried: [[V; 9]; MOST_GUESSES],
}

/// What some slots do next. No slot is in two of the sets.
#[derive(Clone, Copy)]
pub(super) struct Moves<V> {
    /// They try the lowest candidate of their chosen cell.
    pub guess: V,
    /// They try the next digit of their newest open guess.
    pub step_back: V,
    /// They begin again with an empty grid.
    pub clear: V,
}

impl<V: Copy> Guesses<V> {
    #[inline(always)]
    pub fn new(none: V) -> Self {
        Self { later_guesses: [[[none; _]; 9]; 9], is_guessed: [[none; 9]; 9], untried: [[none; 9]; _] }
    }

    /// The slots that have more than `count` open guesses.
    #[inline(always)]
    pub fn are_more_than<S: Simd>(&self, count: usize) -> V
    where
        V: Slice<S>,
    {
        any(lines_of(&self.untried[count]).0)
    }

    /// `chosen` marks one cell in each slot that guesses.
    #[inline(always)]
    pub fn make<S: Simd>(&mut self, simd: S, board: &mut SlicedBoard<V>, moves: Moves<V>, chosen: &ByCell<V>)
    where
        V: Slice<S>,
    {
        let none = V::splat(simd, 0);
        let digits = self.digits_to_try(board, moves.step_back, chosen);
        let (mut lowest, mut others, mut has_lower, mut has_others) = (digits, digits, none, none);
        for digit in 0..9 {
            lowest[digit] &= !has_lower;
            others[digit] &= has_lower;
            has_lower |= digits[digit];
            has_others |= others[digit];
        }
        let is_last_digit = moves.step_back & !has_others;
        self.shift_untried(others, moves, is_last_digit);

        for in_box in 0..9 {
            let (mut stays_filled, mut is_tried) = ([none; 9], chosen[in_box]);
            for cell in 0..9 {
                let (count, is_guessed) =
                    (&mut self.later_guesses[in_box][cell], &mut self.is_guessed[in_box][cell]);
                let is_newest = !(count[0] | count[1] | count[2] | count[3]);
                let is_opened = (moves.step_back & is_newest) | moves.clear;
                stays_filled[cell] = !(board.is_open[in_box][cell] | is_opened);
                is_tried[cell] |= *is_guessed & is_opened & moves.step_back;
                *is_guessed = (*is_guessed & !is_opened) | (is_tried[cell] & has_others);
                board.is_open[in_box][cell] = !(stays_filled[cell] | is_tried[cell]);
                // The count goes up at a guess, and down at the last digit of one.
                let mut carry = moves.guess | is_last_digit;
                for bit in count {
                    (*bit, carry) = ((*bit ^ carry) & stays_filled[cell], carry & (*bit ^ is_last_digit));
                }
            }
            let tried_lines = lines_of(&is_tried);
            for (places, lowest) in board.places[in_box].iter_mut().zip(lowest) {
                let is_tried = lowest & any(tried_lines.0);
                release(places, &stays_filled, moves.step_back | moves.clear);
                places.confine(is_tried, tried_lines);
                places.is_placed |= is_tried;
            }
        }
    }

    /// The candidates of each chosen cell, and the untried digits of the newest guess in the slots that step back.
    #[inline(always)]
    fn digits_to_try<S: Simd>(&self, board: &SlicedBoard<V>, step_back: V, chosen: &ByCell<V>) -> [V; 9]
    where
        V: Slice<S>,
    {
        let mut digits = self.untried[0];
        for digit in &mut digits {
            *digit &= step_back;
        }
        for (of_box, chosen) in board.places.iter().zip(chosen) {
            let (rows, columns) = lines_of(chosen);
            for (digit, places) in digits.iter_mut().zip(of_box) {
                *digit |= any_of_both(rows, places.rows) & any_of_both(columns, places.columns);
            }
        }
        digits
    }

    /// `others` are the digits that remain of each slot's newest guess. There are none at its last digit.
    #[inline(always)]
    fn shift_untried<S: Simd>(&mut self, others: [V; 9], moves: Moves<V>, is_last_digit: V)
    where
        V: Slice<S>,
    {
        let stays = !(moves.guess | moves.clear | is_last_digit);
        for digit in 0..9 {
            let mut newer = others[digit];
            self.untried[0][digit] = (self.untried[0][digit] & !moves.step_back) | (newer & moves.step_back);
            for depth in 0..MOST_GUESSES {
                let own = self.untried[depth][digit];
                let mut next = (own & stays) | (newer & moves.guess);
                if let Some(older) = self.untried.get(depth + 1) {
                    next |= older[digit] & is_last_digit;
                }
                (self.untried[depth][digit], newer) = (next, own);
            }
        }
    }
}

/// In the slots that are `reset`, gives a digit its whole box back, unless it is placed in a cell that stays filled.
#[inline(always)]
fn release<S: Simd, V: Slice<S>>(places: &mut Places<V>, stays_filled: &[V; 9], reset: V) {
    let (rows, columns) = (stays_filled.as_chunks().0, places.columns);
    let in_rows =
        [any_of_both(columns, rows[0]), any_of_both(columns, rows[1]), any_of_both(columns, rows[2])];
    places.is_placed &= any_of_both(places.rows, in_rows);
    let is_loose = reset & !places.is_placed;
    for line in 0..3 {
        places.rows[line] |= is_loose;
        places.columns[line] |= is_loose;
    }
}
