//! Complete grids by random search.

use super::layered::LayeredGrid;
use super::{Generator, LARGEST_SEARCHED_SIDE};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::model::{Givens, Shape};
use crate::random::Rng;
use crate::simd::Level;
use crate::solve::{Budget, Goal, Search};

const ONE_SOLUTION: Goal = Goal { limit: 1, keep: 1 };

/// Refuses rules that no grid obeys, for which [`complete_grid`] would search for ever.
pub(super) fn require_a_grid(generator: &Generator, level: Level, budget: Budget<'_>) -> Result<()> {
    if generator.rules.is_classic() {
        return Ok(());
    }
    let clues = fixed_clues(generator);
    let search =
        Search { rules: &generator.rules, givens: Givens::Digits(&clues), goal: ONE_SOLUTION, budget };
    let count = search.run(level, &[0]).count(0);
    budget.cancel.check()?;
    let shape = generator.rules.shape();
    let with_first =
        generator.first_cell.map(|digit| format!(" that begins with {digit}")).unwrap_or_default();
    match count {
        Some(0) => Err(Error::invalid(format_args!("no {shape} grid{with_first} obeys these rules"))),
        Some(_) => Ok(()),
        None => Err(Error::limit(format_args!(
            "no {shape} grid with these rules was found within the search budget"
        ))),
    }
}

fn fixed_clues(generator: &Generator) -> Vec<u8> {
    let mut clues = vec![0; generator.rules.shape().cell_count()];
    clues[0] = generator.first_cell.unwrap_or(0);
    clues
}

pub(super) fn complete_grid(generator: &Generator, rng: &mut Rng, cancel: &Cancel) -> Result<Vec<u8>> {
    if !generator.rules.is_classic() {
        return with_other_rules(generator, rng, cancel);
    }
    let shape = generator.rules.shape();
    // A random search that meets many dead ends gives up, since a fresh start is quicker.
    let mut grid = loop {
        let found = if shape == Shape::CLASSIC {
            digit_by_digit(rng)
        } else if shape.side() > LARGEST_SEARCHED_SIDE {
            Some(LayeredGrid::random(shape, rng).cells())
        } else {
            let givens = Givens::Digits(&vec![0; shape.cell_count()]);
            Search { rules: &generator.rules, givens, goal: ONE_SOLUTION, budget: Budget::unlimited(cancel) }
                .random_solution(rng)
        };
        match found {
            Some(grid) => break grid,
            None => cancel.check()?,
        }
    };
    if let Some(wanted) = generator.first_cell {
        let found = grid[0];
        swap_digits(&mut grid, found, wanted);
    }
    Ok(grid)
}

pub(super) fn swap_digits(grid: &mut [u8], one: u8, other: u8) {
    for cell in grid {
        if *cell == one {
            *cell = other;
        } else if *cell == other {
            *cell = one;
        }
    }
}

/// Some rules leave so few grids that a random search gives up. The ordinary search then finds one, from two
/// random clues that make it differ from seed to seed.
fn with_other_rules(generator: &Generator, rng: &mut Rng, cancel: &Cancel) -> Result<Vec<u8>> {
    let rules = &generator.rules;
    let side = rules.shape().side();
    let budget = Budget::unlimited(cancel);
    loop {
        let mut clues = fixed_clues(generator);
        let search = Search { rules, givens: Givens::Digits(&clues), goal: ONE_SOLUTION, budget };
        if let Some(grid) = search.random_solution(rng) {
            return Ok(grid);
        }
        for _ in 0..2 {
            let position = 1 + rng.below(clues.len() as u32 - 1) as usize;
            clues[position] = 1 + rng.below(side as u32) as u8;
        }
        if crate::check::has_no_repeat(rules, &clues) {
            let search = Search { rules, givens: Givens::Digits(&clues), goal: ONE_SOLUTION, budget };
            if let Some(grid) = search.run(Level::Scalar, &[0]).solution(0, 0) {
                return Ok(grid.to_vec());
            }
        }
        cancel.check()?;
    }
}

/// The members of a set of up to nine columns.
#[derive(Clone, Copy)]
struct ColumnList {
    count: u8,
    columns: [u8; 9],
}

/// The list for each set of columns. The index has a bit for each column of the set.
static COLUMN_LISTS: [ColumnList; 512] = {
    let mut table = [ColumnList { count: 0, columns: [0; 9] }; 512];
    let mut set = 0;
    while set < 512 {
        let mut column = 0;
        while column < 9 {
            if set >> column & 1 == 1 {
                table[set].columns[table[set].count as usize] = column;
                table[set].count += 1;
            }
            column += 1;
        }
        set += 1;
    }
    table
};

/// A classic 9×9 grid. It places one digit at a time in all nine rows, and takes a digit back when it runs out
/// of room. That meets far fewer dead ends than filling cell by cell.
fn digit_by_digit(rng: &mut Rng) -> Option<Vec<u8>> {
    const MOST_TRIES: usize = 400;
    // For each row, a bit for each column that is empty.
    let mut free = [0x1ffu16; 9];
    // For each digit, its column in each row.
    let mut placed = [[0u8; 9]; 9];
    let mut digit = 0;
    let mut failures = 0;
    for _ in 0..MOST_TRIES {
        if try_placing(rng, &free, &mut placed[digit]) {
            toggle_columns(&mut free, placed[digit]);
            failures = 0;
            digit += 1;
            if digit == 9 {
                return Some(grid_of(rng, &placed));
            }
            continue;
        }
        failures += 1;
        // Late digits have few choices, so a few failures mean that the digit before must move.
        if failures > 10 - digit && digit > 0 {
            failures = 0;
            digit -= 1;
            toggle_columns(&mut free, placed[digit]);
        }
    }
    None
}

/// Picks a random free column in each row. Returns whether every row had one.
#[inline]
fn try_placing(rng: &mut Rng, free: &[u16; 9], columns: &mut [u8; 9]) -> bool {
    const STACK_OF: [u16; 9] = [0o7, 0o7, 0o7, 0o70, 0o70, 0o70, 0o700, 0o700, 0o700];
    let mut used_columns = 0;
    let mut used_stacks = 0;
    let mut is_placed = true;
    // It goes on after a failure, since a branch here would often be mispredicted.
    for row in 0..9 {
        if row % 3 == 0 {
            used_stacks = 0;
        }
        let choices = &COLUMN_LISTS[usize::from(free[row] & !(used_columns | used_stacks)) % 512];
        let choice = (u64::from(rng.next_u32()) * u64::from(choices.count)) >> 32;
        let column = choices.columns[choice as usize];
        used_columns |= 1 << column;
        used_stacks |= STACK_OF[usize::from(column)];
        is_placed &= choices.count > 0;
        columns[row] = column;
    }
    is_placed
}

fn toggle_columns(free: &mut [u16; 9], columns: [u8; 9]) {
    for (free, column) in free.iter_mut().zip(columns) {
        *free ^= 1 << column;
    }
}

/// Relabels the digits at random, since those placed first and last are not spread alike.
fn grid_of(rng: &mut Rng, placed: &[[u8; 9]; 9]) -> Vec<u8> {
    let mut grid = vec![0; 81];
    for (columns, name) in placed.iter().zip(rng.permutation(9)) {
        for (row, &column) in columns.iter().enumerate() {
            grid[9 * row + usize::from(column)] = name as u8 + 1;
        }
    }
    grid
}
