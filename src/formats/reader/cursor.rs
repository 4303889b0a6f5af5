//! Pulls records one at a time, for an input that is read in step with another.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{DecodedChunk, FileInfo, Piece, Reader};
use crate::error::Result;
use crate::formats::decode::Scratch;
use crate::formats::plan::Plan;
use crate::formats::records::Records;

/// A piece that owns its records.
pub(crate) struct OwnedPiece {
    file: Arc<FileInfo>,
    records: Records,
    records_before: u64,
    lines_before: u64,
}

impl OwnedPiece {
    pub fn copy_of(piece: Piece<'_>) -> Self {
        Self::in_place_of(piece, piece.records.clone())
    }

    /// Other records at the place of a piece.
    pub fn in_place_of(piece: Piece<'_>, records: Records) -> Self {
        let Piece { records_before, lines_before, .. } = piece;
        Self { file: Arc::clone(piece.file), records, records_before, lines_before }
    }

    pub fn piece(&self) -> Piece<'_> {
        let Self { file, records, records_before, lines_before } = self;
        Piece { file, records, records_before: *records_before, lines_before: *lines_before }
    }
}

pub(crate) struct Cursor {
    pub reader: Reader,
    /// How many records it has given.
    pub count: u64,
    held: VecDeque<OwnedPiece>,
    /// The next record of the first held piece.
    index: usize,
    chunk: DecodedChunk,
    scratch: Scratch,
}

impl Cursor {
    pub fn new(reader: Reader) -> Self {
        Self {
            reader,
            count: 0,
            held: VecDeque::new(),
            index: 0,
            chunk: DecodedChunk::default(),
            scratch: Scratch::default(),
        }
    }

    /// The next record, as a piece and an index in it. A file that is opened for it is read with the shape and
    /// the symbols of `partner`.
    pub fn next(&mut self, partner: Option<&Arc<Plan>>) -> Result<Option<(Piece<'_>, usize)>> {
        if self.held.front().is_some_and(|held| self.index == held.records.len()) {
            self.held.pop_front();
            self.index = 0;
        }
        while self.held.is_empty() {
            if !self.read_on(partner)? {
                return Ok(None);
            }
        }
        self.count += 1;
        self.index += 1;
        Ok(Some((self.held[0].piece(), self.index - 1)))
    }

    /// The first piece, for a caller that has taken nothing yet.
    pub fn peek(&mut self, partner: Option<&Arc<Plan>>) -> Result<Option<Piece<'_>>> {
        while self.held.is_empty() && self.read_on(partner)? {}
        Ok(self.held.front().map(OwnedPiece::piece))
    }

    /// All the records of the next piece, for a caller that never takes single ones.
    pub fn next_piece(&mut self) -> Result<Option<OwnedPiece>> {
        while self.held.is_empty() && self.read_on(None)? {}
        Ok(self.held.pop_front())
    }

    /// How many bytes of the inputs have been read.
    pub fn position(&self) -> u64 {
        self.chunk.position
    }

    /// Returns whether there was another chunk.
    fn read_on(&mut self, partner: Option<&Arc<Plan>>) -> Result<bool> {
        self.reader.chunks.queue.options.partner = partner.cloned();
        let Some(chunk) = self.reader.chunks.next() else { return Ok(false) };
        chunk.decode(&mut self.scratch, &mut self.chunk);
        let end = self.reader.ledger.accept(&mut self.chunk, |piece, _| {
            self.held.push_back(OwnedPiece::copy_of(piece));
            Ok(())
        })?;
        end.and_then(|end| end.error).map_or(Ok(true), Err)
    }
}
