use std::ops::Index;

use crate::words::named_enum;

named_enum! {
    /// What a grid must be to pass. A claimed solution must always be complete, break no rule and
    /// keep every clue.
    ///
    /// ```
    /// use ninefold::{Expect, Status};
    /// let empty = ".".repeat(81).parse()?;
    /// assert_eq!(ninefold::check(&empty, Expect::Solvable)?.status(), Status::Valid);
    /// assert_eq!(ninefold::check(&empty, Expect::Unique)?.status(), Status::Ambiguous);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    #[derive(Default)]
    pub enum Expect {
        /// No digit repeats in a row, column or box.
        #[default]
        Consistent = "consistent",
        /// Consistent, and with no blank.
        Solved = "solved",
        /// At least one solution.
        Solvable = "solvable",
        /// Exactly one solution.
        Unique = "unique",
    }
}

impl Expect {
    /// How many solutions a search must look for, if one is needed.
    pub(crate) fn search_limit(self) -> Option<u64> {
        match self {
            Self::Consistent | Self::Solved => None,
            Self::Solvable => Some(1),
            Self::Unique => Some(2),
        }
    }
}

named_enum! {
    /// The outcome for one record. Of the failures, it gets the first that applies.
    ///
    /// ```
    /// assert_eq!("timeout".parse::<ninefold::Status>()?, ninefold::Status::Timeout);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub enum Status {
        /// It passed.
        Valid = "valid",
        /// It is not a grid: wrong length, unknown symbol, number out of range.
        Malformed = "malformed",
        /// A digit repeats in a unit of the puzzle or, failing that, of the solution.
        Conflict = "conflict",
        /// The solution has another digit in place of a clue.
        Mismatch = "mismatch",
        /// There is a blank where none may be.
        Incomplete = "incomplete",
        /// No solution exists.
        Unsolvable = "unsolvable",
        /// More than one solution exists.
        Ambiguous = "ambiguous",
        /// The search ran out of budget, so nothing is known.
        Timeout = "timeout",
    }
}

named_enum! {
    /// Which grid of a record a finding is about.
    ///
    /// ```
    /// assert_eq!(ninefold::Part::Solution.to_string(), "solution");
    /// ```
    pub enum Part {
        /// The puzzle, or the record's only grid.
        Puzzle = "puzzle",
        /// The claimed solution.
        Solution = "solution",
    }
}

/// How many records got each status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts([u64; Status::ALL.len()]);

impl Counts {
    pub fn of(statuses: &[Status]) -> Self {
        let mut counts = Self::default();
        // The usual batch is all valid, and this test compiles to vector code.
        if statuses.iter().fold(true, |all, &status| all & (status == Status::Valid)) {
            counts.0[Status::Valid as usize] = statuses.len() as u64;
        } else {
            statuses.iter().for_each(|&status| counts.count(status));
        }
        counts
    }

    pub fn count(&mut self, status: Status) {
        self.0[status as usize] += 1;
    }

    pub fn count_many(&mut self, status: Status, count: u64) {
        self.0[status as usize] += count;
    }

    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(count, more)| *count += more);
    }

    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }

    pub fn failed(&self) -> u64 {
        self.total() - self[Status::Valid]
    }

    pub fn iter(&self) -> impl Iterator<Item = (Status, u64)> {
        Status::ALL.iter().copied().zip(self.0)
    }
}

impl Index<Status> for Counts {
    type Output = u64;

    fn index(&self, status: Status) -> &u64 {
        &self.0[status as usize]
    }
}
