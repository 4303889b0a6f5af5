//! The vector half of the lane solver: deduction and the choice of a branch, for 16 puzzles at once.

use fearless_simd::{prelude::*, u16x16};

pub(super) const LANES: usize = 16;
pub(super) const ALL: u16 = 0x1ff;

/// Candidate masks: `board[cell][lane]`.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Board(pub [[u16; LANES]; 81]);

/// What one sweep learned, as one bit a lane.
pub(super) struct Progress {
    /// There is no solution.
    pub dead: u32,
    pub solved: u32,
    /// The sweep's second half changed nothing. Branching then beats waiting for the full fixed point.
    pub slow: u32,
}

/// What the chutes swept so far have shown, per lane.
struct Sweep<S: Simd> {
    /// Zero where a cell ran out of candidates.
    least: u16x16<S>,
    /// Differs from `ALL` where a unit has no place left for a digit.
    covered: u16x16<S>,
    /// The masks written, added up. They only lose bits and cannot overflow, so an equal sum means no change.
    sum: u16x16<S>,
}

/// Sweeps the three bands, then the three stacks.
#[inline(always)]
pub(super) fn sweep<S: Simd>(simd: S, board: &mut Board) -> Progress {
    let (zero, all) = (u16x16::splat(simd, 0), u16x16::splat(simd, ALL));
    let mut sweep = Sweep { least: all, covered: all, sum: zero };
    for band in 0..3 {
        sweep_chute::<S, 9, 1>(simd, board, 27 * band, &mut sweep);
    }
    let halfway = std::mem::replace(&mut sweep.sum, zero);
    for stack in 0..3 {
        sweep_chute::<S, 1, 9>(simd, board, 3 * stack, &mut sweep);
    }
    let dead = (sweep.least.simd_eq(zero) | !sweep.covered.simd_eq(all)).to_bitmask() as u32;
    // Nine rows that each hold every digit add up to this only if no mask has a bit to spare.
    let full = sweep.sum.simd_eq(u16x16::splat(simd, 9 * ALL)).to_bitmask() as u32 & !dead;
    let solved = if full == 0 { 0 } else { full & every_digit_in_every_unit(simd, board) };
    Progress { dead, solved, slow: sweep.sum.simd_eq(halfway).to_bitmask() as u32 }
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

/// Applies naked singles, hidden singles and locked candidates to three lines that share three
/// boxes. A triad is the three cells where one line meets one box. `LINE` and `STEP` are the
/// index distances between lines and along a line: (9, 1) for a band, (1, 9) for a stack.
#[inline(always)]
fn sweep_chute<S: Simd, const LINE: usize, const STEP: usize>(
    simd: S,
    board: &mut Board,
    first: usize,
    sweep: &mut Sweep<S>,
) {
    let zero = u16x16::splat(simd, 0);
    let one = u16x16::splat(simd, 1);
    let cells = &mut board.0[first..first + 2 * LINE + 8 * STEP + 1];
    let at = |line: usize, bx: usize, i: usize| line * LINE + (3 * bx + i) * STEP;

    let mut present = [[zero; 3]; 3];
    let mut needed = [[zero; 3]; 3];

    for line in 0..3 {
        for bx in 0..3 {
            for i in 0..3 {
                let c = u16x16::from_slice(simd, &cells[at(line, bx, i)]);
                let single = (c & (c - one)).simd_eq(zero).select(c, zero);

                present[line][bx] |= c;
                needed[line][bx] |= single;
            }
        }
    }
    for line in 0..3 {
        for bx in 0..3 {
            let in_line = present[line][(bx + 1) % 3] | present[line][(bx + 2) % 3];
            let in_box = present[(line + 1) % 3][bx] | present[(line + 2) % 3][bx];
            // A digit with no other home in the line, or in the box, must go in this triad.
            needed[line][bx] |= present[line][bx] & !(in_line & in_box);
        }
        sweep.covered &= present[line][0] | present[line][1] | present[line][2];
        if LINE == 9 {
            sweep.covered &= present[0][line] | present[1][line] | present[2][line];
        }
    }
    for line in 0..3 {
        for bx in 0..3 {
            let taken = needed[line][(bx + 1) % 3]
                | needed[line][(bx + 2) % 3]
                | needed[(line + 1) % 3][bx]
                | needed[(line + 2) % 3][bx];
            // A single's neighbours in its own triad are left to the crossing pass, where they are in other lines.

            let mut kept = [zero; 3];
            for i in 0..3 {
                kept[i] = u16x16::from_slice(simd, &cells[at(line, bx, i)]) & !taken;
            }
            for i in 0..3 {
                let hidden = kept[i] & needed[line][bx] & !(kept[(i + 1) % 3] | kept[(i + 2) % 3]);
                let new = hidden.simd_eq(zero).select(kept[i], hidden);
                new.store_slice(&mut cells[at(line, bx, i)]);
                sweep.sum += new;
                // An emptied cell stays empty, so one look in each sweep is enough.
                if LINE == 1 {
                    sweep.least = sweep.least.min(new);
                }
            }
        }
    }
}

/// Picks each lane's branch cell among those with two candidates: the one whose row, column and box have
/// the most open cells. Its position is in the low seven bits. A lane with no such cell gets 0.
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
    for (column, crowd) in columns.iter_mut().enumerate() {
        *crowd = (*crowd << 7) + column as u16;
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
        // A single's count wraps round to the largest.
        best = best.min(((u16x16::from_slice(simd, masks).count_ones() - 2) << 7) | position as u16);
    }
    best
}
