//! `line`, `blocks` and `grid`.

use super::{Outgoing, WriteOptions, draw};
use crate::formats::Format;
use crate::model::push_line;

#[derive(Clone, Copy)]
pub(crate) struct BlockStyle {
    /// It stands between two cells.
    pub separator: &'static str,
    /// Empty, or the first line of the output with its line end.
    pub header: &'static str,
}

impl Default for BlockStyle {
    fn default() -> Self {
        Self { separator: " ", header: "" }
    }
}

/// Each record of `blocks` and `grid` begins with the empty line that separates it from the one before.
pub(super) fn encode(outgoing: &Outgoing<'_>, options: WriteOptions, out: &mut Vec<u8>) {
    let shape = outgoing.records.shape;
    let source = outgoing.records.source.as_ref().filter(|source| !source.has_other_solutions);
    let keeps_lines = options.keep_columns && options.format == Format::Line && outgoing.found.is_none();
    let line_column = source.and_then(|source| source.line_column).filter(|_| keeps_lines);
    for &index in &outgoing.indices {
        if options.format != Format::Line {
            out.push(b'\n');
        }
        if let Some(line) = line_column.and_then(|column| outgoing.row(index)?.get(column)) {
            out.extend_from_slice(line.to_text().as_bytes());
            out.push(b'\n');
            continue;
        }
        match (outgoing.main_grid(index), options.format) {
            (Err(word), _) => {
                out.extend_from_slice(word.as_bytes());
                out.push(b'\n');
            }
            (Ok(cells), Format::Blocks) => {
                for row in cells.chunks(shape.side()) {
                    match options.blocks.separator.as_bytes() {
                        &[byte] => push_numbers(out, row, byte),
                        _ => out.extend(
                            Vec::from_iter(row.iter().map(u8::to_string))
                                .join(options.blocks.separator)
                                .bytes(),
                        ),
                    }
                    out.push(b'\n');
                }
            }
            (Ok(cells), Format::Grid) => {
                out.extend(draw(shape, cells, |_, cell| format!(" {cell} ")).into_bytes())
            }
            (Ok(cells), _) => {
                match outgoing.records.notation(index).filter(|_| outgoing.found.is_none()) {
                    Some(line) => out.extend_from_slice(line.as_bytes()),
                    None => push_line(out, cells),
                }
                if let Some(solution) = outgoing.solution(index).filter(|_| outgoing.found.is_none()) {
                    out.push(b',');
                    push_line(out, solution);
                }
                out.push(b'\n');
            }
        }
    }
}

/// Appends some cells as numbers, with `between` between them.
pub(super) fn push_numbers(out: &mut Vec<u8>, cells: &[u8], between: u8) {
    for &cell in cells {
        if cell >= 100 {
            out.push(b'0' + cell / 100);
        }
        if cell >= 10 {
            out.push(b'0' + cell / 10 % 10);
        }
        out.extend([b'0' + cell % 10, between]);
    }
    out.pop();
}
