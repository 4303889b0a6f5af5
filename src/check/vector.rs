//! Checks many classic grids at once, one in each byte lane of a vector.
//!
//! The grids are transposed, so that a vector holds one cell of all of them:
//!
//! ```text
//!     in memory                          in vectors
//!     grid 0:  a0 a1 a2 … a80            cells[0]:   a0  b0  … z0
//!     grid 1:  b0 b1 b2 … b80     ->     cells[1]:   a1  b1  … z1
//!     …                                  …
//!     grid 31: z0 z1 z2 … z80            cells[80]:  a80 b80 … z80
//! ```
//!
//! A unit is then a few vectors, and the rules need no shuffles. This code only ever says "fine". Any other
//! grid goes to the check of one grid, which finds out where the repeat is.
//!
//! `HEIGHT` and `WIDTH` are those of a box.

use fearless_simd::{prelude::*, u8x16};

use super::{Breach, Flags, Report};
use crate::kernel::with_box;
use crate::model::Grids;
use crate::simd::{Blocks, Level, ones, transpose_blocks, vectorized};

/// A vector of digits, one for each lane.
pub(super) trait DigitVector<S: Simd>:
    Blocks<S, Element = u8, Block = u8x16<S>, ByteVector = Self>
{
}

impl<S: Simd, V: Blocks<S, Element = u8, Block = u8x16<S>, ByteVector = V>> DigitVector<S> for V {}

/// With fewer grids, a transposition does not pay.
const FEWEST_FOR_LANES: usize = 4;
const MOST_LANES: usize = 64;

/// The same report as [`Report::house_by_house`], for the classic rules.
pub(super) fn scan_houses(level: Level, grids: Grids<'_>) -> Report {
    with_box!(grids.shape, HEIGHT, WIDTH => {
        if grids.len() >= FEWEST_FOR_LANES {
            return vectorized!(level, simd => scan_at_full_width::<_, HEIGHT, WIDTH>(simd, grids));
        }
        let mut report = Report::clean(grids.len());
        for (index, grid) in grids.iter().enumerate() {
            check_one::<HEIGHT, WIDTH>(grid, index, &mut report);
        }
        report
    })
}

#[inline(always)]
fn scan_at_full_width<S: Simd<u8s: DigitVector<S>>, const HEIGHT: usize, const WIDTH: usize>(
    simd: S,
    grids: Grids<'_>,
) -> Report {
    scan_groups::<S, S::u8s, HEIGHT, WIDTH>(simd, grids)
}

/// Each digit gets a word with a bit for each unit that it stands in. For side 9:
///
/// ```text
///     bit   26 … 18   17 … 9    8 … 0
///            boxes    columns   rows
/// ```
fn check_one<const HEIGHT: usize, const WIDTH: usize>(grid: &[u8], index: usize, report: &mut Report) {
    let units_of = &const {
        let (mut units, side) = ([0u32; 81], HEIGHT * WIDTH);
        let mut position = 0;
        while position < side * side {
            let (row, column) = (position / side, position % side);
            let in_box = row / HEIGHT * HEIGHT + column / WIDTH;
            units[position] = 1 << row | 1 << (side + column) | 1 << (2 * side + in_box);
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
        units_with_repeat |= *units & units_of[position];
        *units |= units_of[position];
    }
    report.flags[index] = Flags::new(clue_count < grid.len(), units_with_repeat != 0);
    for unit in ones(units_with_repeat) {
        report.breaches.push(Breach { grid: index, house: Some(unit as u16) });
    }
}

/// For each pair of grids, whether every clue of the puzzle stands in the solution.
#[inline(always)]
pub(super) fn keeps_clues<S: Simd>(
    simd: S,
    cell_count: usize,
    puzzles: &[u8],
    solutions: &[u8],
) -> Vec<bool> {
    let zero = u8x16::splat(simd, 0);
    let mut kept = vec![false; puzzles.len() / cell_count];
    let pairs = puzzles.chunks_exact(cell_count).zip(solutions.chunks_exact(cell_count));
    for (kept, (puzzle, solution)) in kept.iter_mut().zip(pairs) {
        let mut changed = zero;
        for block in 0..cell_count.div_ceil(16) {
            // The last vector overlaps the one before it.
            let start = (16 * block).min(cell_count - 16);
            let clues = u8x16::from_slice(simd, &puzzle[start..start + 16]);
            let digits = u8x16::from_slice(simd, &solution[start..start + 16]);
            // This is 0 where the puzzle is blank, and where the two are equal.
            changed |= clues.min(clues ^ digits);
        }
        *kept = changed.simd_eq(zero).all_true();
    }
    kept
}

#[inline(always)]
pub(super) fn scan_groups<S: Simd, V: DigitVector<S>, const HEIGHT: usize, const WIDTH: usize>(
    simd: S,
    grids: Grids<'_>,
) -> Report {
    let cell_count = (HEIGHT * WIDTH).pow(2);
    let group_bytes = V::LEN * cell_count;
    let mut report = Report::clean(grids.len());
    let mut cells = [V::splat(simd, 0); 81];
    let mut padded = [0; MOST_LANES * 81];
    for (number, mut group) in grids.cells.chunks(group_bytes).enumerate() {
        let first = number * V::LEN;
        let count = group.len() / cell_count;
        if count < V::LEN {
            padded[..group.len()].copy_from_slice(group);
            group = &padded;
        }
        // These three have a bit for each lane.
        let in_use = u64::MAX >> (MOST_LANES - count);
        let with_blank = transpose(simd, &group[..group_bytes], &mut cells[..cell_count]) & in_use;
        let fine = if with_blank == 0 && cell_count == 81 {
            complete_and_fine(simd, &cells)
        } else {
            free_of_repeats::<S, V, HEIGHT, WIDTH>(simd, &cells)
        };

        if with_blank != 0 {
            for (lane, flags) in report.flags[first..first + count].iter_mut().enumerate() {
                *flags = Flags::new(with_blank >> lane & 1 == 1, false);
            }
        }
        let mut suspects = in_use & !fine;
        while suspects != 0 {
            let index = first + suspects.trailing_zeros() as usize;
            check_one::<HEIGHT, WIDTH>(grids.get(index), index, &mut report);
            suspects &= suspects - 1;
        }
    }
    report
}

/// Fills `cells` so that lane `g` of `cells[c]` is cell `c` of grid `g`. Returns the lanes with a blank.
#[inline(always)]
fn transpose<S: Simd, V: DigitVector<S>>(simd: S, group: &[u8], cells: &mut [V]) -> u64 {
    let cell_count = cells.len();
    let mut least = V::splat(simd, u8::MAX);
    for block in 0..cell_count / 16 {
        let columns = transpose_sixteen::<S, V>(simd, group, cell_count, 16 * block);
        for i in 0..16 {
            cells[16 * block + i] = columns[i];
            least = least.min(columns[i]);
        }
    }
    let last_columns = transpose_sixteen::<S, V>(simd, group, cell_count, cell_count - 16);
    for i in 16 - cell_count % 16..16 {
        cells[cell_count - 16 + i] = last_columns[i];
        least = least.min(last_columns[i]);
    }
    least.simd_eq(V::splat(simd, 0)).to_bitmask()
}

/// Sixteen cells from `at` on. Each block of a vector is its own 16×16 transposition.
#[inline(always)]
fn transpose_sixteen<S: Simd, V: DigitVector<S>>(
    simd: S,
    group: &[u8],
    cell_count: usize,
    at: usize,
) -> [V; 16] {
    let mut rows = [V::splat(simd, 0); 16];
    for grid in 0..16 {
        rows[grid] = V::from_blocks(
            #[inline(always)]
            |block| u8x16::from_slice(simd, &group[cell_count * (16 * block + grid) + at..][..16]),
        );
    }
    transpose_blocks(rows)
}

/// A table for a byte shuffle, which turns each digit into a bit:
///
/// ```text
///     digit   0   1   2   3   4    5    6    7    8     9
///     byte    0   1   2   4   8   16   32   64  128     0
/// ```
const LOW_DIGIT_BITS: [u8; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0];
const NINE_BIT: [u8; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0];

/// For 9×9 grids without a blank. Nine cells hold every digit exactly when their bits XOR to 0xFF: the
/// eight low digits each appear an odd number of times, which leaves one cell, and that can only be the 9.
#[inline(always)]
fn complete_and_fine<S: Simd, V: DigitVector<S>>(simd: S, cells: &[V; 81]) -> u64 {
    let bit_of = V::block_splat(u8x16::from_slice(simd, &LOW_DIGIT_BITS));
    let zero = V::splat(simd, 0);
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
    all.simd_eq(!zero).to_bitmask()
}

/// For any grids. Nine digits do not fit the bits of a byte, so the 9 gets a pass of its own.
#[inline(always)]
fn free_of_repeats<S: Simd, V: DigitVector<S>, const HEIGHT: usize, const WIDTH: usize>(
    simd: S,
    cells: &[V; 81],
) -> u64 {
    let side = HEIGHT * WIDTH;
    let zero = V::splat(simd, 0);
    let mut twice = zero;
    for table in &[LOW_DIGIT_BITS, NINE_BIT][..side.div_ceil(8)] {
        let bit_of = V::block_splat(u8x16::from_slice(simd, table));
        let mut columns = [[zero; WIDTH]; HEIGHT];
        for band in 0..WIDTH {
            let mut boxes = [zero; HEIGHT];
            for row in band * HEIGHT..(band + 1) * HEIGHT {
                let mut in_row = zero;
                for stack in 0..HEIGHT {
                    let mut segment = zero;
                    for i in 0..WIDTH {
                        let bit = bit_of.swizzle_dyn_within_blocks(cells[row * side + stack * WIDTH + i]);
                        twice |= bit & (segment | columns[stack][i]);
                        segment |= bit;
                        columns[stack][i] |= bit;
                    }
                    twice |= segment & (in_row | boxes[stack]);
                    in_row |= segment;
                    boxes[stack] |= segment;
                }
            }
        }
    }
    twice.simd_eq(zero).to_bitmask()
}
