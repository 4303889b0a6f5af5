//! Seeded grids for the unit tests, made without the solvers or the generator.

use proptest::prelude::ProptestConfig;
use proptest::test_runner::RngSeed;

use crate::model::{Grid, Rules, Shape};
use crate::random::Rng;
use crate::symmetry::{disguise, pattern};

pub const HARD: &str = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";
/// No clue clashes and no solution exists, which backtracking takes very long to find out.
pub const IMPOSSIBLE: &str =
    ".....5.8....6.1.43..........1.5........1.6...3.......553.....61........4.........";

/// Settings for a property test that gives the same cases on every run. `PROPTEST_CASES` and
/// `PROPTEST_RNG_SEED` ask for more, or for others.
pub fn seeded(cases: u32) -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config
}

pub fn parse(text: &str) -> Vec<u8> {
    text.parse::<Grid>().unwrap().cells().to_vec()
}

/// A number from 0 up to `end`, which is left out.
pub fn below(rng: &mut Rng, end: usize) -> usize {
    rng.below(end as u32) as usize
}

/// A complete grid. Unlike two disguises of one grid, two of these are hardly ever equivalent.
pub fn complete(rng: &mut Rng, shape: Shape) -> Vec<u8> {
    let mut grid = pattern(shape);
    for _ in 0..4 * shape.side() {
        grid = disguise(rng, shape, &grid);
        trade_between_first_rows(&mut grid, shape.side());
    }
    grid
}

/// Swaps the first two rows in the first column, and then in each column where a digit would stand twice.
fn trade_between_first_rows(grid: &mut [u8], side: usize) {
    let mut column = Some(0);
    while let Some(swapped) = column {
        grid.swap(swapped, side + swapped);
        column = (0..side).find(|&other| other != swapped && grid[other] == grid[swapped]);
    }
}

pub fn keep(rng: &mut Rng, grid: &[u8], clues: usize) -> Vec<u8> {
    let mut puzzle = grid.to_vec();
    for &position in &rng.permutation(grid.len())[clues..] {
        puzzle[position] = 0;
    }
    puzzle
}

/// Complete, broken, unique, ambiguous and unsolvable grids, back to back.
pub fn mixed(rng: &mut Rng, shape: Shape, count: usize) -> Vec<u8> {
    let size = shape.cell_count();
    let mut cells = Vec::new();
    for _ in 0..count {
        let full = complete(rng, shape);
        let clues = if below(rng, 4) == 0 { size } else { size * 3 / 10 + below(rng, size * 3 / 10) };
        let mut grid = keep(rng, &full, clues);
        if below(rng, 2) == 0 {
            grid[below(rng, size)] = 1 + below(rng, shape.side()) as u8;
        }
        cells.extend(grid);
    }
    cells
}

/// By the plain checks.
pub fn breaks_no_rule(rules: &Rules, grid: &[u8]) -> bool {
    crate::check::has_no_repeat(rules, grid) && crate::check::keeps_constraints(rules, grid)
}

/// The number of solutions up to `limit`, by trying each allowed digit in each cell against the plain checks.
pub fn count_by_brute_force(rules: &Rules, masks: &[u32], limit: u64) -> u64 {
    fn count(rules: &Rules, masks: &[u32], grid: &mut [u8], limit: u64) -> u64 {
        if !breaks_no_rule(rules, grid) {
            return 0;
        }
        let Some(position) = grid.iter().position(|&digit| digit == 0) else { return 1 };
        let mut found = 0;
        for digit in crate::simd::ones(masks[position]) {
            grid[position] = digit as u8 + 1;
            found += if found < limit { count(rules, masks, grid, limit - found) } else { 0 };
        }
        grid[position] = 0;
        found
    }
    let mut grid: Vec<u8> = masks.iter().map(|&mask| crate::model::fixed_digit(mask)).collect();
    count(rules, masks, &mut grid, limit)
}
