//! The half of the reader that opens files and cuts them into chunks.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::input::{Next, Queue};
use super::solutions::SolutionsInput;
use super::{Cursor, FileInfo, Reader, Reads};
use crate::engine::piece_size;
use crate::error::{Error, Result};
use crate::formats::decode::chunks::{ChunkSource, Work, ready};
use crate::formats::decode::{Decoded, Scratch};
use crate::formats::note::{Note, PlacedNote};
use crate::formats::records::Records;

/// What the ledger must hear of, in its turn.
#[derive(Default)]
pub(super) enum Event {
    /// A file has been opened, and this is known of it.
    StartOfFile(Arc<FileInfo>, Vec<Note>),
    /// Records of a file.
    Content(Arc<FileInfo>),
    EndOfFile(Arc<FileInfo>),
    /// The rest of an open file cannot be read.
    Fault(Arc<FileInfo>, Error),
    /// A file with this name cannot be opened.
    Unreadable(String, Error),
    /// About something that is not read.
    Note(PlacedNote),
    /// How a file of solutions was read.
    EndOfSolutions(Vec<PlacedNote>, Reads),
    /// The last chunk, with the error for the case that there was no record.
    End(Error),
    #[default]
    Nothing,
}

/// A stretch of input that any thread can decode.
pub(crate) struct Chunk {
    event: Event,
    work: Option<Work>,
    position: u64,
}

/// It is used again for the next chunk, so that its buffers stay warm.
#[derive(Default)]
pub(crate) struct DecodedChunk {
    pub(super) event: Event,
    pub content: Decoded,
    /// How many bytes of the inputs it reaches.
    pub position: u64,
}

impl DecodedChunk {
    fn has_fault(&self) -> bool {
        matches!(self.event, Event::Fault(..) | Event::Unreadable(..)) || self.content.error.is_some()
    }
}

impl Chunk {
    /// Replaces what `out` holds.
    pub fn decode(self, scratch: &mut Scratch, out: &mut DecodedChunk) {
        out.content.clear();
        (out.event, out.position) = (self.event, self.position);
        let (Some(work), Event::Content(file)) = (self.work, &out.event) else { return };
        if let Err(error) = work(scratch, &mut out.content).and_then(|()| file.complete(&mut out.content)) {
            out.content.clear();
            out.event = Event::Fault(Arc::clone(file), error.in_file(&file.name));
        }
    }
}

pub(crate) struct Chunks {
    pub(super) queue: Queue,
    current: Option<(Arc<FileInfo>, Box<dyn ChunkSource>)>,
    /// Chunks that were decoded to look ahead.
    looked_at: VecDeque<DecodedChunk>,
    /// The claimed solutions, where they have an input of their own.
    solutions: Option<Box<SolutionsInput>>,
    /// How many records a chunk has, where a job sets that.
    pub(super) fixed_size: Option<Arc<AtomicUsize>>,
    is_finished: bool,
}

impl Chunks {
    pub(super) fn new(queue: Queue) -> Self {
        Self {
            queue,
            current: None,
            looked_at: VecDeque::new(),
            solutions: None,
            fixed_size: None,
            is_finished: false,
        }
    }

    pub fn next(&mut self) -> Option<Chunk> {
        match self.looked_at.pop_front() {
            Some(seen) => {
                Some(Chunk { event: seen.event, work: Some(ready(seen.content)), position: seen.position })
            }
            None => self.cut_next(),
        }
    }

    /// Takes off the small files that come next, for another thread to open. Their chunks come before the
    /// next of these. Where records take long, threads must share even a small file.
    pub fn split_small_files(&mut self) -> Option<Self> {
        let is_between_files = self.current.is_none() && self.looked_at.is_empty();
        if !is_between_files || self.queue.options.searching {
            return None;
        }
        // They are not the last, so they have no `Event::End`.
        Some(Self { is_finished: true, ..Self::new(self.queue.split_small_files()?) })
    }

    /// The first records: all of them, or at least two. They are still to come from [`next`](Self::next).
    pub fn look_ahead(&mut self) -> Result<impl Iterator<Item = &Records> + Clone> {
        /// A file may have any number of comments before its first record.
        const MOST_CHUNKS: usize = 64;
        let is_enough = |seen: &VecDeque<DecodedChunk>| {
            let records: usize = seen.iter().map(|chunk| chunk.content.record_count()).sum();
            records >= 2 || seen.len() >= MOST_CHUNKS || seen.back().is_some_and(DecodedChunk::has_fault)
        };
        while !is_enough(&self.looked_at) && self.look_at_next()? {}
        Ok(self.looked_at.iter().flat_map(|chunk| chunk.content.runs()))
    }

    /// Opens the first file that has records.
    pub fn first_file(&mut self) -> Result<Option<Arc<FileInfo>>> {
        while self.current.is_none() && self.look_at_next()? {}
        Ok(self.current.as_ref().map(|(file, _)| Arc::clone(file)))
    }

    /// Reads far enough to tell whether there is just one record.
    pub fn holds_one_record(&mut self) -> Result<bool> {
        self.first_file()?;
        // A chunk of some formats is large, and looking ahead would decode it while the other threads wait.
        if self.current.as_ref().is_some_and(|(_, source)| source.has_several_records()) {
            return Ok(false);
        }
        let count: usize = self.look_ahead()?.map(Records::len).sum();
        Ok(count == 1 && self.is_finished && !self.looked_at.iter().any(DecodedChunk::has_fault))
    }

    /// Whether looking ahead has already decoded everything.
    pub fn is_all_decoded(&self) -> bool {
        self.is_finished
    }

    /// Fails if looking ahead has met a file that cannot be read. The reader is of no use after that.
    pub fn require_readable(&mut self) -> Result<()> {
        for seen in &mut self.looked_at {
            match std::mem::take(&mut seen.event) {
                Event::Fault(_, error) | Event::Unreadable(_, error) => return Err(error),
                other => seen.event = other,
            }
        }
        Ok(())
    }

    /// Returns whether there was another chunk. A job that gives a verdict goes on past a bad file, so it
    /// hears of one in its turn.
    fn look_at_next(&mut self) -> Result<bool> {
        let Some(chunk) = self.cut_next() else { return Ok(false) };
        let mut decoded = DecodedChunk::default();
        chunk.decode(&mut Scratch::default(), &mut decoded);
        let must_stop = decoded.has_fault() && !self.queue.options.gives_verdict;
        self.looked_at.push_back(decoded);
        if must_stop {
            self.require_readable()?;
        }
        Ok(true)
    }

    fn chunk(&self, event: Event, work: Option<Work>) -> Chunk {
        let share = self.current.as_ref().and_then(|(_, source)| source.progress());
        Chunk { event, work, position: self.queue.position(share) }
    }

    fn cut_next(&mut self) -> Option<Chunk> {
        if self.current.take_if(|(file, _)| file.has_failed.load(Ordering::Relaxed)).is_some() {
            self.break_pairing();
        }
        let Some((file, mut source)) = self.current.take() else { return self.open_next() };
        let (event, work) = match self.next_work(&file, &mut *source) {
            Ok(Some(work)) => (Event::Content(Arc::clone(&file)), Some(work)),
            Ok(None) => (Event::EndOfFile(Arc::clone(&file)), None),
            Err(error) => {
                self.break_pairing();
                (Event::Fault(Arc::clone(&file), error), None)
            }
        };
        self.current = Some((file, source));
        let chunk = self.chunk(event, work);
        self.current.take_if(|_| chunk.work.is_none());
        Some(chunk)
    }

    /// `None` at the end of the file.
    fn next_work(&mut self, file: &FileInfo, source: &mut dyn ChunkSource) -> Result<Option<Work>> {
        let options = &self.queue.options;
        let adds_rules = !options.settings.rules.is_empty() || options.rules_of_puzzle.is_some();
        let size = match &self.fixed_size {
            Some(size) => size.load(Ordering::Relaxed),
            None => piece_size(file.plan.shape, !adds_rules, options.searching),
        };
        let work = source.next_chunk(size).map_err(|error| error.in_file(&file.name))?;
        let Some(solutions) = &mut self.solutions else { return Ok(work) };
        let Some(work) = work else {
            // Solutions that are left over must fail the file before it is reported as sound.
            if solutions.found_as.is_some() && self.queue.is_at_end_of_pair() {
                solutions.finish()?;
            }
            return Ok(None);
        };
        let mut decoded = Decoded::default();
        work(&mut Scratch::default(), &mut decoded).map_err(|error| error.in_file(&file.name))?;
        decoded.runs_mut().iter_mut().try_for_each(|records| solutions.pair(records, file))?;
        solutions.is_broken |= decoded.error.is_some();
        Ok(Some(ready(decoded)))
    }

    fn break_pairing(&mut self) {
        if let Some(solutions) = &mut self.solutions {
            solutions.is_broken = true;
        }
    }

    fn open_next(&mut self) -> Option<Chunk> {
        let event = match self.queue.next() {
            Some(Next::Note(note)) => Event::Note(note),
            Some(Next::Failed(name, error)) => {
                self.break_pairing();
                Event::Unreadable(name, error)
            }
            Some(Next::File(file, _)) if self.solutions.as_ref().is_some_and(|it| it.is_broken) => {
                let cause = "it cannot be paired with its solutions, as a file before it could not be read";
                Event::Unreadable(file.name.clone(), Error::invalid(cause).in_file(&file.name))
            }
            Some(Next::File(mut file, source)) => {
                let replaced = self.solutions.as_ref().and_then(|solutions| {
                    Some(solutions.note_for_replaced(file.outline.solution_column.take()?))
                });
                let notes = file.plan.notes.iter().cloned().chain(replaced).collect();
                let file = Arc::from(file);
                self.current = Some((Arc::clone(&file), source));
                Event::StartOfFile(file, notes)
            }
            Some(Next::Solutions(queue, found_as)) => {
                let cursor = Cursor::new(Reader::of(*queue));
                let are_replaced = self.queue.options.replaces_solutions;
                let solutions =
                    SolutionsInput { cursor, found_as, puzzle_count: 0, are_replaced, is_broken: false };
                self.solutions = Some(Box::new(solutions));
                Event::Nothing
            }
            Some(Next::EndOfSolutions) => self.end_solutions(),
            None if self.is_finished => return None,
            None => {
                self.is_finished = true;
                Event::End(self.queue.no_record())
            }
        };
        Some(self.chunk(event, None))
    }

    fn end_solutions(&mut self) -> Event {
        let Some(mut solutions) = self.solutions.take().filter(|solutions| !solutions.is_broken) else {
            return Event::Nothing;
        };
        if let Err(error) = solutions.finish() {
            return Event::Unreadable(solutions.found_as.unwrap_or_default(), error);
        }
        let mut ledger = solutions.cursor.reader.ledger;
        Event::EndOfSolutions(ledger.take_notes(), ledger.reads)
    }
}
