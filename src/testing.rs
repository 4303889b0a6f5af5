//! Seeded grids for the unit tests, made without the solvers or the generator.

use fastrand::Rng;
use proptest::prelude::ProptestConfig;
use proptest::test_runner::RngSeed;

use crate::grid::{Grid, Shape};
use crate::symmetry::{disguise, pattern, shuffled};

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

pub fn complete(rng: &mut Rng, shape: Shape) -> Vec<u8> {
    let irregular = "812753649943682175675491283154237896369845721287169534521974368438526917796318452";
    disguise(rng, shape, &if shape == Shape::CLASSIC { parse(irregular) } else { pattern(shape) })
}

pub fn keep(rng: &mut Rng, grid: &[u8], clues: usize) -> Vec<u8> {
    let mut puzzle = grid.to_vec();
    shuffled(rng, grid.len())[clues..].iter().for_each(|&position| puzzle[position] = 0);
    puzzle
}

/// Complete, broken, unique, ambiguous and unsolvable grids, back to back.
pub fn mixed(rng: &mut Rng, shape: Shape, count: usize) -> Vec<u8> {
    let size = shape.cell_count();
    let one = |_| {
        let full = complete(rng, shape);
        let clues = if rng.u8(..4) == 0 { size } else { rng.usize(size * 3 / 10..size * 6 / 10) };
        let mut grid = keep(rng, &full, clues);
        if rng.bool() {
            grid[rng.usize(..size)] = rng.u8(1..=shape.side() as u8);
        }
        grid
    };
    (0..count).flat_map(one).collect()
}
