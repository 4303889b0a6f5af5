//! Random transformations.

use crate::model::Shape;
use crate::random::Rng;

/// One symmetry of the classic rules.
pub(crate) struct Transformation {
    shape: Shape,
    /// For each row and each column of the result, what it adds to the position that a cell comes from.
    rows: Vec<usize>,
    columns: Vec<usize>,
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
            names: std::array::from_fn(|digit| digit as u8),
            bands: Vec::new(),
        }
    }

    /// Becomes any of the symmetries, each as likely as the others.
    pub fn randomize(&mut self, rng: &mut Rng) {
        let (shape, side) = (self.shape, self.shape.side());
        order_lines(rng, shape.box_rows(), &mut self.bands, &mut self.rows);
        order_lines(rng, shape.box_columns(), &mut self.bands, &mut self.columns);
        for digit in 1..=side {
            self.names[digit] = digit as u8;
        }
        rng.shuffle(&mut self.names[1..=side]);
        let is_transposed = shape.box_rows() == shape.box_columns() && rng.next_u32().is_multiple_of(2);
        for line in if is_transposed { &mut self.columns } else { &mut self.rows } {
            *line *= side;
        }
    }

    pub fn apply(&self, grid: &[u8], out: &mut [u8]) {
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

/// The same grid under a random symmetry.
pub(crate) fn disguise(rng: &mut Rng, shape: Shape, grid: &[u8]) -> Vec<u8> {
    let mut transformation = Transformation::identity(shape);
    transformation.randomize(rng);
    let mut disguised = vec![0; grid.len()];
    transformation.apply(grid, &mut disguised);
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
