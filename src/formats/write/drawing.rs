//! A grid drawn for people.

use crate::model::Shape;

/// Draws a grid in boxes. `dress` gets a cell's position and its padded text, and adds one column on each side.
pub(crate) fn draw(shape: Shape, cells: &[u8], dress: impl Fn(usize, &str) -> String) -> String {
    let (side, width) = (shape.side(), shape.side().ilog10() as usize + 1);
    let ruler = |left: char, middle: &str, right: char| {
        let stack = "─".repeat(shape.box_columns() * (width + 2));
        format!("{left}{}{right}\n", vec![stack; shape.box_rows()].join(middle))
    };
    let mut drawing = ruler('┌', "┬", '┐');
    for (position, &cell) in cells.iter().enumerate() {
        let (row, column) = (position / side, position % side);
        if column == 0 && row > 0 && row.is_multiple_of(shape.box_rows()) {
            drawing += &ruler('├', "┼", '┤');
        }
        if column.is_multiple_of(shape.box_columns()) {
            drawing.push('│');
        }
        let text = if cell == 0 { format!("{:>width$}", '.') } else { format!("{cell:>width$}") };
        drawing += &dress(position, &text);
        if column + 1 == side {
            drawing += "│\n";
        }
    }
    drawing + &ruler('└', "┴", '┘')
}
