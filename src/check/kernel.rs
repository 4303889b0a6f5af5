//! Checks 32 classic grids at once, one in each byte lane.
//!
//! The grids are transposed so that a vector holds one cell of all 32. A unit is then nine vectors,
//! and the rules need no shuffles. The vector code only ever says "fine": any other grid goes to
//! the unit check, which finds out where the repeat is.

use fearless_simd::{prelude::*, u8x16, u8x32};

use super::{Findings, Marks, UnitTable};
use crate::grid::{Grids, Shape};
use crate::simd::{Level, ones, vectorized};

const LANES: usize = 32;
const GROUP_BYTES: usize = LANES * 81;

/// The same findings as [`Findings::unit_by_unit`].
pub(crate) fn scan(level: Level, grids: Grids<'_>) -> Findings {
    if grids.shape != Shape::CLASSIC {
        return Findings::unit_by_unit(grids);
    }
    if let Some(marks) =
        grids.cells.try_into().ok().filter(|_| !matches!(level, Level::Scalar)).and_then(lone_and_fine)
    {
        return Findings { marks: vec![marks], repeats: Vec::new() };
    }
    vectorized!(level, simd => scan_classic(simd, grids), else Findings::unit_by_unit(grids))
}

/// One grid does not pay for a transposition. Each digit gets a word with a bit for each unit that it is in.
fn lone_and_fine(grid: &[u8; 81]) -> Option<Marks> {
    const UNITS: [u32; 81] = {
        let (mut units, mut at) = ([0; 81], 0);
        while at < 81 {
            units[at] = 1 << (at / 9) | 1 << (9 + at % 9) | 1 << (18 + at / 27 * 3 + at % 9 / 3);
            at += 1;
        }
        units
    };
    let (mut clues, mut count) = ([0u8; 128], 0);
    for (at, &cell) in (0..).zip(grid) {
        clues[count % 128] = at;
        count += usize::from(cell != 0);
    }
    let (mut seen, mut twice) = ([0u32; 16], 0);
    for at in clues[..count].iter().map(|&at| usize::from(at)) {
        let seen = &mut seen[usize::from(grid[at]) % 16];
        twice |= *seen & UNITS[at];
        *seen |= UNITS[at];
    }
    (twice == 0).then_some(Marks::new(count < 81, false))
}

/// For each pair, whether every clue of the puzzle stands in the solution.
pub(crate) fn keeps_clues(level: Level, puzzles: Grids<'_>, solutions: Grids<'_>) -> Vec<bool> {
    let plain = || {
        let keeps = |(puzzle, solution): (&[u8], &[u8])| {
            puzzle.iter().zip(solution).all(|(&clue, &digit)| clue == 0 || clue == digit)
        };
        puzzles.iter().zip(solutions.iter()).map(keeps).collect()
    };
    if puzzles.shape != Shape::CLASSIC {
        return plain();
    }
    vectorized!(level, simd => keeps_classic_clues(simd, puzzles.cells, solutions.cells), else plain())
}

#[inline(always)]
fn keeps_classic_clues<S: Simd>(simd: S, puzzles: &[u8], solutions: &[u8]) -> Vec<bool> {
    let (puzzles, solutions) = (puzzles.as_chunks::<81>().0, solutions.as_chunks::<81>().0);
    let zero = u8x32::splat(simd, 0);
    let mut kept = vec![false; puzzles.len()];
    for ((kept, puzzle), solution) in kept.iter_mut().zip(puzzles).zip(solutions) {
        let mut changed = zero;
        for at in [0, 32, 81 - 32] {
            let clues = u8x32::from_slice(simd, &puzzle[at..at + 32]);
            changed |= clues.min(clues ^ u8x32::from_slice(simd, &solution[at..at + 32]));
        }
        *kept = changed.simd_eq(zero).all_true();
    }
    kept
}

#[inline(always)]
fn scan_classic<S: Simd>(simd: S, grids: Grids<'_>) -> Findings {
    let table = UnitTable::of(Shape::CLASSIC);
    let mut findings = Findings::clean(grids.len());
    let mut cells = [u8x32::splat(simd, 0); 81];
    let mut padded = [0; GROUP_BYTES];
    for (number, group) in grids.cells.chunks(GROUP_BYTES).enumerate() {
        let (first, count) = (number * LANES, group.len() / 81);
        let whole: &[u8; GROUP_BYTES] = match group.try_into() {
            Ok(whole) => whole,
            Err(_) => {
                padded[..group.len()].copy_from_slice(group);
                &padded
            }
        };
        let used = u32::MAX >> (LANES - count);
        let blank = transpose(simd, whole, &mut cells) & used;
        let fine = if blank == 0 { complete_and_fine(simd, &cells) } else { free_of_repeats(simd, &cells) };
        if blank != 0 {
            for (lane, marks) in findings.marks[first..first + count].iter_mut().enumerate() {
                *marks = Marks::new(blank >> lane & 1 == 1, false);
            }
        }
        for lane in ones(used & !fine) {
            findings.examine(table, first + lane, grids.get(first + lane));
        }
    }
    findings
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

/// Digits 1 to 8 each get one bit of a byte; a blank and 9 get none.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{complete, keep, mixed};

    fn assert_agrees(cells: &[u8]) {
        let grids = Grids::new(Shape::CLASSIC, cells);
        for level in Level::available() {
            assert_eq!(scan(level, grids), Findings::unit_by_unit(grids), "{level:?}");
        }
    }

    #[test]
    fn every_change_of_one_cell_is_seen() {
        let mut rng = fastrand::Rng::with_seed(1);
        let full = complete(&mut rng, Shape::CLASSIC);
        for (base, lowest) in [(full.clone(), 1), (keep(&mut rng, &full, 40), 0)] {
            let changed = |position, digit| [&base[..position], &[digit], &base[position + 1..]].concat();
            let all =
                (0..81).flat_map(|position| (lowest..=9).flat_map(move |digit| changed(position, digit)));
            assert_agrees(&all.collect::<Vec<u8>>());
        }
    }

    #[test]
    fn every_swap_and_every_pair_of_equal_clues_is_seen() {
        let full = complete(&mut fastrand::Rng::with_seed(2), Shape::CLASSIC);
        let (mut swaps, mut pairs) = (Vec::new(), Vec::new());
        for (a, b) in (0..81).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let mut swapped = full.clone();
            swapped.swap(a, b);
            swaps.extend(swapped);
            for digit in [1, 8, 9] {
                pairs.extend((0..81).map(|position| if position == a || position == b { digit } else { 0 }));
            }
        }
        assert_agrees(&swaps);
        assert_agrees(&pairs);
    }

    #[test]
    fn every_batch_length_agrees() {
        let mut rng = fastrand::Rng::with_seed(3);
        mixed(&mut rng, Shape::CLASSIC, 300).chunks(81).for_each(assert_agrees);
        (0..70).for_each(|count| assert_agrees(&mixed(&mut rng, Shape::CLASSIC, count)));
    }

    #[test]
    fn a_changed_or_dropped_clue_is_seen_in_every_cell() {
        let puzzle = complete(&mut fastrand::Rng::with_seed(4), Shape::CLASSIC);
        for (position, digit) in (0..81).flat_map(|position| (0..=9).map(move |digit| (position, digit))) {
            let mut other = puzzle.clone();
            other[position] = digit;
            let [puzzle, other] = [&puzzle, &other].map(|cells| Grids::new(Shape::CLASSIC, cells));
            let same = puzzle.cells == other.cells;
            for level in Level::available() {
                assert_eq!(keeps_clues(level, puzzle, other), [same]);
                assert_eq!(keeps_clues(level, other, puzzle), [same || digit == 0]);
            }
        }
    }
}
