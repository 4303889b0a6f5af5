//! Runs a [`Generator`] on all threads, and keeps the grids that are new.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hasher};
use std::ops::ControlFlow;

use super::{Call, Engine, piece_size};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::generate::{Generated, Generator};
use crate::model::{Grid, Puzzles};
use crate::parallel::pipeline;
use crate::random::Rng;
use crate::words::grouped;

impl Engine {
    /// Makes `count` distinct puzzles on all threads, each with its only solution.
    pub fn generate(&self, generator: &Generator, count: u64) -> Result<Vec<(Grid, Grid)>> {
        let grid = |cells: &[u8]| Grid::of_puzzle(Puzzles::new(&generator.rules, cells));
        let mut pairs = Vec::new();
        self.call(&Cancel::default()).generate(generator, count, |made| {
            pairs.push((grid(&made.puzzle), grid(&made.solution)));
            Ok(())
        })?;
        Ok(pairs)
    }
}

impl Call<'_> {
    /// Gives `sink` `count` distinct grids, in an order that depends on the generator alone.
    pub fn generate(
        self,
        generator: &Generator,
        count: u64,
        mut sink: impl FnMut(&Generated) -> Result<()> + Send,
    ) -> Result<()> {
        generator.require_possible(count, self.engine.level, self.budget())?;
        let mut collector = Collector::new(generator, count);
        // With more than 640 in a piece, the puzzles that are being dug outgrow the cache.
        let piece = piece_size(generator.rules.shape(), generator.rules.is_classic(), true).min(640) as u64;
        let mut next_number = 0u64;
        // Each round asks for little more than is missing, as a large puzzle made in vain costs seconds.
        while collector.missing() > 0 {
            let wanted = collector.missing().max(next_number.min(piece));
            let end = next_number.saturating_add(wanted);
            let mut pieces =
                (next_number..end).step_by(piece as usize).map(|start| start..end.min(start + piece));
            next_number = end;
            let make = |numbers, (): &mut (), made: &mut Vec<Generated>| {
                *made = generator.make(numbers, self.engine.level, self.cancel)?;
                Ok(())
            };
            let deliver = |candidates: &mut Vec<Generated>| {
                collector.require_matches(candidates.is_empty(), piece)?;
                for made in candidates {
                    if collector.admit(made)? {
                        // The other threads may be deep in searches whose results nobody will see.
                        sink(made).inspect_err(|_| self.cancel.set())?;
                    }
                    if collector.missing() == 0 {
                        return Ok(ControlFlow::Break(()));
                    }
                }
                Ok(ControlFlow::Continue(()))
            };
            pipeline::run(
                &self.engine.threads,
                || self.cancel.check().map(|()| pieces.next()),
                make,
                deliver,
            )?;
        }
        Ok(())
    }
}

/// Takes candidates in order, keeps those that are new, and breaks the faulty share of them.
struct Collector<'a> {
    generator: &'a Generator,
    count: u64,
    /// The hashes of the grids so far. A collision only skips a new grid, and skips the same one in every run.
    seen: HashSet<u64>,
    repeats_in_a_row: u64,
    misses_in_a_row: u64,
    faults_left: u64,
    rng: Rng,
}

impl<'a> Collector<'a> {
    fn new(generator: &'a Generator, count: u64) -> Self {
        let faults_left = (generator.faulty * count as f64).round() as u64;
        Self {
            generator,
            count,
            seen: HashSet::new(),
            repeats_in_a_row: 0,
            misses_in_a_row: 0,
            faults_left,
            rng: Rng::numbered(generator.seed, u64::MAX),
        }
    }

    fn missing(&self) -> u64 {
        self.count - self.seen.len() as u64
    }

    /// Returns whether it is new.
    fn admit(&mut self, made: &mut Generated) -> Result<bool> {
        let missing = self.missing();
        let mut hasher = DefaultHasher::new();
        hasher.write(&made.puzzle);
        if !self.seen.insert(hasher.finish()) {
            self.repeats_in_a_row += 1;
            self.require_new_grids()?;
            return Ok(false);
        }
        self.repeats_in_a_row = 0;
        if self.rng.below_u64(missing) < self.faults_left {
            self.faults_left -= 1;
            self.change_one_cell(&mut made.puzzle);
        }
        Ok(true)
    }

    /// Gives up on a request that hardly any puzzle meets. A piece has at most `piece` candidates.
    fn require_matches(&mut self, is_piece_empty: bool, piece: u64) -> Result<()> {
        self.misses_in_a_row = if is_piece_empty { self.misses_in_a_row + piece } else { 0 };
        if self.misses_in_a_row > self.generator.patience() {
            let tried = grouped(self.generator.patience());
            return Err(Error::invalid(format_args!(
                "none of {tried} random puzzles in a row was of this kind; ask for a wider range"
            )));
        }
        Ok(())
    }

    fn require_new_grids(&self) -> Result<()> {
        let (found, rules) = (self.seen.len() as u64, &self.generator.rules);
        // A grid with other rules takes far longer to make.
        let patience = if rules.is_classic() { 100_000 } else { 1000 };
        if self.repeats_in_a_row > patience + 10 * found {
            let (found, shape) = (grouped(found), rules.shape());
            return Err(Error::invalid(format_args!(
                "only {found} distinct {shape} grids of this kind turn up; ask for fewer"
            )));
        }
        Ok(())
    }

    /// Complete grids differ in four cells at least, so one change each keeps them distinct.
    fn change_one_cell(&mut self, grid: &mut [u8]) {
        let side = self.generator.rules.shape().side() as u8;
        let first_free = usize::from(self.generator.first_cell.is_some());
        let position = first_free + self.rng.below((grid.len() - first_free) as u32) as usize;
        let shift = self.rng.below(u32::from(side) - 1) as u8;
        grid[position] = (grid[position] + shift) % side + 1;
    }
}
