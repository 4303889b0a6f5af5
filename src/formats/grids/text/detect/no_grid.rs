//! Tells a file of damaged grids from one that is about something else.

use crate::error::{Error, Result};
use crate::formats::grids::Codec;
use crate::formats::grids::alphabet::{is_blank, is_blank_word};
use crate::formats::grids::cells::{holds_fragment, is_rounded_grid, tokens};
use crate::formats::grids::chunks::take_whole_records;
use crate::formats::limits::record_too_long;
use crate::formats::source::Stream;
use crate::formats::source::lines::lines;
use crate::model::Shape;

fn holds_part_of_a_grid(line: &str) -> bool {
    let is_lettered_grid =
        |token: &str| token.len() >= 100 && token.contains("..") && token.contains(char::is_alphanumeric);
    holds_fragment(line, &Codec::numeric(Shape::CLASSIC))
        || tokens(line).any(|token| is_rounded_grid(token) || is_lettered_grid(token))
}

/// How many cells a line has, if it is nothing but a row or several. Dates and prices are no cells.
fn cells_in_row(line: &str) -> usize {
    let is_packed = |token: &str| token.chars().all(|symbol| symbol.is_ascii_digit() || is_blank(symbol));
    let is_cell =
        |token: &str| token.len() <= 2 && is_packed(token) || token.len() == 1 || is_blank_word(token);
    let count = tokens(line).count();
    if !line.contains(|symbol: char| symbol.is_ascii_digit() || symbol == '.') {
        return 0;
    }
    if count >= 4 && 10 * tokens(line).filter(|token| is_cell(token)).count() >= 8 * count {
        return count;
    }
    let first_length = tokens(line).next().map_or(0, str::len);
    let is_number = |token: &str| {
        token.matches('.').count() == 1 && token.parse::<f64>().is_ok()
            || token.matches('-').count() == 2 && token.len() == 10
    };
    let is_even =
        tokens(line).all(|token| is_packed(token) && token.len() == first_length && !is_number(token));
    if is_even && count * first_length >= 4 { count * first_length } else { 0 }
}

/// Whether anything among some lines looks like part of a grid.
pub(super) fn resembles_grids(lines: &[&str]) -> bool {
    lines.iter().any(|line| holds_part_of_a_grid(line))
        || lines.iter().map(|line| cells_in_row(line)).sum::<usize>() >= 12
}

/// The error for a text whose beginning resembles no grid. The rest is searched first, since in a folder a
/// file without grids is only a note.
pub(super) fn error(stream: Stream) -> Error {
    match first_line_with_grid(stream) {
        Ok(None) => Error::no_grid(""),
        Ok(Some(line)) => Error::invalid(format_args!(
            "line {line} seems to hold a grid, but what comes before it is something else; take that out"
        )),
        Err(error) => error,
    }
}

fn first_line_with_grid(mut stream: Stream) -> Result<Option<u64>> {
    let (mut number, mut cells_in_a_row) = (0, 0);
    loop {
        let text = take_whole_records(&mut stream, 256 * 1024, usize::MAX, |window| window.end)?;
        let text = text.ok_or_else(|| record_too_long().on_line(number + 1))?;
        if text.is_empty() {
            return Ok(None);
        }
        for line in lines(&text).map(String::from_utf8_lossy) {
            number += 1;
            let cells = cells_in_row(&line);
            cells_in_a_row = if cells > 0 { cells_in_a_row + cells } else { 0 };
            if holds_part_of_a_grid(&line) && !crate::formats::grids::text::is_comment(&line)
                || cells_in_a_row >= 27
            {
                return Ok(Some(number));
            }
        }
    }
}
