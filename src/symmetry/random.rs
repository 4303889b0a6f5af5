use fastrand::Rng;

use crate::grid::Shape;

/// The numbers below `count` in random order, the same on every platform.
pub(crate) fn shuffled(rng: &mut Rng, count: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    (1..count).for_each(|at| order.swap(at, rng.u32(..=at as u32) as usize));
    order
}

/// The same grid under a random symmetry.
pub(crate) fn disguise(rng: &mut Rng, shape: Shape, grid: &[u8]) -> Vec<u8> {
    let side = shape.side();
    let [rows, columns] = [shape.box_rows(), shape.box_columns()].map(|size| -> Vec<usize> {
        let bands = shuffled(rng, side / size);
        bands
            .iter()
            .flat_map(|band| shuffled(rng, size).into_iter().map(move |at| band * size + at))
            .collect()
    });
    let names = shuffled(rng, side);
    let transposed = shape.box_rows() == shape.box_columns() && rng.bool();
    let cell = |at: usize| {
        let (row, column) = (rows[at / side], columns[at % side]);
        match grid[if transposed { column * side + row } else { row * side + column }] {
            0 => 0,
            digit => names[usize::from(digit) - 1] as u8 + 1,
        }
    };
    (0..grid.len()).map(cell).collect()
}

/// The complete grid whose rows are all shifts of the first.
pub(crate) fn pattern(shape: Shape) -> Vec<u8> {
    let (side, height) = (shape.side(), shape.box_rows());
    let shift = |row: usize| row % height * shape.box_columns() + row / height;
    (0..side * side).map(|at| ((shift(at / side) + at % side) % side) as u8 + 1).collect()
}
