//! Streams the records of some files through the pipeline, and numbers them as they come out.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::Observer;
use super::summary::Reads;
use crate::engine::{Engine, Entries, piece_size};
use crate::error::{Error, Result};
use crate::formats::{Chunk, Layout, Opened, Reader, Records, Scratch, Sources};
use crate::grid::Grid;
use crate::parallel::pipeline;
use crate::words::counted;

/// A file being read.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub layout: Layout,
    is_member: bool,
}

impl Source {
    pub fn of(opened: &Opened) -> Self {
        Self { name: opened.name.clone(), layout: opened.layout.clone(), is_member: opened.is_member }
    }
}

/// Consecutive records of one file.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    pub source: &'a Arc<Source>,
    pub records: &'a Records,
    records_before: u64,
    lines_before: u64,
}

impl Piece<'_> {
    /// The record's number in its file, from 1.
    pub fn number(&self, index: usize) -> u64 {
        self.records_before + index as u64 + 1
    }

    pub fn line(&self, index: usize) -> Option<u64> {
        Some(self.records.lines[index]).filter(|&line| line > 0).map(|line| self.lines_before + line)
    }

    /// The file and line, or the file and record where there are no lines.
    pub fn place(&self, index: usize) -> String {
        match self.line(index) {
            Some(line) => format!("{}:{line}", self.source.name),
            None => format!("{}: record {}", self.source.name, self.number(index)),
        }
    }
}

impl Records {
    pub(crate) fn entries(&self) -> Entries<'_> {
        Entries {
            puzzles: self.grids(),
            solutions: self.claims(),
            unclaimed: &self.unclaimed,
            malformed: &self.malformed,
        }
    }
}

struct Task {
    source: Arc<Source>,
    /// `None` marks the end of the file.
    chunk: Option<Chunk>,
    bytes: u64,
}

/// A task's result. The pipeline uses each one again, so that the buffers stay warm.
#[derive(Default)]
struct Done<T> {
    source: Option<Arc<Source>>,
    ends_file: bool,
    bytes: u64,
    records: Records,
    result: T,
}

struct Current {
    source: Arc<Source>,
    reader: Box<dyn Reader>,
    bytes_before: u64,
    /// All its spans are handed out, and it waits to hear whether one must be read again.
    paused: bool,
}

pub(crate) struct Feed {
    sources: Sources,
    searching: bool,
    current: Option<Current>,
    looked_at: VecDeque<Task>,
    /// The first grid that [`holds_one_record`](Self::holds_one_record) came across.
    pub first_grid: Option<Grid>,
}

impl Feed {
    /// `searching` says that records take long, so that chunks should be small.
    pub fn new(sources: Sources, searching: bool) -> Self {
        Self { sources, searching, current: None, looked_at: VecDeque::new(), first_grid: None }
    }

    /// Reads far enough to tell whether there is just one record.
    pub fn holds_one_record(&mut self) -> Result<bool> {
        let (mut seen, mut count) = (VecDeque::new(), 0);
        while count < 2 && seen.len() < 32 {
            let Some(mut task) = self.next_task()? else { break };
            if let Some(chunk) = task.chunk.take() {
                let mut records = Records::default();
                chunk
                    .decode(&mut Scratch::default(), &mut records)
                    .map_err(|error| error.at(&task.source.name))?;
                count += if records.error.is_some() || records.rewind.is_some() { 2 } else { records.len() };
                let first = (0..records.len()).find(|&index| records.damage(index).is_none());
                self.first_grid = self
                    .first_grid
                    .take()
                    .or(first.map(|at| Grid::trusted(records.shape, judged_part(&records, at))));
                task.chunk = Some(records.into());
            }
            seen.push_back(task);
        }
        let whole = self.current.is_none() && seen.len() < 32;
        self.looked_at = seen;
        Ok(count == 1 && whole)
    }

    /// The next task, or `None` at the end and while the current file is paused.
    fn next_task(&mut self) -> Result<Option<Task>> {
        if let Some(task) = self.looked_at.pop_front() {
            return Ok(Some(task));
        }
        if self.current.is_none() {
            let bytes_before = self.sources.bytes_read().load(Ordering::Relaxed);
            let Some(opened) = self.sources.open_next()? else {
                return Ok(None);
            };
            let (source, reader) = (Arc::new(Source::of(&opened)), opened.reader);
            self.current = Some(Current { source, reader, bytes_before, paused: false });
        }
        let Some(current) = self.current.as_mut() else { return Ok(None) };
        let source = Arc::clone(&current.source);
        let size = piece_size(source.layout.shape, self.searching);
        let chunk = current.reader.next_chunk(size).map_err(|error| error.at(&source.name))?;
        if let Some(end) = chunk.as_ref().and_then(Chunk::end) {
            self.sources.bytes_read().store(current.bytes_before + end, Ordering::Relaxed);
        }
        if chunk.is_none() {
            if current.reader.may_rewind() && !std::mem::replace(&mut current.paused, true) {
                return Ok(None);
            }
            self.current = None;
        }
        Ok(Some(Task { source, chunk, bytes: self.sources.bytes_read().load(Ordering::Relaxed) }))
    }

    /// Runs `work` on every chunk, on all threads, and `deliver` on the results in input order.
    pub fn run<T: Default + Send>(
        mut self,
        engine: &Engine,
        observer: &dyn Observer,
        work: impl Fn(&Records) -> Result<T> + Sync,
        mut deliver: impl FnMut(Piece<'_>, &T) -> Result<()> + Send,
    ) -> Result<Reads> {
        let mut counter = Counter::default();
        loop {
            let mut rewind = None;
            let decode_and_work = |task: Task, scratch: &mut Scratch, done: &mut Done<T>| {
                (done.ends_file, done.bytes) = (task.chunk.is_none(), task.bytes);
                let name = &done.source.insert(task.source).name;
                if let Some(chunk) = task.chunk {
                    chunk.decode(scratch, &mut done.records).map_err(|error| error.at(name))?;
                    done.result = work(&done.records).map_err(|error| error.at(name))?;
                }
                Ok(())
            };
            let count_and_deliver = |done: &mut Done<T>| {
                rewind = done.records.rewind.take();
                if rewind.is_some() {
                    return Ok(ControlFlow::Break(()));
                }
                let delivered =
                    engine.budget.cancel.check().and_then(|()| counter.take(done, observer, &mut deliver));
                // The other threads may be deep in searches whose results nobody will see.
                delivered.inspect_err(|_| engine.budget.cancel.set()).map(ControlFlow::Continue)
            };
            pipeline::run(&engine.threads, || self.next_task(), decode_and_work, count_and_deliver)?;
            let Some(current) = &mut self.current else { break };
            if let Some(offset) = rewind {
                self.looked_at.clear();
                current.reader.rewind(offset).map_err(|error| error.at(&current.source.name))?;
            }
        }
        if counter.total == 0 {
            return Err(Error::invalid("no input holds a record"));
        }
        Ok(counter.reads)
    }
}

/// The grid that a verdict on the rules is about.
fn judged_part(records: &Records, index: usize) -> &[u8] {
    let puzzle = records.grids().get(index);
    records.claim(index).filter(|_| crate::check::is_consistent(records.shape, puzzle)).unwrap_or(puzzle)
}

#[derive(Default)]
struct Counter {
    records: u64,
    lines: u64,
    skipped: u64,
    total: u64,
    reads: Reads,
}

impl Counter {
    fn take<T>(
        &mut self,
        done: &mut Done<T>,
        observer: &dyn Observer,
        deliver: &mut impl FnMut(Piece<'_>, &T) -> Result<()>,
    ) -> Result<()> {
        let Some(source) = &done.source else { return Ok(()) };
        if done.ends_file {
            return self.end_file(source, observer);
        }
        let error = done.records.error.take();
        let records = &done.records;
        if !records.is_empty() {
            deliver(
                Piece { source, records, records_before: self.records, lines_before: self.lines },
                &done.result,
            )?;
        }
        if let Some((line, error)) = error {
            return Err(error.at(format_args!("{}:{}", source.name, self.lines + line)));
        }
        self.records += records.len() as u64;
        self.total += records.len() as u64;
        self.lines += records.lines_read;
        self.skipped += records.skipped;
        observer.progress(self.total, done.bytes);
        Ok(())
    }

    fn end_file(&mut self, source: &Source, observer: &dyn Observer) -> Result<()> {
        let (records, skipped) = (self.records, self.skipped);
        (self.records, self.lines, self.skipped) = (0, 0, 0);
        if let Some(promised) = source.layout.promised.filter(|&promised| promised != records) {
            let fault =
                format!("the header counts {}, but the file has {records}", counted(promised, "record"));
            return Err(Error::invalid(fault).at(&source.name));
        }
        match records {
            0 if source.is_member => observer.note(&format!("{} holds no record", source.name)),
            0 => return Err(Error::invalid("there is no record in it").at(&source.name)),
            _ => self.reads.add(source, skipped),
        }
        Ok(())
    }
}
