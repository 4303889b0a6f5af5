use std::ops::Range;

use crate::error::{Error, Result};
use crate::model::{Grid, Grids, Puzzles};

/// Records to check, borrowed from wherever they were read.
#[derive(Clone, Copy)]
pub(crate) struct CheckInput<'a> {
    pub puzzles: Puzzles<'a>,
    pub solutions: Option<Grids<'a>>,
    /// Records that claim no solution although others do, in order.
    pub unclaimed: &'a [usize],
    /// Records that are not grids, in order. Their cells are blank.
    pub malformed: &'a [usize],
}

impl<'a> CheckInput<'a> {
    pub fn alone(puzzles: Puzzles<'a>) -> Self {
        Self { puzzles, solutions: None, unclaimed: &[], malformed: &[] }
    }

    pub(super) fn one(puzzle: &'a Grid, solution: Option<&'a Grid>) -> Result<Self> {
        match solution {
            Some(solution) => Self::pairs_with_rules(puzzle.view(), solution.view()),
            None => Ok(Self::alone(puzzle.view())),
        }
    }

    pub fn pairs(puzzles: Puzzles<'a>, solutions: Grids<'a>) -> Result<Self> {
        solutions.shape.require(puzzles.shape())?;
        if puzzles.len() != solutions.len() {
            return Err(Error::invalid(format_args!(
                "{} puzzles, but {} solutions",
                puzzles.len(),
                solutions.len()
            )));
        }
        Ok(Self { solutions: Some(solutions), ..Self::alone(puzzles) })
    }

    /// Like [`pairs`](Self::pairs), for solutions that came with rules. Those must not be passed over.
    pub(super) fn pairs_with_rules(puzzles: Puzzles<'a>, solutions: Puzzles<'a>) -> Result<Self> {
        if solutions.rules.are_stated() && solutions.rules != puzzles.rules {
            return Err(Error::invalid("the solution has other rules than its puzzle"));
        }
        Self::pairs(puzzles, solutions.grids)
    }

    /// A part of an input that has no unclaimed or malformed record.
    pub(super) fn slice(self, range: Range<usize>) -> Self {
        let solutions = self.solutions.map(|solutions| solutions.slice(range.clone()));
        Self { solutions, ..Self::alone(self.puzzles.slice(range)) }
    }

    pub fn solution(self, index: usize) -> Option<&'a [u8]> {
        let solutions = self.solutions?;
        self.unclaimed.binary_search(&index).is_err().then(|| solutions.get(index))
    }
}
