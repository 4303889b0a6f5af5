//! Text: one grid a line, delimited tables, and blocks of rows.

mod blocks;
mod classify;
mod detect;
mod framing;
mod line;
mod rows;
mod stream;
mod table;
mod table_header;

pub(super) use classify::trim;
pub(super) use detect::open;
pub(super) use stream::{LineReader, Stream};

use super::{RECORD_LIMIT, Records, record_too_long};
use crate::grid::Shape;

/// A layout whose records can be parsed without knowing what came before them.
pub(super) trait Syntax: Send + Sync {
    fn shape(&self) -> Shape;

    /// Adds the records of some whole lines. False if the text ends inside a record, or `records` is overfull.
    fn parse(&self, text: &[u8], records: &mut Records) -> bool;

    /// The length of the whole records that some whole lines begin with.
    fn whole_records(&self, text: &[u8]) -> usize {
        text.len()
    }
}

/// The first line and what follows it. A line ends with LF, CRLF or CR.
pub(super) fn split_line(text: &[u8]) -> (&[u8], &[u8]) {
    let end = memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len());
    (&text[..end], &text[end + line_end_length(&text[end..]).unwrap_or(0)..])
}

pub(super) fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (line, rest) = (!text.is_empty()).then(|| split_line(text))?;
        text = rest;
        Some(line)
    })
}

/// The length of the line end that `text` starts with; the end of the text is one too.
#[inline(always)]
fn line_end_length(text: &[u8]) -> Option<usize> {
    match text {
        [b'\n', ..] => Some(1),
        [b'\r', b'\n', ..] => Some(2),
        [b'\r', ..] => Some(1),
        [] => Some(0),
        _ => None,
    }
}

/// Where the line after the first line end from `from` on begins. A CR that ends the text may be half a CRLF.
pub(super) fn after_line_end(text: &[u8], from: usize, at_end: bool) -> Option<usize> {
    let end = from + memchr::memchr2(b'\n', b'\r', text.get(from..)?)?;
    (at_end || &text[end..] != b"\r").then(|| end + line_end_length(&text[end..]).unwrap_or(0))
}

/// Takes the next line and counts it, or notes that it is too long.
pub(super) fn take_line<'a>(text: &mut &'a [u8], records: &mut Records) -> Option<&'a [u8]> {
    let (line, rest) = (!text.is_empty()).then(|| split_line(text))?;
    records.lines_read += 1;
    if line.len() > RECORD_LIMIT {
        records.error = Some((records.lines_read, record_too_long()));
        return None;
    }
    *text = rest;
    Some(line)
}
