//! Walks through bracketed text of any length with a bounded buffer.

use crate::error::{Error, Result};
use crate::formats::lists::{closes, opens};
use crate::formats::text::Stream;
use crate::formats::{NESTING_LIMIT, RECORD_LIMIT, record_too_long};

pub(super) fn too_deep() -> Error {
    Error::limit(format_args!("lists nest deeper than the limit of {NESTING_LIMIT}"))
}

pub(super) fn cut_off() -> Error {
    Error::invalid("the file ends inside a list or an object, so it is cut off")
}

/// The length of the string that `text` starts with, with its quotes.
fn string_length(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr::memchr2(text[0], b'\\', text.get(at..)?)?;
        if text[at] == text[0] {
            return Some(at + 1);
        }
        at += 2;
    }
}

pub(super) fn comment_length(text: &[u8]) -> Option<usize> {
    match text {
        [b'#', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..] => {
            Some(memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()))
        }
        [b'/', b'*', ..] => Some(memchr::memmem::find(text, b"*/").map_or(text.len(), |end| end + 2)),
        _ => None,
    }
}

/// What follows white space, comments and Markdown fences.
pub(super) fn significant(mut text: &[u8]) -> &[u8] {
    while let Some(length) = comment_length(text.trim_ascii_start()) {
        text = &text.trim_ascii_start()[length..];
    }
    text.trim_ascii_start()
}

/// The length of the value that `text` starts with, inside `depth` others. `None` if it does not end.
/// An `=` ends a list whose bracket was never closed, since it begins the next statement.
pub(super) fn value_length(text: &[u8], depth: usize) -> Result<Option<usize>> {
    let (mut at, mut open) = (0, 0);
    while let Some(&byte) = text.get(at) {
        at += match byte {
            b'0'..=b'9' | b',' | b' ' if open > 0 => 1,
            b'"' | b'\'' => match string_length(&text[at..]) {
                Some(length) => length,
                None => return Ok(None),
            },
            b'=' if open > 0 => return Ok(Some(at)),
            _ if opens(byte) || closes(byte) && open > 0 => {
                open = if opens(byte) { open + 1 } else { open - 1 };
                if depth + open > NESTING_LIMIT {
                    return Err(too_deep());
                }
                1
            }
            _ if open > 0 => comment_length(&text[at..]).unwrap_or(1),
            _ => text.iter().skip(1).take_while(|&&byte| !b",:]} \t\r\n".contains(&byte)).count() + 1,
        };
        if open == 0 {
            return Ok(Some(at));
        }
    }
    Ok(None)
}

pub(super) struct Scanner {
    stream: Stream,
    at: usize,
    pub line: u64,
    after_cr: bool,
}

impl Scanner {
    pub fn new(stream: Stream) -> Self {
        Self { stream, at: 0, line: 1, after_cr: false }
    }

    /// What lies ahead: more than a record's limit of it, unless the end is near.
    pub fn ahead(&mut self) -> Result<&[u8]> {
        if self.stream.buffer.len() - self.at <= RECORD_LIMIT && !self.stream.ended {
            self.stream.buffer.drain(..std::mem::take(&mut self.at));
            self.stream.fill(3 * RECORD_LIMIT)?;
        }
        Ok(&self.stream.buffer[self.at..])
    }

    /// Moves on, and returns what it passed.
    pub fn advance(&mut self, length: usize) -> &[u8] {
        let passed = &self.stream.buffer[self.at..self.at + length];
        for &byte in passed {
            self.line += u64::from(byte == b'\r' || byte == b'\n' && !self.after_cr);
            self.after_cr = byte == b'\r';
        }
        self.at += length;
        passed
    }

    /// The length of the value ahead, inside `depth` others.
    pub fn value_length(&mut self, depth: usize) -> Result<usize> {
        let ahead = self.ahead()?;
        match value_length(&ahead[..ahead.len().min(RECORD_LIMIT)], depth)? {
            Some(length) => Ok(length),
            None => Err(if ahead.len() > RECORD_LIMIT { record_too_long() } else { cut_off() }),
        }
    }
}
