//! Notations that say more about a puzzle than its clues. Each is told by its look, with no flag.

mod hodoku;
pub(super) mod pencil_marks;

use super::cells::{offset_in, separates};
use super::{Entry, OrFault};
use crate::formats::ReadOptions;
use crate::formats::rows::Value;
use crate::model::{Grid, Shape, push_line};

/// A notation's reader returns `None` for a text that is not meant to be in it.
type ReadNotation = fn(&str) -> Option<OrFault<Grid>>;

const NOTATIONS: [ReadNotation; 3] = [pencil_marks::read_line, hodoku::read, pencil_marks::read_groups];

/// A bare grid of up to this length is in no notation, and need not be tried.
const LONGEST_BARE_GRID: usize = 81;

/// The record of a text that is all in one notation.
pub(in crate::formats) fn read(text: &str, options: &ReadOptions) -> Option<OrFault<Entry>> {
    if text.len() <= LONGEST_BARE_GRID || !allows_classic(options) {
        return None;
    }
    let puzzle = NOTATIONS.iter().find_map(|read| read(text))?;
    Some(puzzle.map(|puzzle| Entry { puzzle, solution: None }))
}

/// With `size=27`, a line of 729 characters is one grid.
pub(super) fn allows_classic(options: &ReadOptions) -> bool {
    options.fixed_shape().is_ok_and(|shape| shape.is_none_or(|shape| shape == Shape::CLASSIC))
}

#[inline]
pub(super) fn read_field(value: &Value<'_>, options: &ReadOptions) -> Option<OrFault<Entry>> {
    match value {
        Value::Text(text) => read(text.trim(), options),
        _ => None,
    }
}

/// The part of a line that is in a notation, and its record. A name, a solution or a remark may stand beside it.
pub(super) fn find_in_line<'a>(line: &'a str, options: &ReadOptions) -> Option<(&'a str, OrFault<Entry>)> {
    if line.len() <= LONGEST_BARE_GRID {
        return None;
    }
    let tokens = line.split(|symbol| separates(symbol) || symbol == ':');
    std::iter::once(line).chain(tokens).find_map(|text| Some((text, read(text, options)?)))
}

/// The clues of a text in a notation, as a bare grid. Layouts are detected from these.
pub(super) fn clues_of(text: &str, options: &ReadOptions) -> Option<String> {
    read(text, options).map(|record| clues_of_record(&record))
}

/// A line with the clues of its puzzle in place of their notation.
pub(super) fn with_clues_in_place(line: &str, options: &ReadOptions) -> Option<String> {
    let (spelling, record) = find_in_line(line.trim(), options)?;
    let start = offset_in(line, spelling);
    Some([&line[..start], &clues_of_record(&record), &line[start + spelling.len()..]].concat())
}

fn clues_of_record(record: &OrFault<Entry>) -> String {
    let mut line = Vec::new();
    push_line(&mut line, record.as_ref().map_or(&[0; 81], |record| record.puzzle.cells()));
    String::from_utf8_lossy(&line).into_owned()
}
