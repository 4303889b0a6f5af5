//! What one chunk of a file decodes to: its records, and an account of everything else in it.

use std::ops::Index;

use super::chunks::SpanProgress;
use super::{Entry, Records, SourceRows};
use crate::error::Error;
use crate::model::{Rules, Shape};

/// What became of a line. A parser has no other way to move on to the next one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineUse {
    /// Part of a record, or of a document that is parsed whole.
    Record,
    Empty,
    Comment,
    Ruler,
    /// Column names or numbers, a count or a size.
    Header,
    /// A title, a sentence or code. The summary counts these as `skipped_lines`.
    Words,
}

/// How many lines had each use.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct LineCount([u64; LineUse::Words as usize + 1]);

impl LineCount {
    #[inline]
    pub fn add(&mut self, line_use: LineUse, lines: u64) {
        self.0[line_use as usize] += lines;
    }

    pub fn add_all(&mut self, other: &Self) {
        for (count, more) in self.0.iter_mut().zip(other.0) {
            *count += more;
        }
    }

    /// The lines that were added after `earlier`.
    pub fn since(&self, earlier: &Self) -> Self {
        Self(std::array::from_fn(|line_use| self.0[line_use] - earlier.0[line_use]))
    }

    #[inline]
    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }
}

impl Index<LineUse> for LineCount {
    type Output = u64;

    fn index(&self, line_use: LineUse) -> &u64 {
        &self.0[line_use as usize]
    }
}

/// Lines count from the one before the chunk, and are 0 where there is none.
#[derive(Default)]
pub(crate) struct Decoded {
    /// One run unless the shape or the rules change, or the rows come in several batches.
    runs: Vec<Records>,
    /// The runs before this have their source rows, and take no more records.
    closed_runs: usize,
    /// Emptied runs, whose buffers are used again.
    spare: Vec<Records>,
    pub lines: LineCount,
    /// Each with the first line that it is true of.
    pub notes: Vec<(u64, String)>,
    /// What ended the chunk early, and on which line.
    pub error: Option<(u64, Error)>,
    pub(in crate::formats) span: Option<SpanProgress>,
}

impl Decoded {
    pub fn clear(&mut self) {
        self.runs.iter_mut().for_each(Records::clear);
        // Reversed, so that each run gets its own buffers back.
        self.spare.extend(self.runs.drain(..).take(8).rev());
        self.spare.truncate(8);
        self.closed_runs = 0;
        self.lines = LineCount::default();
        self.notes.clear();
        (self.error, self.span) = (None, None);
    }

    pub fn runs(&self) -> &[Records] {
        &self.runs
    }

    pub fn runs_mut(&mut self) -> &mut [Records] {
        &mut self.runs
    }

    pub fn record_count(&self) -> usize {
        self.runs.iter().map(Records::len).sum()
    }

    /// The run that the next classic record of this shape goes into.
    #[inline]
    pub fn run_of(&mut self, shape: Shape) -> &mut Records {
        let fits =
            |run: &Records| run.shape == shape && run.pencil_marks.is_empty() && run.rules.is_classic();
        self.run_that(fits, || Rules::classic(shape))
    }

    /// Adds a record that may have pencil marks, or rules of its own. `solution` stands in place of the entry's.
    pub fn push_entry(&mut self, line: u64, entry: &Entry, solution: Option<&[u8]>) {
        for &note in entry.notes() {
            self.note(line, note);
        }
        let puzzle = entry.puzzle.view();
        let fits = |run: &Records| {
            run.rules == *puzzle.rules
                && (run.is_empty() || run.pencil_marks.is_empty() == puzzle.pencil_marks.is_none())
        };
        let run = self.run_that(fits, || puzzle.rules.clone());
        run.spellings.extend(entry.spelling.clone().map(|spelling| (run.lines.len(), spelling)));
        run.push_puzzle(line, puzzle, solution);
    }

    /// The last run if it is open and `fits`, or else a new one.
    #[inline]
    fn run_that(&mut self, fits: impl Fn(&Records) -> bool, rules: impl FnOnce() -> Rules) -> &mut Records {
        if !self.runs[self.closed_runs..].last().is_some_and(fits) {
            let mut run = self.spare.pop().unwrap_or_default();
            run.rules = rules();
            run.shape = run.rules.shape();
            self.runs.push(run);
        }
        let last = self.runs.len() - 1;
        &mut self.runs[last]
    }

    /// Says that the answer of the last record stood among words.
    pub fn mark_last_as_extracted(&mut self) {
        if let Some(run) = self.runs.last_mut() {
            run.extracted.push(run.len() - 1);
        }
    }

    /// Gives the records since the last call their rows, one each.
    pub fn close_runs(&mut self, mut source: Option<SourceRows>) {
        for run in &mut self.runs[self.closed_runs..] {
            run.source = source.clone();
            if let Some(source) = &mut source {
                source.first += run.len();
            }
        }
        self.closed_runs = self.runs.len();
    }

    /// The number of the line that is accounted for next.
    #[inline]
    pub fn next_line(&self) -> u64 {
        self.lines.total() + 1
    }

    /// A note is given once for each file, so its text must not name the line.
    pub fn note(&mut self, line: u64, text: &str) {
        const MOST_NOTES: usize = 100;
        if self.notes.len() < MOST_NOTES && self.notes.iter().all(|(_, known)| known != text) {
            self.notes.push((line, text.to_owned()));
        }
    }
}
