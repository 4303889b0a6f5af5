//! Random transformations.

use crate::model::Shape;
use crate::random::Rng;

/// The same grid under a random symmetry.
pub(crate) fn disguise(rng: &mut Rng, shape: Shape, grid: &[u8]) -> Vec<u8> {
    let side = shape.side();
    let rows = line_order(rng, side, shape.box_rows());
    let columns = line_order(rng, side, shape.box_columns());
    let names = rng.permutation(side);
    let is_transposed = shape.box_rows() == shape.box_columns() && rng.next_u32().is_multiple_of(2);
    let mut disguised = Vec::with_capacity(grid.len());
    for &row in &rows {
        for &column in &columns {
            let digit = grid[if is_transposed { column * side + row } else { row * side + column }];
            disguised.push(if digit == 0 { 0 } else { names[usize::from(digit) - 1] as u8 + 1 });
        }
    }
    disguised
}

/// A random order of rows or columns that keeps the lines of each band or stack together.
fn line_order(rng: &mut Rng, side: usize, lines_in_a_box: usize) -> Vec<usize> {
    let mut order = Vec::with_capacity(side);
    for band in rng.permutation(side / lines_in_a_box) {
        order.extend(rng.permutation(lines_in_a_box).into_iter().map(|line| band * lines_in_a_box + line));
    }
    order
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
