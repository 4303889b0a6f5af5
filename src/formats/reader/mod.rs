//! The one reader that every job pulls records from.
//!
//! It has two halves. [`Chunks`] opens the files and cuts them up, and any thread can decode a [`Chunk`].
//! The [`Ledger`] takes the decoded chunks back in order, numbers their records and accounts for the rest.
//! A job on several threads runs the halves itself, and a [`Cursor`] runs both on one.

mod added_rules;
#[cfg(feature = "zip")]
mod archive;
mod chunks;
mod cursor;
mod input;
mod ledger;
#[cfg(feature = "python")]
mod memory;
mod one_text;
mod open;
mod reads;
#[cfg(any(test, fuzzing))]
mod replay;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

pub(crate) use chunks::{Chunk, Chunks, DecodedChunk};
pub(crate) use cursor::{Cursor, OwnedPiece};
pub(crate) use input::Input;
pub(crate) use ledger::{FileInfo, Ledger, Piece};
#[cfg(feature = "python")]
pub(crate) use memory::InMemory;
pub(crate) use one_text::{TextReader, quick_classic};
pub(crate) use reads::Reads;
#[cfg(any(test, fuzzing))]
pub use replay::replay;

use super::ReadOptions;
use crate::error::Result;

pub(crate) struct Reader {
    pub chunks: Chunks,
    pub ledger: Ledger,
}

impl Reader {
    /// Lists folders and makes sure that every file exists, so that a typing error does not wait for a long run.
    pub fn new(inputs: Vec<Input>, options: ReadOptions) -> Result<Self> {
        options.fixed_shape()?;
        Ok(Self { chunks: Chunks::new(input::Queue::new(inputs, options)?), ledger: Ledger::default() })
    }

    /// Takes the claimed solutions from another input, by position. A solution column is one of that input's.
    pub fn with_solutions(inputs: Vec<Input>, solutions: Input, mut options: ReadOptions) -> Result<Self> {
        let column = options.solution_column.take();
        let own_options = ReadOptions { ignore_solutions: column.is_some(), ..options.for_comparing(column) };
        let solutions = Self::new(vec![solutions], own_options)?;
        // Records are counted as they are paired, so they must be decoded in order.
        options.spans_from = u64::MAX;
        let mut reader = Self::new(inputs, options)?;
        reader.chunks.solutions = Some(Box::new(Cursor::new(solutions)));
        Ok(reader)
    }

    /// Makes chunks small, for records that take long.
    pub fn for_searching(mut self, searching: bool) -> Self {
        self.chunks.queue.options.searching = searching;
        self
    }

    /// Leaves a column to another reader, before anything is read. Outside a table, it is each record's second grid.
    pub fn set_answer_column(&mut self, column: String, is_second_grid: bool) {
        let options = &mut self.chunks.queue.options;
        options.ignore_solutions |= is_second_grid;
        options.answer_column = Some(column);
    }

    /// The caller may change the size while the reader runs.
    pub fn in_chunks_of(mut self, records: Arc<AtomicUsize>) -> Self {
        self.chunks.fixed_size = Some(records);
        self
    }

    pub fn paths(&self) -> Vec<&Path> {
        let mut paths: Vec<&Path> = self.chunks.queue.paths().collect();
        paths.extend(self.chunks.solutions.iter().flat_map(|solutions| solutions.reader.paths()));
        paths
    }

    /// `None` if there is a stream among the inputs.
    pub fn total_bytes(&self) -> Option<u64> {
        self.chunks.queue.total_bytes
    }
}
