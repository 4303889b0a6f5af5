//! Lists of cells among other text, as typed in Python, C or Java.

use std::io::Cursor;

use super::scanner::{Scanner, comment_length, significant};
use super::spelling::{dressed_grid, is_square, printed_rows};
use crate::error::Result;
use crate::formats::cells::resembles_grid;
use crate::formats::columns::{could_be_grid, names_a_puzzle, names_a_solution};
use crate::formats::field::decode_text;
use crate::formats::lists::{innermost, opens};
use crate::formats::text::Stream;
use crate::formats::{Chunk, Codec, Format, Layout, ReadOptions, Reader, Records};

pub(in crate::formats) struct CodeReader {
    scanner: Scanner,
    codec: Codec,
    pub layout: Layout,
    /// A grid that waits to see whether the next one is its solution or its puzzle.
    held: Option<Found>,
    ignore_solutions: bool,
    finished: bool,
}

/// The text of a grid, and the variable or key that it is given to.
struct Found {
    line: u64,
    name: String,
    text: String,
}

impl Found {
    fn is_solved_by(&self, other: &Self) -> bool {
        names_a_puzzle(&self.name) && !names_a_solution(&self.name) && names_a_solution(&other.name)
    }
}

/// Follows the code between grids, to know what the next one is called.
#[derive(Default)]
struct Naming {
    clause: Vec<u8>,
    name: String,
    mid_line: bool,
}

impl Naming {
    fn pass(&mut self, code: &[u8]) {
        self.mid_line = matches!(code, [b' ' | b'\t']) && self.mid_line || !code.trim_ascii().is_empty();
        match code {
            [b'=' | b':'] => {
                let clause = std::mem::take(&mut self.clause);
                self.name =
                    decode_text(&clause).trim_matches(|symbol: char| !symbol.is_alphanumeric()).to_owned();
            }
            [b'\n' | b'\r' | b',' | b';' | b'{' | b'('] => self.clause.clear(),
            _ if self.clause.len() + code.len() <= 80 => self.clause.extend(code),
            _ => {}
        }
    }
}

/// Whether a string is a grid, or a damaged one. A ruler of dashes is neither.
fn is_grid_string(text: &str, codec: &Codec) -> bool {
    let has_clue = text.contains(char::is_alphanumeric);
    could_be_grid(text) && (has_clue || text.len() == codec.shape.cell_count())
        || has_clue && resembles_grid(text, codec)
}

/// The first innermost list of the one or two that `text` opens, and whether there were two.
fn first_list(text: &[u8]) -> Option<(&[u8], bool)> {
    let inner = significant(&text[1..]);
    let nested = inner.first().is_some_and(|&byte| opens(byte));
    let list = if nested { inner } else { text };
    let first = significant(&list[1..]);
    let is_cell = first.first().is_some_and(|byte| b"0123456789-._\"'".contains(byte))
        || first.starts_with(b"None")
        || first.starts_with(b"null");
    let end = list.iter().skip(1).position(|byte| b"[]{}()".contains(byte)).filter(|_| is_cell)?;
    Some((&list[..end + 2], nested))
}

/// The next list that is meant as a grid. `codec` is that of the file's grids, once known.
fn next_list(scanner: &mut Scanner, codec: Option<&Codec>, options: &ReadOptions) -> Result<Option<Found>> {
    let cells = codec.map(|codec| codec.shape.cell_count());
    let mut naming = Naming::default();
    loop {
        let line = scanner.line;
        let ahead = scanner.ahead()?;
        let Some(&byte) = ahead.first() else { return Ok(None) };
        let mut length = comment_length(ahead).unwrap_or(1);
        let unusual = || {
            let printed = (!naming.mid_line).then(|| printed_rows(ahead, cells)).flatten();
            printed.or_else(|| first_list(ahead).is_none().then(|| dressed_grid(ahead, cells)).flatten())
        };
        if let Some((length, text)) = opens(byte).then(unusual).flatten() {
            scanner.advance(length);
            return Ok(Some(Found { line, name: naming.name, text }));
        } else if matches!(byte, b'"' | b'\'') {
            let end = memchr::memchr3(byte, b'\n', b'\r', &ahead[1..]).filter(|&end| ahead[end + 1] == byte);
            let quoted = end.map_or(1, |end| end + 2);
            let text = decode_text(&ahead[1..quoted.max(2) - 1]).into_owned();
            if codec.is_some_and(|codec| is_grid_string(&text, codec)) {
                scanner.advance(quoted);
                return Ok(Some(Found { line, name: naming.name, text }));
            }
            // A single quote may be an apostrophe, which opens nothing.
            length = if byte == b'"' { quoted } else { 1 };
        } else if let Some((first, nested)) = opens(byte).then(|| first_list(ahead)).flatten() {
            let first = decode_text(first).into_owned();
            let items = innermost(&first).ok().and_then(|lists| lists.into_iter().next()).unwrap_or_default();
            let is_whole_grid = match cells {
                Some(cells) => items.len() == cells,
                None => Codec::for_grids(&[&first], options)?.decode(&first, &mut Vec::new()).is_ok(),
            };
            if !(nested && is_whole_grid)
                && (nested || items.len() >= 4)
                && !items.iter().any(|item| could_be_grid(item))
            {
                let length = scanner.value_length(0)?;
                let text = decode_text(scanner.advance(length)).into_owned();
                let marks =
                    text.chars().filter(|symbol| symbol.is_alphanumeric() || "._".contains(*symbol)).count();
                // Short lists, such as the digits 1 to 9, are the program's own.
                if 2 * marks >= cells.unwrap_or(32)
                    || cells.is_some_and(|cells| nested && items.len().pow(2) == cells)
                    || innermost(&text).is_ok_and(|rows| is_square(&rows, cells))
                {
                    return Ok(Some(Found { line, name: naming.name, text }));
                }
                continue;
            }
        }
        naming.pass(scanner.advance(length));
    }
}

impl CodeReader {
    /// The codec of the lists in `head`, if any of them is a grid or nearly one.
    pub fn probe(head: &[u8], options: &ReadOptions) -> Result<Option<Codec>> {
        if memchr::memchr3(b'[', b'{', b'(', head).is_none() {
            return Ok(None);
        }
        let mut scanner = Scanner::new(Stream::new(Cursor::new(head.to_vec())));
        let found: Vec<String> = std::iter::from_fn(|| next_list(&mut scanner, None, options).ok()?)
            .map(|found| found.text)
            .take(50)
            .collect();
        let texts: Vec<&str> = found.iter().map(String::as_str).collect();
        let codec = Codec::for_grids(&texts, options)?;
        let has_rows = |text: &str| {
            innermost(text)
                .is_ok_and(|rows| rows.iter().filter(|row| row.len() == codec.shape.side()).count() > 3)
        };
        Ok(texts
            .iter()
            .any(|text| has_rows(text) || codec.decode(text, &mut Vec::new()).is_ok())
            .then_some(codec))
    }

    pub fn new(stream: Stream, codec: Codec, options: &ReadOptions) -> Self {
        let mut head = Scanner::new(Stream::new(Cursor::new(stream.buffer.clone())));
        let first: Vec<Found> =
            std::iter::from_fn(|| next_list(&mut head, Some(&codec), options).ok()?).take(50).collect();
        let mut pairs = first.windows(2).flat_map(|two| [(&two[0], &two[1]), (&two[1], &two[0])]);
        let pair = pairs.find(|(puzzle, solution)| puzzle.is_solved_by(solution));
        let solution_column =
            pair.filter(|_| !options.ignore_solutions).map(|(_, solution)| solution.name.clone());
        let layout = Layout { solution_column, ..Layout::new(Format::Lists, &codec) };
        let ignore_solutions = options.ignore_solutions;
        Self { scanner: Scanner::new(stream), codec, layout, held: None, ignore_solutions, finished: false }
    }

    fn push(&self, puzzle: &Found, solution: Option<&Found>, records: &mut Records) {
        let solution = solution.filter(|_| !self.ignore_solutions);
        let (mut grid, mut claim) = (Vec::new(), Vec::new());
        let decoded = self.codec.decode(&puzzle.text, &mut grid).and_then(|()| {
            solution.map_or(Ok(()), |solution| self.codec.decode_claim(&solution.text, &mut claim))
        });
        match decoded {
            Ok(()) => records.push(puzzle.line, &grid, solution.map(|_| claim.as_slice())),
            Err(fault) => records.push_malformed(puzzle.line, fault, ""),
        }
    }
}

impl Reader for CodeReader {
    fn next_chunk(&mut self, count: usize) -> Result<Option<Chunk>> {
        if self.finished {
            return Ok(None);
        }
        let mut records = Records::new(self.codec.shape);
        while records.len() < count && !self.finished {
            let next = next_list(&mut self.scanner, Some(&self.codec), &ReadOptions::default());
            let (next, error) = next.map_or_else(|error| (None, Some(error)), |next| (next, None));
            self.finished = next.is_none();
            match (self.held.take(), next) {
                (Some(held), Some(next)) if held.is_solved_by(&next) => {
                    self.push(&held, Some(&next), &mut records)
                }
                (Some(held), Some(next)) if next.is_solved_by(&held) => {
                    self.push(&next, Some(&held), &mut records)
                }
                (held, next) => {
                    if let Some(held) = held {
                        self.push(&held, None, &mut records);
                    }
                    self.held = next;
                }
            }
            records.error = error.map(|error| (self.scanner.line, error));
        }
        Ok(Some(records.into()))
    }
}
