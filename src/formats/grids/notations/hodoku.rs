//! A line of HoDoKu's library: `:code:digits:grid:struck candidates:…`.

use super::pencil_marks::grid_of;
use crate::formats::grids::OrFault;
use crate::formats::grids::cells::wrong_cell_count;
use crate::model::{Givens, Grid, Shape, digit_mask};
use crate::words::quoted;

pub(super) fn read(text: &str) -> Option<OrFault<Grid>> {
    let mut fields = text.strip_prefix(':')?.split(':');
    let (code, _digits, grid, struck) = (fields.next()?, fields.next()?, fields.next()?, fields.next()?);
    let is_code =
        code.len() >= 4 && code.bytes().take(4).all(|byte| byte.is_ascii_digit()) && code.len() < 12;
    (is_code && grid.len() > 40).then(|| puzzle_of(grid, struck))
}

fn puzzle_of(grid: &str, struck: &str) -> OrFault<Grid> {
    let mut cells = Vec::new();
    // A plus marks the next digit as placed by the player. It is fixed like a clue.
    for symbol in grid.chars().filter(|&symbol| symbol != '+') {
        let digit = if symbol == '.' { Some(0) } else { symbol.to_digit(10) };
        cells.push(digit.ok_or_else(|| format!("{} is not a cell", quoted(&symbol.to_string())))? as u8);
    }
    if cells.len() != 81 {
        return Err(wrong_cell_count(cells.len(), 81));
    }
    if struck.trim().is_empty() {
        return Ok(Grid::trusted(Shape::CLASSIC, &cells));
    }
    let mut masks = Givens::Digits(&cells).candidates(Shape::CLASSIC, 0);
    for candidate in struck.split_whitespace() {
        let &[digit @ b'1'..=b'9', row @ b'1'..=b'9', column @ b'1'..=b'9'] = candidate.as_bytes() else {
            return Err(format!(
                "{} is not a struck candidate: a digit, a row and a column",
                quoted(candidate)
            ));
        };
        masks[usize::from(9 * (row - b'1') + (column - b'1'))] &= !digit_mask(digit - b'0');
    }
    grid_of(&masks)
}
