//! Decides without a search whether a clue can be removed from a classic 9×9 puzzle. That works for most clues.

use fearless_simd::{prelude::*, u8x16};

/// A byte for each of nine rows, columns, boxes or digits, with room to be a vector.
type Nine = [u8; 16];

/// What is known of a clue without a search.
pub(super) enum Judgement {
    Spare,
    Needed,
    /// It is needed if the puzzle without it has a solution with one of these clues.
    NeededIf(OtherClues),
}

/// The other digits that a clue's cell could hold, or the other cells of one unit that its digit could take.
#[derive(Clone, Copy, Default)]
pub(super) struct OtherClues {
    position: u8,
    digit: u8,
    /// Which list `members` has a bit for: the digits, or the cells of the row, the column or the box. It is an index,
    /// so that no branch depends on it.
    kind: u8,
    members: u16,
}

impl Iterator for OtherClues {
    /// A position and a digit.
    type Item = (usize, u8);

    fn next(&mut self) -> Option<Self::Item> {
        let member = (self.members != 0).then(|| self.members.trailing_zeros() as usize)?;
        self.members &= self.members - 1;
        let (position, row, column) =
            (self.position.into(), usize::from(self.position / 9), usize::from(self.position % 9));
        let in_box = 9 * (row / 3 * 3 + member / 3) + column / 3 * 3 + member % 3;
        let positions = [position, 9 * row + member, 9 * member + column, in_box];
        Some((positions[usize::from(self.kind)], if self.kind == 0 { member as u8 + 1 } else { self.digit }))
    }
}

/// Where one digit stands in the solution.
#[derive(Clone, Copy, Default)]
struct DigitHomes {
    column_in_row: Nine,
    box_in_row: Nine,
    row_in_column: Nine,
    row_in_box: Nine,
    is_clue_in_row: Nine,
}

/// Digits count from 0 here.
#[derive(Default)]
pub(super) struct Shortcuts {
    digits: [DigitHomes; 9],
    solution: [[u8; 9]; 9],
    /// For each row, column and box, a bit for each digit that is a clue there, and one for each blank cell.
    given: [u16; 27],
    blanks: [u16; 27],
    /// For each digit, a bit for each unit in which it is a clue.
    units_with: [u32; 9],
}

/// A cell's row, column and box, each with the place of the cell in it.
#[inline(always)]
fn units_of(position: usize) -> [(usize, usize); 3] {
    let (row, column) = (position / 9, position % 9);
    [(row, column), (9 + column, row), (18 + row / 3 * 3 + column / 3, row % 3 * 3 + column % 3)]
}

impl Shortcuts {
    pub fn new(solution: &[u8]) -> Self {
        let mut new = Self { given: [0x1ff; 27], units_with: [(1 << 27) - 1; 9], ..Self::default() };
        for (row, digits) in solution[..81].as_chunks::<9>().0.iter().enumerate() {
            for (column, digit) in digits.iter().map(|&digit| usize::from(digit - 1)).enumerate() {
                let (homes, in_box) = (&mut new.digits[digit], row / 3 * 3 + column / 3);
                (homes.column_in_row[row], homes.box_in_row[row]) = (column as u8, in_box as u8);
                (homes.row_in_column[column], homes.row_in_box[in_box]) = (row as u8, row as u8);
                new.solution[row][column] = digit as u8;
            }
        }
        new.digits.iter_mut().for_each(|homes| homes.is_clue_in_row = [1; _]);
        new
    }

    #[inline(always)]
    fn digit_at(&self, position: usize) -> usize {
        self.solution.as_flattened()[position].into()
    }

    #[inline(always)]
    pub fn remove(&mut self, position: usize) {
        let digit = self.digit_at(position);
        for (unit, place) in units_of(position) {
            self.given[unit] &= !(1 << digit);
            self.blanks[unit] |= 1 << place;
            self.units_with[digit] &= !(1 << unit);
        }
        self.digits[digit].is_clue_in_row[position / 9] = 0;
    }

    #[inline(always)]
    pub fn judge<S: Simd>(&self, simd: S, position: usize) -> Judgement {
        let others = self.fewest_other_clues(position);
        if others.members == 0 {
            Judgement::Spare
        } else if self.digits_can_swap(simd, position) {
            Judgement::Needed
        } else {
            Judgement::NeededIf(others)
        }
    }

    /// Any other solution without this clue has a member of each of the four kinds. There are none of some kind if the other
    /// clues give this one as a naked or a hidden single.
    #[inline(always)]
    fn fewest_other_clues(&self, position: usize) -> OtherClues {
        const THIRDS: [u32; 8] = [0, 0o7, 0o70, 0o77, 0o700, 0o707, 0o770, 0o777];
        let (digit, [(row, _), (column, _), (in_box, _)]) = (self.digit_at(position), units_of(position));
        let (band, stack) = (position / 27, position % 9 / 3);
        let closed = self.units_with[digit] & !(1 << row | 1 << column | 1 << in_box);
        let (rows, columns, boxes) = (closed, closed >> 9, closed >> 18);
        let sets = [
            0x1ff & !(self.given[row] | self.given[column] | self.given[in_box]),
            self.blanks[row] & !(columns | THIRDS[(boxes >> (3 * band)) as usize % 8]) as u16,
            self.blanks[column] & !(rows | ((boxes >> stack & 0o111) * 0o7)) as u16,
            self.blanks[in_box]
                & !(THIRDS[(rows >> (3 * band)) as usize % 8] | ((columns >> (3 * stack) & 0o7) * 0o111))
                    as u16,
        ];
        // The least of these keys is found without a branch, which would often be mispredicted.
        let mut least = u32::MAX;
        for (kind, set) in (0..).zip(sets) {
            least = least.min(set.count_ones() << 24 | kind << 16 | u32::from(set));
        }
        OtherClues {
            position: position as u8,
            digit: digit as u8 + 1,
            kind: (least >> 16) as u8,
            members: least as u16,
        }
    }

    /// Whether its digit and another can change places in some rows that have no other clue of either.
    #[inline(always)]
    fn digits_can_swap<S: Simd>(&self, simd: S, position: usize) -> bool {
        let (own, row) = (&self.digits[self.digit_at(position)], position / 9);
        let is_own_row = u8x16::from_fn(simd, |at| at as u8).simd_eq(row as u8);
        let own_clues = is_own_row.select(u8x16::splat(simd, 0), u8x16::simd_from(simd, own.is_clue_in_row));
        let mut is_held = u8x16::splat(simd, 1);
        for other in &self.digits {
            // If a row swaps, so must the rows in which the other digit has the same column and the same box.
            let (by_column, by_box) = (
                look_up(simd, other.row_in_column, own.column_in_row),
                look_up(simd, other.row_in_box, own.box_in_row),
            );
            let mut has_clue = own_clues | u8x16::simd_from(simd, other.is_clue_in_row);
            for _ in 0..8 {
                has_clue |= has_clue.swizzle_dyn_within_blocks(by_column)
                    | has_clue.swizzle_dyn_within_blocks(by_box);
            }
            is_held &= has_clue;
        }
        is_held[row] == 0
    }
}

#[inline(always)]
fn look_up<S: Simd>(simd: S, table: Nine, indices: Nine) -> u8x16<S> {
    u8x16::simd_from(simd, table).swizzle_dyn_within_blocks(u8x16::simd_from(simd, indices))
}
