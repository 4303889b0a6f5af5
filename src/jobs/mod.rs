//! What each command does, free of terminal and HTTP. A job feeds a sink.

pub(crate) mod audit;
pub(crate) mod check;
pub(crate) mod convert;
mod feed;
pub(crate) mod generate;
pub(crate) mod json;
pub(crate) mod load;
mod outcome;
pub(crate) mod score;
pub(crate) mod solve;
mod summary;

pub(crate) use feed::{feed, no_work};
pub(crate) use outcome::{Outcome, UnitReport, unit_reports};
pub(crate) use summary::{NoteLog, Summary};

/// Hears what a job has to say beside its results.
pub(crate) trait Observer: Sync {
    /// Something that the user should know, although the job goes on.
    fn note(&self, _text: &str) {}

    /// The records done so far, and how many bytes of the input they reach.
    fn progress(&self, _records: u64, _bytes: u64) {}
}

/// An observer for callers that want results alone.
pub(crate) struct Unobserved;

impl Observer for Unobserved {}

pub(crate) fn clue_count(puzzle: &[u8]) -> usize {
    puzzle.iter().map(|&cell| u16::from(cell != 0)).sum::<u16>().into()
}
