//! The `solve` job.

use std::time::Instant;

use super::check::{BoxAdvice, POOLED};
use super::convert::Copier;
use super::{Feed, Observer, Outcome, Summary};
use crate::check::Counts;
use crate::engine::{Answers, Ask, Engine};
use crate::error::Result;
use crate::formats::write::Entry;
use crate::formats::{Field, Format, Row, Sources};
use crate::grid::Grids;
use crate::solve::logic::{self, Step};

/// One puzzle and what came of it.
#[derive(Clone, Copy)]
pub(crate) struct Answer<'a> {
    pub outcome: Outcome<'a>,
    pub solution: Option<&'a [u8]>,
    pub count: Option<u64>,
    counting: bool,
}

impl Answer<'_> {
    /// What a person would do; nothing for a puzzle that failed.
    pub fn steps(self) -> Vec<Step> {
        let puzzle = Grids::new(self.outcome.shape(), self.outcome.puzzle());
        self.solution.into_iter().flat_map(|solution| logic::steps(puzzle, solution)).collect()
    }

    /// A format with columns gets the whole record and its status. The others get the solution, the
    /// count or the status.
    pub fn write(self, copier: &mut Copier<'_>, format: Format, observer: &dyn Observer) -> Result<()> {
        let Outcome { piece, index, .. } = self.outcome;
        let (shape, status, damage) =
            (self.outcome.shape(), self.outcome.status(), piece.records.damage(index));
        if let Some(damage) = damage {
            observer.note(&format!("{}: {status}: {}", piece.place(index), damage.message));
        }
        let count = self.count.map(|count| count.to_string());
        if !format.has_columns() {
            let puzzle = self.solution.ok_or(count.as_deref().unwrap_or(status.name()));
            return copier.write(Entry { shape, puzzle, solution: None, others: &[] }, observer);
        }
        let is_ours = |name: &str| name == "status" || name == "count" && self.counting;
        let mut others: Row =
            piece.records.row(index).iter().filter(|(name, _)| !is_ours(name)).cloned().collect();
        others.push(("status".into(), Field::Text(status.to_string())));
        others.extend(self.counting.then(|| ("count".into(), count.map_or(Field::Null, Field::Json))));
        let puzzle = damage.map_or(Ok(self.outcome.puzzle()), |damage| Err(damage.text.as_str()));
        copier.write(Entry { shape, puzzle, solution: self.solution, others: &others }, observer)
    }
}

pub(crate) struct Solve {
    feed: Feed,
    ask: Ask,
    /// The inputs hold one record in all.
    pub single: bool,
}

impl Solve {
    /// The sources must ignore claimed solutions.
    pub fn prepare(sources: Sources, ask: Ask) -> Result<Self> {
        let mut feed = Feed::new(sources, true);
        Ok(Self { single: feed.holds_one_record()?, feed, ask })
    }

    /// Gives `sink` every record, in input order.
    pub fn run(
        self,
        engine: &Engine,
        observer: &dyn Observer,
        mut sink: impl FnMut(Answer<'_>) -> Result<()> + Send,
    ) -> Result<Summary> {
        let (started, mut counts, mut advice) = (Instant::now(), Counts::default(), BoxAdvice::default());
        let reads = self.feed.run(
            engine,
            observer,
            |records| engine.answer(records.entries(), self.ask),
            |piece, answers: &Answers| {
                counts.add(&Counts::of(&answers.rulings.statuses));
                advice.consider(piece, &answers.rulings, observer);
                Outcome::each(piece, &answers.rulings, true).try_for_each(|outcome| {
                    sink(Answer {
                        outcome,
                        solution: answers.solution(outcome.index),
                        count: answers.count(outcome.index),
                        counting: self.ask.count.is_some(),
                    })
                })
            },
        )?;
        Ok(Summary { counts, strategy: POOLED, elapsed: started.elapsed(), reads })
    }
}
