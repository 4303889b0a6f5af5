//! Gives each record of a piece the first status that applies.

use std::ops::Range;

use super::Engine;
use crate::check::{self, Expect, Marks, Repeat, Rulings, Status};
use crate::error::{Error, Result};
use crate::grid::Grids;
use crate::parallel::Strategy;
use crate::solve::{self, Goal, Searches};

/// What a piece of input holds, borrowed from wherever it was read.
#[derive(Clone, Copy)]
pub(crate) struct Entries<'a> {
    pub puzzles: Grids<'a>,
    pub solutions: Option<Grids<'a>>,
    /// Records that claim no solution although others do, in order.
    pub unclaimed: &'a [usize],
    /// Records that are not grids, in order. Their cells are blank.
    pub malformed: &'a [usize],
}

impl<'a> Entries<'a> {
    pub fn grids(puzzles: Grids<'a>) -> Self {
        Self { puzzles, solutions: None, unclaimed: &[], malformed: &[] }
    }

    pub fn pairs(puzzles: Grids<'a>, solutions: Grids<'a>) -> Result<Self> {
        solutions.require_shape(puzzles.shape)?;
        if puzzles.len() != solutions.len() {
            return Err(Error::invalid(format_args!(
                "{} puzzles, but {} solutions",
                puzzles.len(),
                solutions.len()
            )));
        }
        Ok(Self { solutions: Some(solutions), ..Self::grids(puzzles) })
    }

    /// A part of entries that have no unclaimed or malformed record.
    pub(super) fn slice(self, range: Range<usize>) -> Self {
        let solutions = self.solutions.map(|solutions| solutions.slice(range.clone()));
        Self { solutions, ..Self::grids(self.puzzles.slice(range)) }
    }

    pub fn solution(self, index: usize) -> Option<&'a [u8]> {
        self.solutions.filter(|_| self.unclaimed.binary_search(&index).is_err()).map(|all| all.get(index))
    }
}

/// The result of checking a piece.
#[derive(Debug, Default)]
pub(crate) struct Judged {
    pub rulings: Rulings,
    pub searches: Option<Searches>,
}

/// What `solve` is to find out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ask {
    pub unique: bool,
    /// Count solutions up to this limit instead of giving one.
    pub count: Option<u64>,
}

impl Ask {
    pub fn solution(unique: bool) -> Self {
        Self { unique, count: None }
    }
}

/// The result of solving a piece.
#[derive(Debug, Default)]
pub(crate) struct Answers {
    pub rulings: Rulings,
    searches: Option<Searches>,
    count_limit: Option<u64>,
}

impl Answers {
    pub fn solution(&self, index: usize) -> Option<&[u8]> {
        self.searches.as_ref().filter(|_| self.rulings.statuses[index] == Status::Valid)?.solution(index, 0)
    }

    /// Only if a count was asked for, and the puzzle was searched to the end.
    pub fn count(&self, index: usize) -> Option<u64> {
        let limit = self.count_limit?;
        let searched =
            matches!(self.rulings.statuses[index], Status::Valid | Status::Unsolvable | Status::Ambiguous);
        Some(self.searches.as_ref().filter(|_| searched)?.count(index)?.min(limit))
    }
}

impl Engine {
    /// Checks a piece on the calling thread, or on the threads that `strategy` brings. A search stores
    /// `keep` solutions of each puzzle.
    pub(crate) fn judge(
        &self,
        strategy: Strategy,
        entries: Entries<'_>,
        expect: Expect,
        keep: usize,
    ) -> Result<Judged> {
        let mut rulings = self.apply_rules(strategy, entries, expect)?;
        let Some(limit) = expect.search_limit() else {
            return Ok(Judged { rulings, searches: None });
        };
        // A claimed solution that has passed is proof enough of one.
        let proven = |index| expect == Expect::Solvable && entries.solution(index).is_some();
        let goal = Goal { limit, keep };
        let searches =
            self.search(entries.puzzles, &mut rulings.statuses, proven, goal, expect == Expect::Unique)?;
        Ok(Judged { rulings, searches: Some(searches) })
    }

    /// Solves a piece on the calling thread. Claimed solutions are ignored.
    pub(crate) fn answer(&self, entries: Entries<'_>, ask: Ask) -> Result<Answers> {
        let entries = Entries { solutions: None, ..entries };
        let mut rulings = self.apply_rules(Strategy::Sequential, entries, Expect::Consistent)?;
        let limit = ask.count.unwrap_or(1).max(if ask.unique { 2 } else { 1 });
        let goal = Goal { limit, keep: usize::from(ask.count.is_none()) };
        let searches = self.search(entries.puzzles, &mut rulings.statuses, |_| false, goal, ask.unique)?;
        Ok(Answers { rulings, searches: Some(searches), count_limit: ask.count })
    }

    fn apply_rules(&self, strategy: Strategy, entries: Entries<'_>, expect: Expect) -> Result<Rulings> {
        let mut rulings = match entries.solutions {
            None => Rulings::of_grids(self.scan(strategy, entries.puzzles)?, expect),
            Some(solutions) => self.rule_on_pairs(strategy, entries, solutions, expect)?,
        };
        entries.malformed.iter().for_each(|&index| rulings.statuses[index] = Status::Malformed);
        Ok(rulings)
    }

    fn rule_on_pairs(
        &self,
        strategy: Strategy,
        entries: Entries<'_>,
        solutions: Grids<'_>,
        expect: Expect,
    ) -> Result<Rulings> {
        let (puzzles, shape) = (entries.puzzles, entries.puzzles.shape);
        let of_solutions = self.scan(strategy, solutions)?;
        let kept = check::keeps_clues(self.level, puzzles, solutions);
        // A puzzle whose clues all stand in a correct solution has no repeat, so only the rest are checked.
        let suspects: Vec<usize> = (0..kept.len())
            .filter(|&index| !kept[index] || of_solutions.marks[index] != Marks::NONE)
            .collect();
        let suspect_cells = suspects.iter().map(|&index| puzzles.get(index)).collect::<Vec<_>>().concat();
        let alone = Rulings::of_grids(self.scan(strategy, Grids::new(shape, &suspect_cells))?, expect);

        let mut statuses = vec![Status::Valid; kept.len()];
        for (&index, &status_alone) in suspects.iter().zip(&alone.statuses) {
            statuses[index] = match entries.solution(index) {
                None => status_alone,
                Some(_) if status_alone == Status::Conflict => Status::Conflict,
                Some(_) if of_solutions.marks[index].has(Marks::REPEAT) => Status::Conflict,
                Some(solution) => match check::mismatches(shape, puzzles.get(index), solution).next() {
                    Some(_) => Status::Mismatch,
                    None => Status::Incomplete,
                },
            };
        }
        let renumbered = |repeat: &Repeat| Repeat { grid: suspects[repeat.grid], ..*repeat };
        let puzzle_repeats = alone.puzzle_repeats.iter().map(renumbered).collect();
        Ok(Rulings { statuses, puzzle_repeats, solution_repeats: of_solutions.repeats })
    }

    /// Searches the puzzles that have passed so far and are not `proven`, and updates their statuses.
    fn search(
        &self,
        puzzles: Grids<'_>,
        statuses: &mut [Status],
        proven: impl Fn(usize) -> bool,
        goal: Goal,
        unique: bool,
    ) -> Result<Searches> {
        let open = |&index: &usize| statuses[index] == Status::Valid && !proven(index);
        let chosen: Vec<usize> = (0..statuses.len()).filter(open).collect();
        if !chosen.is_empty() {
            solve::require_solvable_side(puzzles.shape)?;
        }
        let searches = solve::search(self.level, puzzles, &chosen, goal, &self.budget);
        self.budget.cancel.check()?;
        for index in chosen {
            statuses[index] = match searches.count(index) {
                None => Status::Timeout,
                Some(0) => Status::Unsolvable,
                Some(2..) if unique => Status::Ambiguous,
                Some(_) => Status::Valid,
            };
        }
        Ok(searches)
    }
}
