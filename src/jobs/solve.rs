//! The `solve` job.

use std::time::Instant;

use super::check::{BoxAdvice, POOLED};
use super::{Feed, Observer, Outcome, Summary};
use crate::check::Counts;
use crate::engine::{Answers, Ask, Engine};
use crate::error::Result;
use crate::formats::Sources;

/// One puzzle and what came of it.
#[derive(Clone, Copy)]
pub(crate) struct Answer<'a> {
    pub outcome: Outcome<'a>,
    pub solution: Option<&'a [u8]>,
    pub count: Option<u64>,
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
                    })
                })
            },
        )?;
        Ok(Summary { counts, strategy: POOLED, elapsed: started.elapsed(), reads })
    }
}
