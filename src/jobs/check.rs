//! The `check` job.

use std::sync::Arc;
use std::time::Instant;

use super::{NoteLog, Observer, Outcome, Summary, feed};
use crate::check::{Counts, Expect, Rulings, Status, is_consistent};
use crate::engine::{Engine, Judged};
use crate::error::{Error, Result};
use crate::formats::{FileInfo, Piece, Reader, Records};
use crate::grid::{Grid, UnitKind};
use crate::parallel::{Span, Strategy};

pub(crate) struct Check {
    reader: Reader,
    expect: Expect,
    /// The inputs hold one record in all.
    pub single: bool,
}

impl Check {
    pub fn prepare(reader: Reader, expect: Expect) -> Result<Self> {
        let mut reader = reader.for_searching(expect.search_limit().is_some());
        Ok(Self { single: reader.chunks.holds_one_record()?, reader, expect })
    }

    /// Checks the first grid once to wake the threads, then again with the clock running.
    pub fn trace(&mut self, engine: &Engine) -> Result<Vec<Span>> {
        let grid = self.reader.chunks.look_ahead()?.find_map(first_judged_grid).ok_or_else(|| {
            Error::invalid("--trace found only malformed records; run without it to see why")
        })?;
        let strategy = engine.started(engine.strategy.resolve(true), grid.shape())?;
        strategy.scan(grid.view())?;
        strategy.trace(grid.view())
    }

    /// Gives `sink` the records that fail, or `all` of them, in input order.
    pub fn run(
        self,
        engine: &Engine,
        all: bool,
        observer: &dyn Observer,
        mut sink: impl FnMut(Outcome<'_>) -> Result<()> + Send,
    ) -> Result<Summary> {
        let (started, strategy) = (Instant::now(), engine.strategy.resolve(self.single));
        let (mut counts, mut advice) = (Counts::default(), BoxAdvice::default());
        let log = NoteLog::new(observer);
        let judge = |records: &Records, judged: &mut Judged| {
            *judged = engine.judge(strategy, records.entries(), self.expect, 0)?;
            Ok(())
        };
        let reads = feed(self.reader, engine, &log, judge, |piece, judged| {
            counts.add(&Counts::of(&judged.rulings.statuses));
            advice.consider(piece, &judged.rulings, &log);
            Outcome::each(piece, &judged.rulings, all).try_for_each(&mut sink)
        })?;
        Ok(Summary { counts, strategy, elapsed: started.elapsed(), reads, notes: log.into_notes() })
    }
}

/// Of the first record that is not malformed, the grid that a verdict on the rules is about.
fn first_judged_grid(records: &Records) -> Option<Grid> {
    let index = (0..records.len()).find(|&index| records.fault(index).is_none())?;
    let puzzle = records.grids().get(index);
    let judged = records.claim(index).filter(|_| is_consistent(records.shape, puzzle)).unwrap_or(puzzle);
    Some(Grid::trusted(records.shape, judged))
}

/// Points out, once for each file, that boxes of another shape would fit.
#[derive(Default)]
pub(super) struct BoxAdvice {
    last_file: Option<Arc<FileInfo>>,
}

impl BoxAdvice {
    pub fn consider(&mut self, piece: Piece<'_>, rulings: &Rulings, observer: &dyn Observer) {
        let shape = piece.records.shape;
        let advised = self.last_file.as_ref().is_some_and(|last| Arc::ptr_eq(last, piece.file));
        if advised || shape.alternatives().next().is_none() {
            return;
        }
        for outcome in
            Outcome::each(piece, rulings, false).filter(|each| each.status() == Status::Conflict).take(8)
        {
            let verdict = outcome.verdict();
            let only_boxes =
                verdict.conflicts().iter().all(|conflict| conflict.unit().kind() == UnitKind::Box);
            let fits = |other: &_| only_boxes && is_consistent(*other, outcome.grid(verdict.part()));
            if let Some(other) = shape.alternatives().find(fits) {
                let (place, ours, theirs) = (piece.place(outcome.index), shape.box_name(), other.box_name());
                observer.note(&format!(
                    "{place}: only the {ours} boxes clash; if they are {theirs}, add --box {theirs}"
                ));
                self.last_file = Some(Arc::clone(piece.file));
                return;
            }
        }
    }
}

/// The strategy that jobs other than `check` report.
pub(super) const POOLED: Strategy = Strategy::Rayon;
