//! Complete grids by random search.

use fastrand::Rng;

use crate::grid::Shape;
use crate::solve;

pub(super) fn complete_grid(shape: Shape, first_cell: Option<u8>, rng: &mut Rng) -> Vec<u8> {
    let mut grid = loop {
        // A search that has gone astray is better begun again.
        if let Some(grid) =
            if shape == Shape::CLASSIC { classic(rng) } else { solve::random_grid(shape, rng) }
        {
            break grid;
        }
    };
    if let Some(wanted) = first_cell {
        let found = grid[0];
        grid.iter_mut()
            .filter(|cell| [found, wanted].contains(cell))
            .for_each(|cell| *cell ^= found ^ wanted);
    }
    grid
}

/// The number of bits in each set of nine, then their positions.
static BITS: [(u8, [u8; 9]); 512] = {
    let (mut table, mut at) = ([(0, [0; 9]); 512], 0);
    while at < 512 * 9 {
        let (set, bit) = (at / 9, at % 9);
        if set >> bit & 1 == 1 {
            table[set].1[table[set].0 as usize] = bit as u8;
            table[set].0 += 1;
        }
        at += 1;
    }
    table
};

/// Places one digit at a time in all nine rows, and takes a digit back when it runs out of room.
/// That meets far fewer dead ends than filling cell by cell.
fn classic(rng: &mut Rng) -> Option<Vec<u8>> {
    const STACK_OF: [u16; 9] = [0o7, 0o7, 0o7, 0o70, 0o70, 0o70, 0o700, 0o700, 0o700];
    let (mut grid, mut free) = (vec![0; 81], [0x1ffu16; 9]);
    let mut placed = [[0u8; 9]; 9];
    let (mut digit, mut failures) = (0, 0);
    for _ in 0..400 {
        let (mut columns, mut stacks, mut stuck) = (0, 0, false);
        for row in 0..9 {
            stacks = if row % 3 == 0 { 0 } else { stacks };
            let (count, positions) = &BITS[usize::from(free[row] & !(columns | stacks)) % 512];
            let column = positions[((u64::from(rng.u32(..)) * u64::from(*count)) >> 32) as usize];
            (columns, stacks) = (columns | 1 << column, stacks | STACK_OF[usize::from(column)]);
            stuck |= *count == 0;
            placed[digit][row] = column;
        }
        failures = if stuck { failures + 1 } else { 0 };
        // Late digits have few choices, so a few failures mean that the digit before must move.
        let step_back = failures > 10 - digit && digit > 0;
        if step_back {
            (digit, failures) = (digit - 1, 0);
        }
        if step_back || !stuck {
            free.iter_mut().zip(placed[digit]).for_each(|(free, column)| *free ^= 1 << column);
        }
        digit += usize::from(!stuck);
        if digit == 9 {
            // The order of placing must not show in the digits' names.
            for (columns, name) in placed.iter().zip(crate::symmetry::shuffled(rng, 9)) {
                columns
                    .iter()
                    .enumerate()
                    .for_each(|(row, &column)| grid[9 * row + usize::from(column)] = name as u8 + 1);
            }
            return Some(grid);
        }
    }
    None
}
