//! Random transformations.

use fearless_simd::{prelude::*, u8x16};

use crate::model::Shape;
use crate::random::Rng;
use crate::simd::{Level, transpose_blocks, vectorized};

/// One symmetry of the classic rules.
pub(crate) struct Transformation {
    shape: Shape,
    /// For each row and each column of the result, what it adds to the position that a cell comes from.
    rows: Vec<usize>,
    columns: Vec<usize>,
    is_transposed: bool,
    /// The new name of each digit. A blank stays one.
    names: [u8; 256],
    bands: Vec<usize>,
}

impl Transformation {
    pub fn identity(shape: Shape) -> Self {
        let side = shape.side();
        Self {
            shape,
            rows: (0..side).map(|row| row * side).collect(),
            columns: (0..side).collect(),
            is_transposed: false,
            names: std::array::from_fn(|digit| digit as u8),
            bands: Vec::new(),
        }
    }

    /// Becomes any of the symmetries, each as likely as the others.
    pub fn randomize(&mut self, rng: &mut Rng) {
        let (shape, side) = (self.shape, self.shape.side());
        if shape == Shape::CLASSIC {
            order_nine_lines(rng, &mut self.rows);
            order_nine_lines(rng, &mut self.columns);
        } else {
            order_lines(rng, shape.box_rows(), &mut self.bands, &mut self.rows);
            order_lines(rng, shape.box_columns(), &mut self.bands, &mut self.columns);
        }
        for digit in 1..=side {
            self.names[digit] = digit as u8;
        }
        rng.shuffle(&mut self.names[1..=side]);
        self.is_transposed = shape.box_rows() == shape.box_columns() && rng.next_u32().is_multiple_of(2);
        for line in if self.is_transposed { &mut self.columns } else { &mut self.rows } {
            *line *= side;
        }
    }

    pub fn apply(&self, level: Level, grid: &[u8], out: &mut [u8]) {
        let level = if self.shape == Shape::CLASSIC { level } else { Level::Scalar };
        vectorized!(level, simd => self.apply_to_nine_rows(simd, grid, out), else self.apply_to_cells(grid, out))
    }

    /// Each row of the grid is the first nine bytes of a vector.
    #[inline(always)]
    fn apply_to_nine_rows<S: Simd>(&self, simd: S, grid: &[u8], out: &mut [u8]) {
        let (starts, places) =
            if self.is_transposed { (&self.columns, &self.rows) } else { (&self.rows, &self.columns) };
        let (starts, places) = (&starts[..9], &places[..9]);
        let order = u8x16::from_fn(simd, |at| places.get(at).map_or(0, |&place| place as u8));
        let names = u8x16::from_slice(simd, &self.names[..16]);
        let mut lines = [u8x16::splat(simd, 0); 16];
        for (line, &start) in lines.iter_mut().zip(starts) {
            // The vector of the last row would reach past the grid, so it begins earlier.
            let first = start.min(81 - 16);
            let cells = u8x16::from_slice(simd, &grid[first..first + 16]);
            let moved = cells.swizzle_dyn_within_blocks(order + (start - first) as u8);
            *line = names.swizzle_dyn_within_blocks(moved);
        }
        if self.is_transposed {
            lines = transpose_blocks(lines);
        }
        for (row, line) in lines[..8].iter().enumerate() {
            line.store_slice(&mut out[9 * row..9 * row + 16]);
        }
        out[72..].copy_from_slice(&lines[8].as_slice()[..9]);
    }

    fn apply_to_cells(&self, grid: &[u8], out: &mut [u8]) {
        for (cells, row) in out.chunks_exact_mut(self.columns.len()).zip(&self.rows) {
            for (cell, column) in cells.iter_mut().zip(&self.columns) {
                *cell = self.names[usize::from(grid[row + column])];
            }
        }
    }
}

/// A random order of rows or columns that keeps the lines of each band or stack together.
fn order_lines(rng: &mut Rng, lines_in_a_box: usize, bands: &mut Vec<usize>, order: &mut [usize]) {
    bands.clear();
    bands.extend(0..order.len() / lines_in_a_box);
    rng.shuffle(bands);
    for (lines, band) in order.chunks_exact_mut(lines_in_a_box).zip(bands) {
        for (number, line) in lines.iter_mut().enumerate() {
            *line = *band * lines_in_a_box + number;
        }
        rng.shuffle(lines);
    }
}

/// [`order_lines`] for three bands of three, with one random number in place of eight.
fn order_nine_lines(rng: &mut Rng, order: &mut [usize]) {
    const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    // Each digit in base 6 picks an order: first of the bands, and then within each band.
    let mut digits = rng.below(6 * 6 * 6 * 6) as usize;
    for (lines, band) in order[..9].chunks_exact_mut(3).zip(ORDERS[digits % 6]) {
        digits /= 6;
        for (line, number) in lines.iter_mut().zip(ORDERS[digits % 6]) {
            *line = 3 * band + number;
        }
    }
}

/// The same grid under a random symmetry.
pub(crate) fn disguise(rng: &mut Rng, shape: Shape, grid: &[u8]) -> Vec<u8> {
    let mut transformation = Transformation::identity(shape);
    transformation.randomize(rng);
    let mut disguised = vec![0; grid.len()];
    transformation.apply_to_cells(grid, &mut disguised);
    disguised
}

/// The complete grid whose rows are all shifts of the first.
pub(crate) fn pattern(shape: Shape) -> Vec<u8> {
    let (side, height) = (shape.side(), shape.box_rows());
    let mut grid = Vec::with_capacity(shape.cell_count());
    for row in 0..side {
        let shift = row % height * shape.box_columns() + row / height;
        grid.extend((0..side).map(|column| ((shift + column) % side) as u8 + 1));
    }
    grid
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::random::Rng;
    use crate::testing::{complete, keep, seeded};

    #[test]
    fn nine_lines_take_the_same_orders_either_way() {
        let mut rng = Rng::with_seed(1);
        let (mut quick, mut plain) = (BTreeSet::new(), BTreeSet::new());
        let mut order = [0; 9];
        for _ in 0..20_000 {
            order_nine_lines(&mut rng, &mut order);
            quick.insert(order);
            order_lines(&mut rng, 3, &mut Vec::new(), &mut order);
            plain.insert(order);
        }
        assert_eq!(quick.len(), 1296);
        assert_eq!(quick, plain);
    }

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn every_level_transforms_alike(seed: u64, clues in 0..=81usize) {
            let mut rng = Rng::with_seed(seed);
            let solution = complete(&mut rng, Shape::CLASSIC);
            let grid = keep(&mut rng, &solution, clues);
            let mut transformation = Transformation::identity(Shape::CLASSIC);
            transformation.randomize(&mut rng);
            let mut expected = [0; 81];
            transformation.apply_to_cells(&grid, &mut expected);
            for level in Level::available() {
                let mut transformed = [0; 81];
                transformation.apply(level, &grid, &mut transformed);
                prop_assert_eq!(transformed, expected, "{:?}", level);
            }
        }
    }
}
