//! The fast path for rows that have packed classic grids and nothing unusual.

use fearless_simd::Simd;

use super::Csv;
use crate::formats::grids::codec::decode_classic;
use crate::formats::grids::{Decoded, LineUse, Records};
use crate::formats::source::lines::line_end_length;
use crate::model::Shape;

/// What a column must hold for its row to be plain.
#[derive(Clone, Copy)]
enum Field {
    Puzzle,
    Solution,
    /// Anything shorter than this. A longer field may be a grid, which the plain reader must see.
    Other {
        too_long: usize,
    },
}

pub(super) struct PlainRows {
    delimiter: u8,
    fields: Vec<Field>,
    has_solutions: bool,
}

impl PlainRows {
    pub fn of(csv: &Csv) -> Option<Self> {
        let columns = &csv.columns;
        let is_plain = columns.decoder.codec.is_classic() && !csv.keeps_rows() && !csv.dialect.is_markdown;
        let puzzle = columns.puzzle.as_ref().filter(|_| is_plain)?.plain_column()?;
        let solution = match columns.claim() {
            Some(place) => Some(place.plain_column()?),
            None => None,
        };
        let field = |column: usize| match column {
            _ if column == puzzle => Field::Puzzle,
            _ if Some(column) == solution => Field::Solution,
            _ if columns.watched.contains(&column) => Field::Other { too_long: 1 },
            _ if columns.unread.contains(&column) || columns.is_grid_column(column) => {
                Field::Other { too_long: 256 }
            }
            _ => Field::Other { too_long: 81 },
        };
        let fields = (0..columns.names.len()).map(field).collect();
        Some(Self { delimiter: csv.dialect.delimiter, fields, has_solutions: solution.is_some() })
    }

    /// Decodes plain rows for as long as they come. Returns their length.
    #[inline(always)]
    pub fn take<S: Simd>(&self, simd: S, text: &[u8], out: &mut Decoded) -> usize {
        let first_line = out.next_line();
        let records = out.run_of(Shape::CLASSIC);
        if !self.has_solutions && !records.solutions.is_empty() {
            return 0;
        }
        let (mut rest, mut count) = (text, 0);
        while rest.len() >= 81 {
            let start = records.puzzles.len();
            if self.has_solutions {
                records.begin_claims();
                records.solutions.extend_from_slice(&[0; 81]);
            }
            records.puzzles.extend_from_slice(&[0; 81]);
            let Some(after) = self.take_row(simd, rest, records) else {
                records.puzzles.truncate(start);
                records.solutions.truncate(start);
                break;
            };
            rest = after;
            records.lines.push(first_line + count);
            count += 1;
        }
        out.lines.add(LineUse::Record, count);
        text.len() - rest.len()
    }

    /// Decodes one row into the last grids of `records`, and returns what follows it.
    #[inline(always)]
    fn take_row<'a, S: Simd>(&self, simd: S, row: &'a [u8], records: &mut Records) -> Option<&'a [u8]> {
        let mut text = row;
        for (column, &field) in self.fields.iter().enumerate() {
            if column > 0 {
                text = text.strip_prefix(&[self.delimiter])?;
            }
            let is_quoted = text.first() == Some(&b'"');
            text = &text[usize::from(is_quoted)..];
            let length = match field {
                Field::Puzzle | Field::Solution => {
                    let grids = if matches!(field, Field::Puzzle) {
                        &mut records.puzzles
                    } else {
                        &mut records.solutions
                    };
                    decode_classic(simd, text.first_chunk()?, grids.last_chunk_mut()?).then_some(81)?
                }
                Field::Other { too_long } => {
                    // A comment, or a space before a quote, is for the plain reader.
                    if text.first().is_some_and(|byte| b"#%/ ".contains(byte)) {
                        return None;
                    }
                    let end = if is_quoted { b'"' } else { self.delimiter };
                    Some(memchr::memchr3(end, b'\n', b'\r', text).unwrap_or(text.len()))
                        .filter(|&length| length < too_long)?
                }
            };
            text = &text[length..];
            if is_quoted {
                text = text.strip_prefix(b"\"")?;
            }
        }
        line_end_length(text).map(|ending| &text[ending..])
    }
}
