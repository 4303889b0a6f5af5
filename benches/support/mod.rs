//! Seeded inputs that the benchmarks share.
#![allow(dead_code, reason = "each benchmark uses a part")]

use fastrand::Rng;
use ninefold::{Batch, Engine, Grid, Shape, Simd};

/// Arto Inkala's puzzle of 2012, which takes a long search.
pub const HARD: &str = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";

/// `count` copies of a classic grid, each with its digits renamed and its rows and columns moved.
pub fn disguised(grid: &Grid, count: usize) -> Batch {
    let mut rng = Rng::with_seed(9);
    let mut cells = Vec::new();
    for _ in 0..count {
        let mut names: Vec<u8> = (0..=9).collect();
        rng.shuffle(&mut names[1..]);
        let [rows, columns] = [(); 2].map(|()| {
            let mut bands = [[0, 1, 2], [3, 4, 5], [6, 7, 8]];
            rng.shuffle(&mut bands);
            bands.iter_mut().for_each(|band| rng.shuffle(band));
            bands.concat()
        });
        cells.extend((0..81).map(|at| names[usize::from(grid.cells()[9 * rows[at / 9] + columns[at % 9]])]));
    }
    Batch::from_cells(Shape::CLASSIC, cells).unwrap()
}

pub fn hard_puzzles(count: usize) -> Batch {
    disguised(&HARD.parse().unwrap(), count)
}

/// The solutions of [`hard_puzzles`].
pub fn complete_grids(count: usize) -> Batch {
    disguised(ninefold::solve(&HARD.parse().unwrap()).unwrap().solution().unwrap(), count)
}

/// A one-thread engine for each instruction set that this processor has.
pub fn engines() -> impl Iterator<Item = (Simd, Engine)> {
    let engine = |simd| Some((simd, Engine::builder().simd(simd).threads(1).build().ok()?));
    [Simd::Scalar, Simd::Sse42, Simd::Avx2, Simd::Neon].into_iter().filter_map(engine)
}
