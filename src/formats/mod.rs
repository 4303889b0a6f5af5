//! Detection, then one reader and one writer for each format.
//!
//! The seam is [`Reader`]: whatever the format, it yields [`Chunk`]s in order, and any thread can
//! decode a chunk into [`Records`].

mod allowance;
mod alphabet;
mod binary;
mod cells;
mod chunk;
mod columns;
mod field;
mod lists;
mod nested;
mod open;
mod options;
mod records;
pub(crate) mod replay;
pub(crate) mod spool;
#[cfg(test)]
mod tests;
mod text;
mod unwrap;
pub(crate) mod write;

pub(crate) use alphabet::{Alphabet, digit_of};
pub(crate) use cells::Codec;
pub(crate) use chunk::{Chunk, Scratch};
pub(crate) use field::{Field, Row};
pub(crate) use open::{Input, Opened, Sources};
pub(crate) use options::{Format, Layout, ReadOptions};
pub(crate) use records::Records;

use crate::error::{Error, Result};

/// The most bytes in one record, after decompression.
pub(crate) const RECORD_LIMIT: usize = 1 << 20;
/// How deep JSON and other lists may nest.
pub(crate) const NESTING_LIMIT: usize = 32;

/// The fault of an empty line among answers.
pub(crate) const EMPTY_ANSWER: &str = "the line is empty";

fn record_too_long() -> Error {
    Error::limit("a record is longer than the limit of 1 MiB")
}

/// One open file.
pub(crate) trait Reader: Send {
    /// The next stretch of about `records` records, or `None` at the end.
    fn next_chunk(&mut self, records: usize) -> Result<Option<Chunk>>;

    /// Whether chunks are cut blindly, so that one may ask for a [`rewind`](Self::rewind).
    fn may_rewind(&self) -> bool {
        false
    }

    /// Before the first chunk: makes sure that none will ask for a rewind.
    fn without_spans(&mut self) {}

    /// Goes back to a byte offset and reads with care from there.
    fn rewind(&mut self, _offset: u64) -> Result<()> {
        Ok(())
    }
}
