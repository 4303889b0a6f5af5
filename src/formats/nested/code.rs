//! Lists of cells among other text, as typed in Python, C or Java.

use std::io::Cursor;

use super::scanner::{Scanner, comment_length, significant};
use crate::error::Result;
use crate::formats::columns::could_be_grid;
use crate::formats::field::decode_text;
use crate::formats::lists::{innermost, opens};
use crate::formats::text::Stream;
use crate::formats::{Chunk, Codec, ReadOptions, Reader, Records};

pub(in crate::formats) struct CodeReader {
    scanner: Scanner,
    codec: Codec,
    finished: bool,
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

/// The next list that is meant as a grid, and its line. `cells` is the size of a grid, once known.
fn next_list(
    scanner: &mut Scanner,
    cells: Option<usize>,
    options: &ReadOptions,
) -> Result<Option<(u64, String)>> {
    loop {
        let ahead = scanner.ahead()?;
        let Some(&byte) = ahead.first() else { return Ok(None) };
        let mut length = comment_length(ahead).unwrap_or(1);
        if byte == b'"' {
            let end = memchr::memchr3(b'"', b'\n', b'\r', &ahead[1..]).filter(|&end| ahead[end + 1] == b'"');
            length = end.map_or(1, |end| end + 2);
            let text = decode_text(&ahead[1..length.max(2) - 1]).into_owned();
            if cells.is_some() && could_be_grid(&text) {
                scanner.advance(length);
                return Ok(Some((scanner.line, text)));
            }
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
                let (length, line) = (scanner.value_length(0)?, scanner.line);
                let text = decode_text(scanner.advance(length)).into_owned();
                let marks =
                    text.chars().filter(|symbol| symbol.is_alphanumeric() || "._".contains(*symbol)).count();
                // Short lists, such as the digits 1 to 9, are the program's own.
                if 2 * marks >= cells.unwrap_or(32)
                    || cells.is_some_and(|cells| nested && items.len().pow(2) == cells)
                {
                    return Ok(Some((line, text)));
                }
                continue;
            }
        }
        scanner.advance(length);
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
            .map(|(_, text)| text)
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

    pub fn new(stream: Stream, codec: Codec) -> Self {
        Self { scanner: Scanner::new(stream), codec, finished: false }
    }
}

impl Reader for CodeReader {
    fn next_chunk(&mut self, count: usize) -> Result<Option<Chunk>> {
        if self.finished {
            return Ok(None);
        }
        let (mut records, mut grid) = (Records::new(self.codec.shape), Vec::new());
        while records.len() < count && !self.finished {
            match next_list(&mut self.scanner, Some(self.codec.shape.cell_count()), &ReadOptions::default()) {
                Ok(Some((line, text))) => match self.codec.decode(&text, &mut grid) {
                    Ok(()) => records.push(line, &grid, None),
                    Err(fault) => records.push_malformed(line, fault, ""),
                },
                Ok(None) => self.finished = true,
                Err(error) => (records.error, self.finished) = (Some((self.scanner.line, error)), true),
            }
        }
        Ok(Some(records.into()))
    }
}
