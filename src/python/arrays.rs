//! Work on many puzzles that gives a value for each.

use std::ops::Range;

use super::cells::MALFORMED_CELL;
use crate::check::{Demand, Expect, Status};
use crate::engine::{Call, CheckInput, RateOptions, SolveOptions, piece_size};
use crate::error::{Error, Result};
use crate::formats::{Decoded, Entry, Fault, Reader, Records};
use crate::jobs::audit::AuditedPiece;
use crate::jobs::{GO_ON, Unobserved, feed};
use crate::model::{Grid, Grids, Puzzles, Rule, Rules, Shape, clue_count};
use crate::parallel::{Strategy, Threads};

/// Cells borrowed from NumPy arrays. Some may be out of range.
#[derive(Clone, Copy)]
pub(super) struct Arrays<'a> {
    pub shape: Shape,
    pub puzzles: &'a [u8],
    pub solutions: Option<&'a [u8]>,
    /// The records that have pencil marks, rules or a solution of their own, by index.
    pub rich: &'a [(usize, Entry)],
}

pub(super) enum ManyPuzzles<'a> {
    /// With the rules to add to each.
    Arrays(Arrays<'a>, Vec<Rule>),
    /// Whatever a reader reads, such as one partition of a frame.
    Read(Box<Reader>),
}

/// What an audit needs of one puzzle: its key, its class's key and its clues.
pub(super) type PuzzleKeys = (Vec<u8>, Vec<u8>, usize);

impl Arrays<'_> {
    fn slice(self, range: Range<usize>) -> Self {
        let size = self.shape.cell_count();
        let bytes = range.start * size..range.end * size;
        Self {
            puzzles: &self.puzzles[bytes.clone()],
            solutions: self.solutions.map(|cells| &cells[bytes]),
            ..self
        }
    }

    fn is_in_range(self) -> bool {
        let is_in_range = |cells| Grids::checked(self.shape, cells).is_ok();
        is_in_range(self.puzzles) && self.solutions.is_none_or(is_in_range)
    }

    /// Each puzzle's rating, or NaN where there is none.
    pub fn rate(self, call: Call<'_>) -> Result<Vec<f64>> {
        map_arrays(call, self, &[], true, None, |input| {
            // This runs on the pool itself, where a thread that waits takes part in the work.
            let results = call.rate(input, RateOptions::on(&call.engine.threads))?;
            let rating = |index| results.ratings(index).map_or(f64::NAN, |ratings| ratings.rating().into());
            Ok((0..input.puzzles.len()).map(rating).collect())
        })
    }

    /// Copies some of the records one by one.
    pub fn decode(self, range: Range<usize>, added: &[Rule]) -> Result<Decoded> {
        let mut decoded = Decoded::default();
        for index in range {
            let one = self.slice(index..index + 1);
            let has_solution_in_range =
                one.solutions.is_none_or(|cells| Grids::checked(self.shape, cells).is_ok());
            match self.rich.binary_search_by_key(&index, |(at, _)| *at) {
                Ok(at) if has_solution_in_range => {
                    let entry = &self.rich[at].1;
                    decoded.push_entry(0, entry, one.solutions.or(entry.solution.as_ref().map(Grid::cells)));
                }
                _ if one.is_in_range() => decoded.run_of(self.shape).push(0, one.puzzles, one.solutions),
                _ => decoded.run_of(self.shape).push_malformed(0, Fault::NotAGrid(String::new())),
            }
        }
        for run in decoded.runs_mut() {
            run.rules = run.rules.with_all(added)?;
        }
        Ok(decoded)
    }
}

impl ManyPuzzles<'_> {
    /// Runs `work` on consecutive pieces, on all threads, and joins its results.
    pub fn map<T: Clone + Send>(
        self,
        call: Call<'_>,
        searching: bool,
        demand: Option<Demand>,
        work: impl Fn(CheckInput<'_>) -> Result<Vec<T>> + Sync,
    ) -> Result<Vec<T>> {
        let reader = match self {
            Self::Arrays(arrays, added) => return map_arrays(call, arrays, &added, searching, demand, work),
            Self::Read(reader) => reader.for_searching(searching).judged_by(demand),
        };
        let mut all = Vec::new();
        let work = |records: &Records, results: &mut Vec<T>| {
            *results = work(records.check_input())?;
            Ok(())
        };
        feed(reader, call, &Unobserved, work, |_, results| {
            all.extend_from_slice(results);
            GO_ON
        })?;
        Ok(all)
    }

    /// The statuses, as indices into their names.
    pub fn check(self, call: Call<'_>, expect: Expect) -> Result<Vec<u8>> {
        self.map(call, expect.search_limit().is_some(), Some(Demand::Check(expect)), |input| {
            Ok(codes(&call.check(Strategy::Rayon, input, expect, 0)?.verdicts.statuses))
        })
    }

    /// The statuses, and the solutions with zeros where there is none.
    pub fn solve(self, call: Call<'_>, unique: bool) -> Result<(Vec<u8>, Vec<u8>)> {
        let pieces = self.map(call, true, Some(Demand::Solve { unique }), |input| {
            let results = call.solve(input, SolveOptions::one_solution(unique))?;
            let size = input.puzzles.shape().cell_count();
            let mut solutions = Vec::with_capacity(input.puzzles.len() * size);
            for index in 0..input.puzzles.len() {
                solutions.extend_from_slice(results.solution(index).unwrap_or_default());
                solutions.resize((index + 1) * size, 0);
            }
            Ok(vec![(codes(&results.verdicts.statuses), solutions)])
        })?;
        let (statuses, solutions): (Vec<_>, Vec<_>) = pieces.into_iter().unzip();
        Ok((statuses.concat(), solutions.concat()))
    }

    /// Each status, and the keys of each puzzle that is a grid without a conflict.
    pub fn examine(self, call: Call<'_>, expect: Expect) -> Result<Vec<(u8, Option<PuzzleKeys>)>> {
        self.map(call, true, Some(Demand::Check(expect)), |input| {
            let AuditedPiece { results, comparable, keys, .. } =
                AuditedPiece::of(call, input, expect, false)?;
            let keys_of = |index| {
                (
                    keys.own(index).to_vec(),
                    keys.widest(index).to_vec(),
                    clue_count(input.puzzles.grids.get(index)),
                )
            };
            let statuses = codes(&results.verdicts.statuses).into_iter().enumerate();
            Ok(statuses.map(|(index, status)| (status, comparable[index].then(|| keys_of(index)))).collect())
        })
    }
}

/// A piece is copied only if some cell of it is out of range.
fn map_arrays<T: Clone + Send>(
    call: Call<'_>,
    arrays: Arrays<'_>,
    added: &[Rule],
    searching: bool,
    demand: Option<Demand>,
    work: impl Fn(CheckInput<'_>) -> Result<Vec<T>> + Sync,
) -> Result<Vec<T>> {
    const _: () = assert!(MALFORMED_CELL as usize > Shape::MAX_SIDE);
    let (shape, size) = (arrays.shape, arrays.shape.cell_count());
    if !arrays.puzzles.len().is_multiple_of(size)
        || arrays.solutions.is_some_and(|cells| cells.len() != arrays.puzzles.len())
    {
        return Err(Error::invalid("there must be one solution for each puzzle, of the same size"));
    }
    let rules = Rules::classic(shape).with_all(added)?;
    // Checking classic 9×9 grids takes any byte, and its work hides the wait for memory. So it goes first, in
    // pieces that stay in the first-level cache, and its result is dropped if a cell is then found out of range.
    let works_first = shape == Shape::CLASSIC && rules.is_classic() && !searching;
    let piece = if works_first { 256 } else { piece_size(shape, rules.is_classic(), searching) };
    let one_thread = Threads::one();
    let threads =
        if searching || arrays.puzzles.len() > 1 << 20 { &call.engine.threads } else { &one_thread };

    let pieces = threads.map_ranges(arrays.puzzles.len() / size, piece, |range| {
        call.cancel.check()?;
        let part = arrays.slice(range.clone());
        let solutions = part.solutions.map(|cells| Grids::new(shape, cells));
        let input = CheckInput { solutions, ..CheckInput::alone(Puzzles::new(&rules, part.puzzles)) };
        let early = works_first.then(|| work(input));
        if part.is_in_range() {
            return early.unwrap_or_else(|| work(input));
        }
        let mut results = Vec::new();
        for run in arrays.decode(range, added)?.runs_mut() {
            demand.map_or(Ok(()), |demand| run.settle(call, demand))?;
            results.extend(work(run.check_input())?);
        }
        Ok(results)
    })?;
    Ok(pieces.concat())
}

fn codes(statuses: &[Status]) -> Vec<u8> {
    statuses.iter().map(|&status| status as u8).collect()
}
