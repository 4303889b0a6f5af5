//! The `generate` job.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hasher};
use std::ops::ControlFlow;

use fastrand::Rng;

use super::Observer;
use crate::engine::{Engine, piece_size};
use crate::error::{Error, Result};
use crate::generate::{Made, Recipe};
use crate::parallel::pipeline;
use crate::words::grouped;

pub(crate) struct Generate {
    pub recipe: Recipe,
    pub count: u64,
    /// The share of complete grids to break.
    pub faulty: f64,
}

/// Takes candidates in order, and keeps those that are new.
struct Collector {
    /// Hashes: a clash only passes over a candidate, and does so in every run.
    seen: HashSet<u64>,
    repeats_in_a_row: u64,
    faults_left: u64,
    rng: Rng,
}

impl Generate {
    pub fn run(
        &self,
        engine: &Engine,
        observer: &dyn Observer,
        mut sink: impl FnMut(&Made) -> Result<()> + Send,
    ) -> Result<()> {
        let recipe = &self.recipe;
        recipe.require_possible(self.count)?;
        if !(0.0..=1.0).contains(&self.faulty) || self.faulty > 0.0 && !recipe.solved {
            return Err(Error::invalid("the faulty share goes from 0 to 1, and is for complete grids"));
        }
        let faults_left = (self.faulty * self.count as f64).round() as u64;
        let mut collector =
            Collector { seen: HashSet::new(), repeats_in_a_row: 0, faults_left, rng: recipe.rng(u64::MAX) };
        let (mut next, piece) = (0u64, piece_size(recipe.shape, true) as u64);
        // Each round asks for just what is missing, as a large puzzle made in vain costs seconds.
        while collector.made() < self.count {
            let missing = self.count - collector.made();
            let end = next.saturating_add(if next == 0 { missing } else { missing.max(next.min(piece)) });
            let mut pieces = (next..end).step_by(piece as usize).map(|start| start..end.min(start + piece));
            next = end;
            pipeline::run(
                &engine.threads,
                || engine.budget.cancel.check().map(|()| pieces.next()),
                |numbers, (): &mut (), made| {
                    recipe.make(numbers, engine.level, &engine.budget.cancel).map(|new| *made = new)
                },
                |candidates: &mut Vec<Made>| {
                    for made in candidates {
                        if collector.made() < self.count && collector.admit(self, made)? {
                            sink(made).inspect_err(|_| engine.budget.cancel.set())?;
                        }
                    }
                    observer.progress(collector.made(), collector.made());
                    Ok(if collector.made() < self.count {
                        ControlFlow::Continue(())
                    } else {
                        ControlFlow::Break(())
                    })
                },
            )?;
        }
        Ok(())
    }
}

impl Collector {
    fn made(&self) -> u64 {
        self.seen.len() as u64
    }

    fn admit(&mut self, job: &Generate, made: &mut Made) -> Result<bool> {
        let (mut hasher, left) = (DefaultHasher::new(), job.count - self.made());
        hasher.write(&made.puzzle);
        if !self.seen.insert(hasher.finish()) {
            self.repeats_in_a_row += 1;
            if self.repeats_in_a_row > 100_000 + 10 * self.made() {
                let (found, shape) = (grouped(self.made()), job.recipe.shape);
                return Err(Error::invalid(format_args!(
                    "only {found} distinct {shape} grids of this kind turn up; ask for fewer"
                )));
            }
            return Ok(false);
        }
        self.repeats_in_a_row = 0;
        // Complete grids differ in four cells at least, so one change each keeps them distinct.
        if self.rng.u64(..left) < self.faults_left {
            self.faults_left -= 1;
            let (side, cells) = (job.recipe.shape.side() as u8, made.puzzle.len() as u32);
            let cell =
                &mut made.puzzle[self.rng.u32(u32::from(job.recipe.first_cell.is_some())..cells) as usize];
            *cell = (*cell + self.rng.u8(..side - 1)) % side + 1;
        }
        Ok(true)
    }
}
