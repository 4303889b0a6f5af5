//! Stretches of a file that any thread can decode.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::text::{Syntax, after_line_end};
use super::{RECORD_LIMIT, Records, record_too_long};
use crate::error::Result;

/// Reads that do not start on a page of both file and buffer take over twice as long.
pub(super) const PAGE: usize = 4096;

pub(crate) struct Chunk(Kind);

enum Kind {
    Ready(Box<Records>),
    Text(Vec<u8>, Arc<dyn Syntax>),
    Span(Span),
}

/// The lines that follow a line end within `bytes`. A memory map would die if the file shrank.
pub(super) struct Span {
    pub file: Arc<File>,
    pub bytes: Range<u64>,
    /// In the first span: where the records begin.
    pub first_record: Option<u64>,
    pub syntax: Arc<dyn Syntax>,
}

/// A thread's read buffer.
#[derive(Default)]
pub(crate) struct Scratch(Vec<u8>);

impl Scratch {
    fn page_aligned(&mut self, length: usize) -> &mut [u8] {
        if self.0.len() < length + PAGE {
            self.0 = vec![0; length + PAGE];
        }
        let start = self.0.as_ptr().addr().wrapping_neg() % PAGE;
        &mut self.0[start..start + length]
    }
}

impl Chunk {
    pub(super) fn text(bytes: Vec<u8>, syntax: Arc<dyn Syntax>) -> Self {
        Self(Kind::Text(bytes, syntax))
    }

    pub(super) fn span(span: Span) -> Self {
        Self(Kind::Span(span))
    }

    /// How far into its file a chunk reaches, if it is yet to be read.
    pub fn end(&self) -> Option<u64> {
        match &self.0 {
            Kind::Span(span) => Some(span.bytes.end),
            _ => None,
        }
    }

    /// Replaces `records` with the chunk's.
    pub fn decode(self, scratch: &mut Scratch, records: &mut Records) -> Result<()> {
        match self.0 {
            Kind::Ready(ready) => *records = *ready,
            Kind::Text(bytes, syntax) => {
                records.reset(syntax.shape());
                syntax.parse(&bytes, records);
            }
            Kind::Span(span) => span.decode(scratch, records)?,
        }
        Ok(())
    }
}

impl From<Records> for Chunk {
    fn from(records: Records) -> Self {
        Self(Kind::Ready(Box::new(records)))
    }
}

impl Span {
    fn decode(&self, scratch: &mut Scratch, records: &mut Records) -> Result<()> {
        records.reset(self.syntax.shape());
        records.cut_blindly = true;
        let length = (self.bytes.end - self.bytes.start) as usize;
        // The last line runs past the span, nearly always by little.
        for overhang in [512, RECORD_LIMIT + 2 * PAGE] {
            let buffer = scratch.page_aligned(length + overhang);
            let filled = read_fully_at(&self.file, buffer, self.bytes.start)?;
            let (text, at_end) = (&buffer[..filled], filled < buffer.len());
            let Some(start) = self.start(text, length, at_end) else { return Ok(()) };
            if let Some(end) = after_line_end(text, length, at_end).or(at_end.then_some(filled)) {
                if !self.syntax.parse(&text[start.min(end)..end], records) {
                    records.rewind = Some(self.bytes.start + start as u64);
                }
                return Ok(());
            }
            if overhang > RECORD_LIMIT {
                let whole_lines = memchr::memrchr2(b'\n', b'\r', &text[..length]).map_or(0, |at| at + 1);
                self.syntax.parse(&text[start..whole_lines.max(start)], records);
                records.error.get_or_insert((records.lines_read + 1, record_too_long()));
            }
        }
        Ok(())
    }

    /// `None` if no line begins in this span.
    fn start(&self, text: &[u8], length: usize, at_end: bool) -> Option<usize> {
        if let Some(first) = self.first_record {
            return Some((first - self.bytes.start) as usize);
        }
        memchr::memchr2(b'\n', b'\r', &text[..length.min(text.len())])?;
        after_line_end(text, 0, at_end)
    }
}

pub(super) fn read_fully_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    let mut filled = 0;
    while filled < buffer.len() {
        #[cfg(unix)]
        let read = std::os::unix::fs::FileExt::read_at(file, &mut buffer[filled..], offset + filled as u64);
        #[cfg(windows)]
        let read =
            std::os::windows::fs::FileExt::seek_read(file, &mut buffer[filled..], offset + filled as u64);
        match read {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(filled)
}
