use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::Observer;
use crate::check::Counts;
use crate::formats::Reads;
use crate::parallel::Strategy;
use crate::words::counted;

/// What a job read and how its records fared.
#[derive(Debug)]
pub(crate) struct Summary {
    pub counts: Counts,
    pub strategy: Strategy,
    pub elapsed: Duration,
    pub reads: Reads,
    pub notes: Vec<String>,
}

/// Passes everything on to an observer, and keeps the first notes for the summary.
pub(crate) struct NoteLog<'a> {
    observer: &'a dyn Observer,
    /// The kept notes, and the number of the others.
    notes: Mutex<(Vec<String>, u64)>,
}

impl<'a> NoteLog<'a> {
    const MOST_NOTES: usize = 100;

    pub fn new(observer: &'a dyn Observer) -> Self {
        Self { observer, notes: Mutex::default() }
    }

    pub fn into_notes(self) -> Vec<String> {
        let (mut notes, others) = self.notes.into_inner().unwrap_or_else(PoisonError::into_inner);
        notes.extend((others > 0).then(|| format!("and {}", counted(others, "more note"))));
        notes
    }
}

impl Observer for NoteLog<'_> {
    fn note(&self, text: &str) {
        self.observer.note(text);
        let (notes, others) = &mut *self.notes.lock().unwrap_or_else(PoisonError::into_inner);
        if notes.len() < Self::MOST_NOTES {
            notes.push(text.to_owned());
        } else {
            *others += 1;
        }
    }

    fn progress(&self, records: u64, bytes: u64) {
        self.observer.progress(records, bytes);
    }
}
