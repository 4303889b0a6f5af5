//! Checks 32 classic grids at once, one in each byte lane.
//!
//! The grids are transposed, so that a vector holds one cell of all 32:
//!
//! ```text
//!     in memory                          in vectors
//!     grid 0:  a0 a1 a2 … a80            cells[0]:   a0  b0  … z0
//!     grid 1:  b0 b1 b2 … b80     ->     cells[1]:   a1  b1  … z1
//!     …                                  …
//!     grid 31: z0 z1 z2 … z80            cells[80]:  a80 b80 … z80
//! ```
//!
//! A unit is then nine vectors, and the rules need no shuffles. This code only ever says "fine". Any other
//! grid goes to the plain check, which finds out where the repeat is.

use fearless_simd::{prelude::*, u8x16, u8x32};

use super::{Flags, Report};
use crate::model::{Grids, Rules};
use crate::simd::{Level, ones, vectorized};

const LANES: usize = 32;
const GROUP_BYTES: usize = LANES * 81;

/// The same report as [`Report::house_by_house`], for classic 9×9 rules.
pub(super) fn scan_houses(level: Level, rules: &Rules, grids: Grids<'_>) -> Report {
    if let Ok(only_grid) = grids.cells.try_into()
        && let Some(flags) = flags_if_fine(only_grid)
    {
        return Report { flags: vec![flags], breaches: Vec::new() };
    }
    vectorized!(level, simd => scan_groups(simd, rules, grids))
}

/// For one grid, which does not pay for a transposition. Each digit gets a word with a bit for each unit
/// that it stands in:
///
/// ```text
///     bit   26 … 18   17 … 9    8 … 0
///            boxes    columns   rows
/// ```
fn flags_if_fine(grid: &[u8; 81]) -> Option<Flags> {
    const UNITS_OF: [u32; 81] = {
        let mut units = [0; 81];
        let mut position = 0;
        while position < 81 {
            let (row, column) = (position / 9, position % 9);
            let in_box = row / 3 * 3 + column / 3;
            units[position] = 1 << row | 1 << (9 + column) | 1 << (18 + in_box);
            position += 1;
        }
        units
    };
    // The clues are listed without a branch, which would often be mispredicted.
    let mut clue_positions = [0u8; 128];
    let mut clue_count = 0;
    for (position, &cell) in (0..).zip(grid) {
        clue_positions[clue_count % 128] = position;
        clue_count += usize::from(cell != 0);
    }
    let mut units_with_digit = [0u32; 16];
    let mut units_with_repeat = 0;
    for &position in &clue_positions[..clue_count] {
        let position = usize::from(position);
        let units = &mut units_with_digit[usize::from(grid[position]) % 16];
        units_with_repeat |= *units & UNITS_OF[position];
        *units |= UNITS_OF[position];
    }
    (units_with_repeat == 0).then_some(Flags::new(clue_count < 81, false))
}

/// For each pair, whether every clue of the puzzle stands in the solution.
#[inline(always)]
pub(super) fn keeps_clues<S: Simd>(simd: S, puzzles: &[u8], solutions: &[u8]) -> Vec<bool> {
    let puzzles = puzzles.as_chunks::<81>().0;
    let solutions = solutions.as_chunks::<81>().0;
    let zero = u8x32::splat(simd, 0);
    let mut kept = vec![false; puzzles.len()];
    for ((kept, puzzle), solution) in kept.iter_mut().zip(puzzles).zip(solutions) {
        let mut changed = zero;
        // The last vector overlaps the one before it.
        for start in [0, 32, 81 - 32] {
            let clues = u8x32::from_slice(simd, &puzzle[start..start + 32]);
            let digits = u8x32::from_slice(simd, &solution[start..start + 32]);
            // This is 0 where the puzzle is blank, and where the two are equal.
            changed |= clues.min(clues ^ digits);
        }
        *kept = changed.simd_eq(zero).all_true();
    }
    kept
}

#[inline(always)]
fn scan_groups<S: Simd>(simd: S, rules: &Rules, grids: Grids<'_>) -> Report {
    let mut report = Report::clean(grids.len());
    let mut cells = [u8x32::splat(simd, 0); 81];
    let mut padded = [0; GROUP_BYTES];
    for (number, group) in grids.cells.chunks(GROUP_BYTES).enumerate() {
        let first = number * LANES;
        let count = group.len() / 81;
        let whole_group: &[u8; GROUP_BYTES] = match group.try_into() {
            Ok(whole) => whole,
            Err(_) => {
                padded[..group.len()].copy_from_slice(group);
                &padded
            }
        };
        // These three have a bit for each lane.
        let in_use = u32::MAX >> (LANES - count);
        let with_blank = transpose(simd, whole_group, &mut cells) & in_use;
        let fine =
            if with_blank == 0 { complete_and_fine(simd, &cells) } else { free_of_repeats(simd, &cells) };

        if with_blank != 0 {
            for (lane, flags) in report.flags[first..first + count].iter_mut().enumerate() {
                *flags = Flags::new(with_blank >> lane & 1 == 1, false);
            }
        }
        for lane in ones(in_use & !fine) {
            report.check_houses(rules, first + lane, grids.get(first + lane));
        }
    }
    report
}

/// Fills `cells` so that lane `g` of `cells[c]` is cell `c` of grid `g`. Returns the lanes with a blank.
#[inline(always)]
fn transpose<S: Simd>(simd: S, group: &[u8; GROUP_BYTES], cells: &mut [u8x32<S>; 81]) -> u32 {
    cells[80] = transpose_sixteen(simd, group, 65)[15];
    let mut least = cells[80];
    for block in 0..5 {
        let columns = transpose_sixteen(simd, group, 16 * block);
        for i in 0..16 {
            cells[16 * block + i] = columns[i];
            least = least.min(columns[i]);
        }
    }
    least.simd_eq(u8x32::splat(simd, 0)).to_bitmask() as u32
}

/// Sixteen cells from `at` on. Each half of a vector is its own 16×16 transposition.
#[inline(always)]
fn transpose_sixteen<S: Simd>(simd: S, group: &[u8; GROUP_BYTES], at: usize) -> [u8x32<S>; 16] {
    let mut rows = [u8x32::splat(simd, 0); 16];
    for (grid, row) in rows.iter_mut().enumerate() {
        let low = u8x16::from_slice(simd, &group[81 * grid + at..][..16]);
        *row = low.combine(u8x16::from_slice(simd, &group[81 * (grid + 16) + at..][..16]));
    }
    riffle(riffle(riffle(riffle(rows))))
}

/// Interleaves the first eight rows with the last eight, bytewise. Four of these transpose.
#[inline(always)]
fn riffle<S: Simd>(rows: [u8x32<S>; 16]) -> [u8x32<S>; 16] {
    let mut mixed = rows;
    for i in 0..8 {
        let ((a_low, a_high), (b_low, b_high)) = (rows[i].split(), rows[i + 8].split());
        mixed[2 * i] = a_low.zip_low(b_low).combine(a_high.zip_low(b_high));
        mixed[2 * i + 1] = a_low.zip_high(b_low).combine(a_high.zip_high(b_high));
    }
    mixed
}

/// A table for a byte shuffle, which turns each digit into a bit:
///
/// ```text
///     digit   0   1   2   3   4    5    6    7    8     9
///     byte    0   1   2   4   8   16   32   64  128     0
/// ```
#[inline(always)]
fn low_digit_bits<S: Simd>(simd: S) -> u8x32<S> {
    let table = u8x16::from_slice(simd, &[0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0]);
    table.combine(table)
}

/// For grids without a blank. Nine cells hold every digit exactly when their bits XOR to 0xFF: the
/// eight low digits each appear an odd number of times, which leaves one cell, and that can only be the 9.
#[inline(always)]
fn complete_and_fine<S: Simd>(simd: S, cells: &[u8x32<S>; 81]) -> u32 {
    let (bit_of, zero) = (low_digit_bits(simd), u8x32::splat(simd, 0));
    let (mut all, mut columns) = (!zero, [zero; 9]);
    for band in 0..3 {
        let mut boxes = [zero; 3];
        for row in 3 * band..3 * band + 3 {
            let mut in_row = zero;
            for column in 0..9 {
                let bit = bit_of.swizzle_dyn_within_blocks(cells[9 * row + column]);
                in_row ^= bit;
                columns[column] ^= bit;
                boxes[column / 3] ^= bit;
            }
            all &= in_row;
        }
        all &= boxes[0] & boxes[1] & boxes[2];
    }
    for column in columns {
        all &= column;
    }
    all.simd_eq(!zero).to_bitmask() as u32
}

/// For any grids. Nine digits do not fit the bits of a byte, so the 9 gets a pass of its own.
#[inline(always)]
fn free_of_repeats<S: Simd>(simd: S, cells: &[u8x32<S>; 81]) -> u32 {
    let nine = u8x16::from_slice(simd, &[0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0]);
    let zero = u8x32::splat(simd, 0);
    let mut twice = zero;
    for bit_of in [low_digit_bits(simd), nine.combine(nine)] {
        let mut columns = [zero; 9];
        for band in 0..3 {
            let mut boxes = [zero; 3];
            for row in 3 * band..3 * band + 3 {
                let mut in_row = zero;
                for (stack, in_box) in boxes.iter_mut().enumerate() {
                    let mut triad = zero;
                    for column in 3 * stack..3 * stack + 3 {
                        let bit = bit_of.swizzle_dyn_within_blocks(cells[9 * row + column]);
                        twice |= bit & (triad | columns[column]);
                        triad |= bit;
                        columns[column] |= bit;
                    }
                    twice |= triad & (in_row | *in_box);
                    in_row |= triad;
                    *in_box |= triad;
                }
            }
        }
    }
    twice.simd_eq(zero).to_bitmask() as u32
}
