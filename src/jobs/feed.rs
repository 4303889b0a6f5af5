//! Runs a reader's chunks through the pipeline.

use std::ops::ControlFlow;

use super::Observer;
use crate::engine::{Engine, Entries};
use crate::error::Result;
use crate::formats::{Chunk, DecodedChunk, Piece, Reader, Reads, Records, Scratch};
use crate::parallel::pipeline;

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

/// A chunk with a result for each of its runs. The pipeline uses it again, so that its buffers stay warm.
#[derive(Default)]
struct Worked<T> {
    chunk: DecodedChunk,
    results: Vec<T>,
}

/// Runs `work` on the records, on all threads, and `deliver` on the results in input order. `work` fills a
/// result that may have been used before.
pub(crate) fn feed<T: Default + Send>(
    reader: Reader,
    engine: &Engine,
    observer: &dyn Observer,
    work: impl Fn(&Records, &mut T) -> Result<()> + Sync,
    mut deliver: impl FnMut(Piece<'_>, &T) -> Result<()> + Send,
) -> Result<Reads> {
    let Reader { mut chunks, mut ledger } = reader;
    let decode_and_work = |chunk: Chunk, scratch: &mut Scratch, worked: &mut Worked<T>| {
        chunk.decode(scratch, &mut worked.chunk)?;
        let runs = worked.chunk.content.runs();
        if worked.results.len() < runs.len() {
            worked.results.resize_with(runs.len(), T::default);
        }
        for (records, result) in
            runs.iter().zip(&mut worked.results).filter(|(records, _)| !records.is_empty())
        {
            work(records, result).map_err(|error| error.at(worked.chunk.file_name()))?;
        }
        Ok(())
    };
    let mut accept = |worked: &mut Worked<T>| {
        engine.budget.cancel.check()?;
        let accepted = ledger.accept(&mut worked.chunk, |piece, run| match run {
            Some(run) => deliver(piece, &worked.results[run]),
            None => {
                let mut result = T::default();
                work(piece.records, &mut result).map_err(|error| error.at(&piece.file.name))?;
                deliver(piece, &result)
            }
        });
        ledger.take_notes().iter().for_each(|note| observer.note(note));
        accepted.map(|()| observer.progress(ledger.records, worked.chunk.position))
    };
    pipeline::run(
        &engine.threads,
        || chunks.next(),
        decode_and_work,
        |worked| {
            // The other threads may be deep in searches whose results nobody will see.
            accept(worked).inspect_err(|_| engine.budget.cancel.set()).map(ControlFlow::Continue)
        },
    )?;
    Ok(ledger.reads)
}

/// For a job that does all its work in order.
pub(crate) fn no_work(_: &Records, (): &mut ()) -> Result<()> {
    Ok(())
}
