//! Cutting text into chunks of whole lines.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::sync::Arc;

use super::Syntax;
use crate::error::Result;
use crate::formats::chunk::{PAGE, Span};
use crate::formats::{Chunk, RECORD_LIMIT, Reader, Records, record_too_long};
use crate::grid::Shape;

/// A source of bytes with a buffer that can be looked into.
pub(in crate::formats) struct Stream {
    source: Box<dyn Read + Send>,
    pub buffer: Vec<u8>,
    pub ended: bool,
}

impl Stream {
    pub fn new(source: impl Read + Send + 'static) -> Self {
        Self { source: Box::new(source), buffer: Vec::new(), ended: false }
    }

    /// Reads until the buffer holds `length` bytes or the source ends.
    pub fn fill(&mut self, length: usize) -> Result<()> {
        let missing = length.saturating_sub(self.buffer.len());
        if missing > 0 && !self.ended {
            self.buffer.reserve(missing);
            self.ended = (&mut self.source).take(missing as u64).read_to_end(&mut self.buffer)? < missing;
        }
        Ok(())
    }

    /// Everything not yet taken.
    pub fn into_read(self) -> impl Read + Send + 'static {
        std::io::Cursor::new(self.buffer).chain(self.source)
    }

    /// The whole lines among the first `length` buffered bytes.
    pub fn whole_lines(&self, length: usize) -> &[u8] {
        if self.ended && length >= self.buffer.len() {
            return &self.buffer;
        }
        let text = &self.buffer[..length.min(self.buffer.len())];
        let text = text.strip_suffix(b"\r").unwrap_or(text);
        &text[..memchr::memrchr2(b'\n', b'\r', text).map_or(0, |at| at + 1)]
    }

    /// About `length` bytes of whole records, none at the end, or `None` if one record passes the limit.
    pub fn take(
        &mut self,
        mut length: usize,
        shape: Shape,
        whole_records: impl Fn(&[u8]) -> usize,
    ) -> Result<Option<Vec<u8>>> {
        loop {
            self.fill(length)?;
            let text = self.whole_lines(length);
            let few = first_lines(text, Records::most(shape));
            let is_last = self.ended && length >= self.buffer.len();
            let end = match few.map(&whole_records) {
                Some(end @ 1..) => end,
                _ if is_last => text.len(),
                _ => whole_records(text),
            };
            if end > 0 || is_last {
                let rest = self.buffer.split_off(end);
                return Ok(Some(std::mem::replace(&mut self.buffer, rest)));
            }
            if length > 2 * RECORD_LIMIT {
                return Ok(None);
            }
            length *= 2;
        }
    }
}

/// The first `count` lines, if there are more.
fn first_lines(text: &[u8], count: usize) -> Option<&[u8]> {
    let ends = |byte| memchr::memchr_iter(byte, text);
    let end = [b'\n', b'\r']
        .into_iter()
        .find(|&byte| ends(byte).count() > count)
        .and_then(|byte| ends(byte).nth(count))?;
    Some(&text[..super::after_line_end(text, end, true)?])
}

/// Hands out chunks of text for other threads to parse.
pub(in crate::formats) struct LineReader {
    pub syntax: Arc<dyn Syntax>,
    pub stream: Stream,
    /// Stands for the lines before the first record.
    pub preamble: Option<Records>,
    pub bytes_per_record: usize,
    /// Set for a large plain file, of which every thread reads its own spans.
    pub spans: Option<Spans>,
}

pub(in crate::formats) struct Spans {
    pub file: Arc<File>,
    pub length: u64,
    pub first_record: Option<u64>,
    pub next: u64,
}

impl Reader for LineReader {
    fn next_chunk(&mut self, records: usize) -> Result<Option<Chunk>> {
        if let Some(preamble) = self.preamble.take() {
            return Ok(Some(preamble.into()));
        }
        let (length, syntax) =
            ((records * self.bytes_per_record).clamp(1, 256 * 1024), Arc::clone(&self.syntax));
        if let Some(spans) = &mut self.spans {
            let bytes = spans.next..spans.next + length.next_multiple_of(PAGE) as u64;
            spans.next = bytes.end;
            let (file, first_record) = (Arc::clone(&spans.file), spans.first_record.take());
            return Ok(
                (bytes.start < spans.length).then(|| Chunk::span(Span { file, bytes, first_record, syntax }))
            );
        }
        Ok(match self.stream.take(length, syntax.shape(), |text| syntax.whole_records(text))? {
            Some(text) if text.is_empty() => None,
            Some(text) => Some(Chunk::text(text, syntax)),
            None => Some(Records::failed(syntax.shape(), 1, record_too_long()).into()),
        })
    }

    fn may_rewind(&self) -> bool {
        self.spans.is_some()
    }

    fn without_spans(&mut self) {
        self.spans = None;
    }

    fn rewind(&mut self, offset: u64) -> Result<()> {
        if let Some(spans) = self.spans.take() {
            let mut file = spans.file.try_clone()?;
            file.seek(SeekFrom::Start(offset))?;
            self.stream = Stream::new(file);
        }
        Ok(())
    }
}
