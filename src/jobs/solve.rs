//! The `solve` job.

use std::borrow::Cow;
use std::time::Instant;

use super::check::{BoxAdvice, POOLED};
use super::convert::Copier;
use super::{NoteLog, Observer, Outcome, Summary, feed};
use crate::check::Counts;
use crate::engine::{Answers, Ask, Engine};
use crate::error::Result;
use crate::formats::write::{AddedColumn, Encoded, Outgoing};
use crate::formats::{Datum, Piece, Reader, Records, Value};
use crate::grid::Grids;
use crate::solve::logic::{self, Step};

/// One puzzle and what came of it.
#[derive(Clone, Copy)]
pub(crate) struct Answer<'a> {
    pub outcome: Outcome<'a>,
    pub solution: Option<&'a [u8]>,
    pub count: Option<u64>,
}

impl Answer<'_> {
    /// What a person would do; nothing for a puzzle that failed.
    pub fn steps(self) -> Vec<Step> {
        let puzzle = Grids::new(self.outcome.shape(), self.outcome.puzzle());
        self.solution.into_iter().flat_map(|solution| logic::steps(puzzle, solution)).collect()
    }
}

pub(crate) struct Solve {
    reader: Reader,
    ask: Ask,
    /// The inputs hold one record in all.
    pub single: bool,
}

#[derive(Default)]
struct Solved {
    answers: Answers,
    encoded: Encoded,
}

impl Solve {
    /// The reader must ignore claimed solutions.
    pub fn prepare(reader: Reader, ask: Ask) -> Result<Self> {
        let mut reader = reader.for_searching(true);
        Ok(Self { single: reader.chunks.holds_one_record()?, reader, ask })
    }

    /// Gives `sink` every record, in input order.
    pub fn run(
        self,
        engine: &Engine,
        observer: &dyn Observer,
        mut sink: impl FnMut(Answer<'_>) -> Result<()> + Send,
    ) -> Result<Summary> {
        self.run_pieces(
            engine,
            observer,
            |_, _| Ok(()),
            |piece, Solved { answers, .. }| {
                Outcome::each(piece, &answers.rulings, true).try_for_each(|outcome| {
                    sink(Answer {
                        outcome,
                        solution: answers.solution(outcome.index),
                        count: answers.count(outcome.index),
                    })
                })
            },
        )
    }

    /// A format with columns gets each whole record and its status. The others get the solution, the count or
    /// the status.
    pub fn write(self, engine: &Engine, observer: &dyn Observer, mut copier: Copier<'_>) -> Result<Summary> {
        let (encoder, is_counting, has_columns) =
            (copier.encoder, self.ask.count.is_some(), copier.format().has_columns());
        let encode = |records: &Records, solved: &mut Solved| {
            encoder.encode(&outgoing(records, &solved.answers, is_counting, has_columns), &mut solved.encoded)
        };
        let summary = self.run_pieces(engine, observer, encode, |piece, solved| {
            for &index in &piece.records.malformed {
                let fault = piece.records.fault(index).unwrap_or_default();
                observer.note(&format!("{}: malformed: {fault}", piece.place(index)));
            }
            copier.write_results(&solved.encoded, observer)
        })?;
        copier.finish()?;
        Ok(summary)
    }

    fn run_pieces(
        self,
        engine: &Engine,
        observer: &dyn Observer,
        after_solving: impl Fn(&Records, &mut Solved) -> Result<()> + Sync,
        mut deliver: impl FnMut(Piece<'_>, &Solved) -> Result<()> + Send,
    ) -> Result<Summary> {
        let (started, log) = (Instant::now(), NoteLog::new(observer));
        let (mut counts, mut advice) = (Counts::default(), BoxAdvice::default());
        let solve = |records: &Records, solved: &mut Solved| {
            solved.answers = engine.answer(records.entries(), self.ask)?;
            after_solving(records, solved)
        };
        let reads = feed(self.reader, engine, &log, solve, |piece, solved| {
            counts.add(&Counts::of(&solved.answers.rulings.statuses));
            advice.consider(piece, &solved.answers.rulings, &log);
            deliver(piece, solved)
        })?;
        Ok(Summary { counts, strategy: POOLED, elapsed: started.elapsed(), reads, notes: log.into_notes() })
    }
}

fn outgoing<'a>(
    records: &'a Records,
    answers: &'a Answers,
    is_counting: bool,
    has_columns: bool,
) -> Outgoing<'a> {
    let statuses = &answers.rulings.statuses;
    let word = |index: usize| {
        answers.count(index).map_or(Cow::Borrowed(statuses[index].name()), |count| count.to_string().into())
    };
    let mut added = Vec::new();
    if has_columns {
        added.push(AddedColumn {
            name: "status",
            values: statuses.iter().map(|status| Value::text(status.name())).collect(),
        });
    }
    if has_columns && is_counting {
        let count = |index| {
            answers.count(index).map_or(Value::Null, |count| Value::owning(Datum::Integer(count.into())))
        };
        added.push(AddedColumn { name: "count", values: (0..records.len()).map(count).collect() });
    }
    Outgoing {
        records,
        indices: (0..records.len()).collect(),
        found: Some(
            (0..records.len()).map(|index| answers.solution(index).ok_or_else(|| word(index))).collect(),
        ),
        has_solution_column: !is_counting,
        added,
    }
}
