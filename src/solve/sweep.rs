//! The vector half of the lane solver: deduction and the choice of a branch, for 16 puzzles at once.

use fearless_simd::{prelude::*, u16x16};

pub(super) const LANES: usize = 16;
pub(super) const ALL: u16 = 0x1ff;

/// Candidate masks: `board[cell][lane]`.
#[repr(align(64))]
pub(super) struct Board(pub [[u16; LANES]; 81]);

/// What one sweep learned, as one bit a lane.
pub(super) struct Progress {
    /// There is no solution.
    pub dead: u32,
    /// The sweep changed nothing.
    pub settled: u32,
    /// Its second half changed nothing. Branching then beats waiting for the full fixed point.
    pub slow: u32,
}

/// What the chutes swept so far have shown, per lane.
struct Sweep<S: Simd> {
    /// Zero where a cell ran out of candidates.
    least: u16x16<S>,
    /// Differs from `ALL` where a unit has no place left for a digit.
    covered: u16x16<S>,
    /// Nonzero where a candidate was removed.
    changes: u16x16<S>,
}

/// Sweeps the three bands, then the three stacks.
#[inline(always)]
pub(super) fn sweep<S: Simd>(simd: S, board: &mut Board) -> Progress {
    let (zero, all) = (u16x16::splat(simd, 0), u16x16::splat(simd, ALL));
    let mut sweep = Sweep { least: all, covered: all, changes: zero };
    for band in 0..3 {
        sweep_chute::<S, 9, 1>(simd, board, 27 * band, &mut sweep);
    }
    let early = std::mem::replace(&mut sweep.changes, zero);
    for stack in 0..3 {
        sweep_chute::<S, 1, 9>(simd, board, 3 * stack, &mut sweep);
    }
    Progress {
        dead: (sweep.least.simd_eq(zero) | !sweep.covered.simd_eq(all)).to_bitmask() as u32,
        settled: (early | sweep.changes).simd_eq(zero).to_bitmask() as u32,
        slow: sweep.changes.simd_eq(zero).to_bitmask() as u32,
    }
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
    let mut singles = [[[zero; 3]; 3]; 3];
    for line in 0..3 {
        for bx in 0..3 {
            for i in 0..3 {
                let c = u16x16::from_slice(simd, &cells[at(line, bx, i)]);
                let single = (c & (c - one)).simd_eq(zero).select(c, zero);
                singles[line][bx][i] = single;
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
        sweep.covered &= present[0][line] | present[1][line] | present[2][line];
    }
    for line in 0..3 {
        for bx in 0..3 {
            let taken = needed[line][(bx + 1) % 3]
                | needed[line][(bx + 2) % 3]
                | needed[(line + 1) % 3][bx]
                | needed[(line + 2) % 3][bx];
            let s = singles[line][bx];
            let mut old = [zero; 3];
            let mut kept = [zero; 3];
            for i in 0..3 {
                old[i] = u16x16::from_slice(simd, &cells[at(line, bx, i)]);
                kept[i] = old[i] & !(taken | s[(i + 1) % 3] | s[(i + 2) % 3]);
            }
            for i in 0..3 {
                let hidden = kept[i] & needed[line][bx] & !(kept[(i + 1) % 3] | kept[(i + 2) % 3]);
                let new = hidden.simd_eq(zero).select(kept[i], hidden);
                new.store_slice(&mut cells[at(line, bx, i)]);
                sweep.least = sweep.least.min(new);
                sweep.changes |= new ^ old[i];
            }
        }
    }
}

/// Picks each lane's branch cell: two candidates if there is such a cell, then the one whose
/// row, column and box have the most open cells. Returns 0 for a lane with no open cell.
#[inline(always)]
pub(super) fn choose<S: Simd>(simd: S, board: &Board) -> [u16; LANES] {
    let zero = u16x16::splat(simd, 0);
    let one = u16x16::splat(simd, 1);
    let (mut rows, mut columns, mut boxes) = ([zero; 9], [zero; 9], [zero; 9]);
    for row in 0..9 {
        for column in 0..9 {
            let c = u16x16::from_slice(simd, &board.0[9 * row + column]);
            let open = (c & (c - one)).min(one);
            rows[row] += open;
            columns[column] += open;
            boxes[row / 3 * 3 + column / 3] += open;
        }
    }
    let mut best = zero;
    for row in 0..9 {
        for column in 0..9 {
            let cell = 9 * row + column;
            let c = u16x16::from_slice(simd, &board.0[cell]);
            let but_one = c & (c - one);
            let but_two = but_one & (but_one - one);
            let crowd = rows[row] + columns[column] + boxes[row / 3 * 3 + column / 3];
            let pair = but_two.simd_eq(zero).select(u16x16::splat(simd, 0x8000), zero);
            let key = pair | crowd << 7 | u16x16::splat(simd, cell as u16);
            best = best.max(but_one.simd_eq(zero).select(zero, key));
        }
    }
    best.into()
}
