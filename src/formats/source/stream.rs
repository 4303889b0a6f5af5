//! A source of bytes with a buffer that can be looked into.

use std::io::{Cursor, Read};

use super::lines;
use crate::error::Result;

pub(in crate::formats) struct Stream {
    source: Box<dyn Read + Send>,
    buffer: Vec<u8>,
    /// The part of the buffer before this is consumed.
    start: usize,
    /// How many bytes have been consumed in all.
    position: u64,
    source_ended: bool,
}

impl Stream {
    pub fn new(source: impl Read + Send + 'static) -> Self {
        Self { source: Box::new(source), buffer: Vec::new(), start: 0, position: 0, source_ended: false }
    }

    pub fn of_bytes(bytes: Vec<u8>) -> Self {
        Self { buffer: bytes, source_ended: true, ..Self::new(std::io::empty()) }
    }

    /// Reads until `length` bytes are buffered or the source ends.
    pub fn fill(&mut self, length: usize) -> Result<()> {
        let missing = length.saturating_sub(self.buffered().len());
        if missing > 0 && !self.source_ended {
            self.buffer.drain(..self.start);
            self.start = 0;
            self.buffer.reserve(missing);
            let count = (&mut self.source).take(missing as u64).read_to_end(&mut self.buffer)?;
            self.source_ended = count < missing;
        }
        Ok(())
    }

    /// Makes sure that `length` bytes are buffered, and reads twice that so as to do it rarely.
    pub fn look_ahead(&mut self, length: usize) -> Result<&[u8]> {
        if self.buffered().len() < length {
            self.fill(2 * length)?;
        }
        Ok(self.buffered())
    }

    pub fn buffered(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// Whether the first `length` buffered bytes are all that is left.
    pub fn ends_within(&self, length: usize) -> bool {
        self.source_ended && self.buffered().len() <= length
    }

    /// The whole lines among the first `length` buffered bytes.
    pub fn whole_lines(&self, length: usize) -> &[u8] {
        let buffered = self.buffered();
        if self.ends_within(length) {
            return buffered;
        }
        lines::whole_lines(&buffered[..length.min(buffered.len())])
    }

    pub fn position(&self) -> u64 {
        self.position
    }

    /// Moves past `length` buffered bytes, and returns them.
    pub fn consume(&mut self, length: usize) -> &[u8] {
        self.start += length;
        self.position += length as u64;
        &self.buffer[self.start - length..self.start]
    }

    /// Like [`consume`](Self::consume), for bytes that go to another thread.
    pub fn take(&mut self, length: usize) -> Vec<u8> {
        let rest = self.buffered().len() - length;
        if self.start > 0 || rest > length {
            return self.consume(length).to_vec();
        }
        // Copying the short rest is cheaper than copying what is taken.
        self.position += length as u64;
        let rest = self.buffer.split_off(length);
        std::mem::replace(&mut self.buffer, rest)
    }

    /// Everything not yet consumed.
    pub fn into_read(self) -> impl Read + Send + 'static {
        let mut buffered = Cursor::new(self.buffer);
        buffered.set_position(self.start as u64);
        buffered.chain(self.source)
    }
}
