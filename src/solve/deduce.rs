//! The vector half of the lane solver: deduction and the choice of a branch, for 16 puzzles at once.
//!
//! A vector holds the candidates of one cell in all 16 puzzles:
//!
//! ```text
//!                  lane 0      lane 1          lane 15
//!     board[0]   [ r1c1 of A | r1c1 of B | … | r1c1 of P ]
//!     board[1]   [ r1c2 of A | r1c2 of B | … | r1c2 of P ]
//!     …
//!     one lane     0000000 987654321    a bit for each digit that the cell may hold
//! ```
//!
//! Deduction goes chute by chute. A chute is three lines that share three boxes: a band of rows, or a stack of
//! columns. A triad is the three cells where one of its lines meets one of its boxes.
//!
//! ```text
//!                box 0     box 1     box 2
//!     line 0   | a a a  |  b b b  |  c c c |     each letter is a triad
//!     line 1   | d d d  |  e e e  |  f f f |
//!     line 2   | g g g  |  h h h  |  i i i |
//! ```

use fearless_simd::{prelude::*, u16x16};

pub(super) const LANES: usize = 16;
pub(super) const ALL: u16 = 0x1ff;

/// Candidate masks: `board[cell][lane]`.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Board(pub [[u16; LANES]; 81]);

/// What one pass learned, with a bit for each lane.
pub(super) struct Progress {
    /// There is no solution.
    pub dead: u32,
    pub solved: u32,
    /// The second half of the pass changed nothing. Branching then beats waiting for the full fixed point.
    pub stuck: u32,
}

/// What the chutes of a pass have shown so far, for each lane.
struct Totals<S: Simd> {
    /// Zero where a cell ran out of candidates.
    least: u16x16<S>,
    /// Differs from `ALL` where a unit has no place left for a digit.
    covered: u16x16<S>,
    /// The masks written, added up. They only lose bits and cannot overflow, so an equal sum means no change.
    sum: u16x16<S>,
}

/// One pass over the three bands, and then the three stacks.
#[inline(always)]
pub(super) fn pass<S: Simd>(simd: S, board: &mut Board) -> Progress {
    let (zero, all) = (u16x16::splat(simd, 0), u16x16::splat(simd, ALL));
    let mut totals = Totals { least: all, covered: all, sum: zero };
    for band in 0..3 {
        deduce_in_chute::<S, 9, 1>(simd, board, 27 * band, &mut totals);
    }
    let halfway = std::mem::replace(&mut totals.sum, zero);
    for stack in 0..3 {
        deduce_in_chute::<S, 1, 9>(simd, board, 3 * stack, &mut totals);
    }
    let dead = (totals.least.simd_eq(zero) | !totals.covered.simd_eq(all)).to_bitmask() as u32;
    // Nine rows that each hold every digit add up to this only if no mask has a bit to spare.
    let full = totals.sum.simd_eq(u16x16::splat(simd, 9 * ALL)).to_bitmask() as u32 & !dead;
    let solved = if full == 0 { 0 } else { full & every_digit_in_every_unit(simd, board) };
    Progress { dead, solved, stuck: totals.sum.simd_eq(halfway).to_bitmask() as u32 }
}

#[inline(always)]
fn every_digit_in_every_unit<S: Simd>(simd: S, board: &Board) -> u32 {
    let (zero, all) = (u16x16::splat(simd, 0), u16x16::splat(simd, ALL));
    let (mut covered, mut columns) = (all, [zero; 9]);
    for band in board.0.chunks_exact(27) {
        let mut boxes = [zero; 3];
        for row in band.chunks_exact(9) {
            let mut triads = [zero; 3];
            for column in 0..9 {
                let mask = u16x16::from_slice(simd, &row[column]);
                triads[column / 3] |= mask;
                columns[column] |= mask;
            }
            covered &= triads[0] | triads[1] | triads[2];
            boxes = [boxes[0] | triads[0], boxes[1] | triads[1], boxes[2] | triads[2]];
        }
        covered &= boxes[0] & boxes[1] & boxes[2];
    }
    for column in columns {
        covered &= column;
    }
    covered.simd_eq(all).to_bitmask() as u32
}

/// Applies naked singles, hidden singles and locked candidates to the chute that begins at cell `first`.
/// `LINE` and `STEP` are the distances between lines and along a line: (9, 1) for a band, (1, 9) for a stack.
#[inline(always)]
fn deduce_in_chute<S: Simd, const LINE: usize, const STEP: usize>(
    simd: S,
    board: &mut Board,
    first: usize,
    totals: &mut Totals<S>,
) {
    let zero = u16x16::splat(simd, 0);
    let one = u16x16::splat(simd, 1);
    let cells = &mut board.0[first..first + 2 * LINE + 8 * STEP + 1];
    let at = |line: usize, in_box: usize, i: usize| line * LINE + (3 * in_box + i) * STEP;

    // For each triad, the digits that it may hold, and those that it must.
    let mut present = [[zero; 3]; 3];
    let mut needed = [[zero; 3]; 3];

    for line in 0..3 {
        for in_box in 0..3 {
            for i in 0..3 {
                let mask = u16x16::from_slice(simd, &cells[at(line, in_box, i)]);
                let single = (mask & (mask - one)).simd_eq(zero).select(mask, zero);
                present[line][in_box] |= mask;
                needed[line][in_box] |= single;
            }
        }
    }
    for line in 0..3 {
        for in_box in 0..3 {
            let elsewhere_in_line = present[line][(in_box + 1) % 3] | present[line][(in_box + 2) % 3];
            let elsewhere_in_box = present[(line + 1) % 3][in_box] | present[(line + 2) % 3][in_box];
            // A digit with no other home in the line, or in the box, must go in this triad.
            needed[line][in_box] |= present[line][in_box] & !(elsewhere_in_line & elsewhere_in_box);
        }
        totals.covered &= present[line][0] | present[line][1] | present[line][2];
        if LINE == 9 {
            totals.covered &= present[0][line] | present[1][line] | present[2][line];
        }
    }
    for line in 0..3 {
        for in_box in 0..3 {
            let taken = needed[line][(in_box + 1) % 3]
                | needed[line][(in_box + 2) % 3]
                | needed[(line + 1) % 3][in_box]
                | needed[(line + 2) % 3][in_box];
            // A single keeps its digit in the rest of its own triad. The crossing chute strikes it there.
            let mut kept = [zero; 3];
            for i in 0..3 {
                kept[i] = u16x16::from_slice(simd, &cells[at(line, in_box, i)]) & !taken;
            }
            for i in 0..3 {
                let hidden = kept[i] & needed[line][in_box] & !(kept[(i + 1) % 3] | kept[(i + 2) % 3]);
                let new = hidden.simd_eq(zero).select(kept[i], hidden);
                new.store_slice(&mut cells[at(line, in_box, i)]);
                totals.sum += new;
                // An emptied cell stays empty, so one look in each pass is enough.
                if LINE == 1 {
                    totals.least = totals.least.min(new);
                }
            }
        }
    }
}

/// Picks each lane's branch cell among those with two candidates: the one whose row, column and box have
/// the most open cells. A lane with no such cell gets 0, and the others the largest of these keys:
///
/// ```text
///     bit   15 … 7        6 … 0
///           open cells    position
/// ```
#[inline(always)]
pub(super) fn choose<S: Simd>(simd: S, board: &Board) -> u16x16<S> {
    let (zero, one) = (u16x16::splat(simd, 0), u16x16::splat(simd, 1));
    let (mut rows, mut columns, mut boxes) = ([zero; 9], [zero; 9], [zero; 9]);
    let mut pairs = [zero; 81];
    for row in 0..9 {
        let mut in_row = zero;
        for stack in 0..3 {
            let mut in_triad = zero;
            for column in 3 * stack..3 * stack + 3 {
                let mask = u16x16::from_slice(simd, &board.0[9 * row + column]);
                let but_one = mask & (mask - one);
                let open = but_one.min(one);
                // All ones for exactly two candidates, and otherwise 0.
                pairs[9 * row + column] = (but_one & (but_one - one)).min(one) - open;
                in_triad += open;
                columns[column] += open;
            }
            in_row += in_triad;
            boxes[row / 3 * 3 + stack] += in_triad;
        }
        rows[row] = in_row;
    }
    for (column, key) in columns.iter_mut().enumerate() {
        *key = (*key << 7) + column as u16;
    }
    let mut best = zero;
    for row in 0..9 {
        for stack in 0..3 {
            let triad = ((rows[row] + boxes[row / 3 * 3 + stack]) << 7) + 9 * row as u16;
            let key = |column: usize| (triad + columns[column]) & pairs[9 * row + column];
            best = best.max(key(3 * stack).max(key(3 * stack + 1)).max(key(3 * stack + 2)));
        }
    }
    best
}

/// Like [`choose`] for lanes without a pair: an open cell with the fewest candidates. The top bit is set
/// for a lane with no open cell.
#[inline(always)]
pub(super) fn choose_without_pairs<S: Simd>(simd: S, board: &Board) -> u16x16<S> {
    let mut best = u16x16::splat(simd, u16::MAX);
    for (position, masks) in board.0.iter().enumerate() {
        // For a single, subtracting 2 wraps round and sets the top bit.
        best = best.min(((u16x16::from_slice(simd, masks).count_ones() - 2) << 7) | position as u16);
    }
    best
}
