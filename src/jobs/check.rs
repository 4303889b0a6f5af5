//! The `check` job.

use std::sync::Arc;

use super::feed::{Fed, feed_by_file};
use super::listener::{Listener, Tally};
use super::record::RecordInRun;
use super::{CheckedRecord, Finding, JudgingOptions, NoteLog, Observer, Summary};
use crate::check::{Demand, Expect, Status, Verdict, Verdicts, has_no_repeat};
use crate::engine::{Call, CheckResults};
use crate::error::Result;
use crate::formats::{FileInfo, Piece, Reader, Records};
use crate::message::{Setting, message};
use crate::model::{Rules, Shape, UnitKind};
use crate::parallel::Strategy;

pub(crate) struct CheckJob {
    reader: Reader,
    expect: Expect,
    /// The inputs hold one record in all.
    pub single: bool,
    /// The listener gets the records that pass too.
    pub all: bool,
    pub options: JudgingOptions,
}

/// The most that a thread writes ahead for one piece.
const MOST_BYTES_AHEAD: usize = 1 << 20;

#[derive(Default)]
struct CheckedPiece {
    results: CheckResults,
    /// What was written ahead for the first records that are reported, and where each one's text ends.
    text: Vec<u8>,
    ends: Vec<usize>,
}

impl CheckJob {
    pub fn prepare(reader: Reader, expect: Expect) -> Result<Self> {
        let mut reader = reader
            .for_verdict()
            .judged_by(Some(Demand::Check(expect)))
            .for_searching(expect.search_limit().is_some());
        let single = reader.chunks.holds_one_record()?;
        Ok(Self { reader, expect, single, all: false, options: JudgingOptions::default() })
    }

    pub fn strategy(&self, call: Call<'_>) -> Strategy {
        call.engine.strategy.resolve(self.single)
    }

    /// Times each thread's part in checking the first record that is a grid.
    #[cfg(feature = "cli")]
    pub fn trace(&mut self, call: Call<'_>) -> Result<Vec<crate::parallel::ThreadTiming>> {
        for records in self.reader.chunks.look_ahead()? {
            if let Some(entry) = (0..records.len()).find_map(|index| records.get(index).ok()) {
                let (_, timings) =
                    call.trace(call.engine.strategy.resolve(true), &entry.puzzle, entry.solution.as_ref())?;
                return Ok(timings);
            }
        }
        self.reader.chunks.require_readable()?;
        Err(crate::Error::invalid(
            "there are only malformed records, so no threads to time; check them without it to see why",
        ))
    }

    pub fn run(
        self,
        call: Call<'_>,
        observer: &dyn Observer,
        listener: &mut impl Listener,
    ) -> Result<Summary> {
        self.run_writing_ahead(call, observer, |_, _| Ok(()), listener)
    }

    /// `write` runs on the thread that checked a record, and the listener finds its text in the [`Finding`].
    /// Where there is very much text, it is left out for some records.
    pub fn run_writing_ahead(
        self,
        call: Call<'_>,
        observer: &dyn Observer,
        write: impl Fn(RecordInRun<'_>, &mut Vec<u8>) -> Result<()> + Sync,
        listener: &mut impl Listener,
    ) -> Result<Summary> {
        let strategy = self.strategy(call);
        let Self { reader, expect, all, options, .. } = self;
        let log = NoteLog::new(observer);
        let mut tally = Tally::new(listener, options);
        let mut advice = BoxAdvice::default();
        let check = |records: &Records, CheckedPiece { results, text, ends }: &mut CheckedPiece| {
            let input = records.check_input();
            // Two solutions show where an ambiguous puzzle lacks a clue.
            *results = call.check(strategy, input, expect, if options.suggest { 2 } else { 0 })?;
            if options.suggest {
                call.suggest(input, &mut results.verdicts)?;
            }
            text.clear();
            ends.clear();
            for index in CheckedRecord::indices(&results.verdicts, all) {
                if text.len() >= MOST_BYTES_AHEAD {
                    break;
                }
                write(RecordInRun { records, verdicts: &results.verdicts, index }, text)?;
                ends.push(text.len());
            }
            Ok(())
        };
        let reads = feed_by_file(reader, call, &log, check, |fed| {
            let (piece, CheckedPiece { results, text, ends }) = match fed {
                Fed::Piece(piece, checked) => (piece, checked),
                Fed::FileEnd(file) => return tally.end_file(file),
            };
            advice.consider(piece, &results.verdicts, &log);
            let (mut start, mut ends) = (0, ends.iter());
            for record in CheckedRecord::each(piece, &results.verdicts, all) {
                let end = ends.next().map_or(start, |&end| end);
                let finding = Finding::new(record, results).with_text(&text[start..end]);
                if tally.record(finding)?.is_break() {
                    break;
                }
                start = end;
            }
            tally.end_piece(piece, &results.verdicts.statuses)
        });
        let reads = tally.end_reading(reads)?;
        tally.finish(log, reads, None)
    }
}

/// Points out, once for each file, that boxes of another shape would fit.
#[derive(Default)]
pub(super) struct BoxAdvice {
    last_file: Option<Arc<FileInfo>>,
}

/// If the grid's only repeats are in boxes: another shape of its side in which it has none.
pub(crate) fn other_boxes_that_fit(rules: &Rules, verdict: &Verdict, grid: &[u8]) -> Option<Shape> {
    let conflicts = verdict.conflicts();
    let are_in_boxes =
        !conflicts.is_empty() && conflicts.iter().all(|conflict| conflict.unit().kind() == UnitKind::Box);
    if !are_in_boxes || rules.definition().regions.is_some() {
        return None;
    }
    rules.shape().alternatives().find(|&other| has_no_repeat(Rules::shared_classic(other), grid))
}

impl BoxAdvice {
    const RECORDS_TRIED: usize = 8;

    pub fn consider(&mut self, piece: Piece<'_>, verdicts: &Verdicts, observer: &dyn Observer) {
        let shape = piece.records.shape;
        let is_advised = self.last_file.as_ref().is_some_and(|last| Arc::ptr_eq(last, piece.file));
        if is_advised || !piece.records.spellings.is_empty() || shape.alternatives().next().is_none() {
            return;
        }
        let clashing =
            CheckedRecord::each(piece, verdicts, false).filter(|record| record.status() == Status::Conflict);
        for record in clashing.take(Self::RECORDS_TRIED) {
            let verdict = record.verdict();
            if let Some(other) =
                other_boxes_that_fit(&piece.records.rules, &verdict, record.judged_grid(&verdict))
            {
                let (place, ours, theirs) = (piece.place(record.index), shape.box_name(), other.box_name());
                observer.note(message!("{place}: only the {ours} boxes clash"; "if they are {theirs}, add ", Setting::Box.to(&theirs)));
                self.last_file = Some(Arc::clone(piece.file));
                return;
            }
        }
    }
}
