//! Seeded inputs that the benchmarks share.
#![allow(dead_code, reason = "each benchmark uses a part")]

use fastrand::Rng;
use ninefold::{Batch, Engine, Grid, Shape, Simd};

/// Arto Inkala's puzzle of 2012, which takes a long search.
pub const HARD: &str = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";

/// A classic grid with its digits renamed, its rows and columns moved, and perhaps transposed.
pub fn disguise(rng: &mut Rng, grid: &Grid) -> Grid {
    let mut names: Vec<u8> = (0..=9).collect();
    rng.shuffle(&mut names[1..]);
    let [rows, columns] = if rng.bool() { [9, 1] } else { [1, 9] }.map(|stride| {
        let mut bands = [[0, 1, 2], [3, 4, 5], [6, 7, 8]].map(|band| band.map(|line| line * stride));
        rng.shuffle(&mut bands);
        bands.iter_mut().for_each(|band| rng.shuffle(band));
        bands.concat()
    });
    let cells: Vec<u8> =
        (0..81).map(|at| names[usize::from(grid.cells()[rows[at / 9] + columns[at % 9]])]).collect();
    Grid::new(Shape::CLASSIC, &cells).unwrap()
}

fn disguised(grid: &Grid, count: usize) -> Batch {
    let (mut rng, mut batch) = (Rng::with_seed(9), Batch::new(Shape::CLASSIC));
    (0..count).for_each(|_| batch.push(&disguise(&mut rng, grid)).unwrap());
    batch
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
    [Simd::Scalar, Simd::Sse42, Simd::Avx2, Simd::Avx512, Simd::Neon].into_iter().filter_map(engine)
}
