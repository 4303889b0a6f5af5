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
        /// No digit repeats in a row, column or box, and no other rule is broken.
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
    pub enum Status {
        /// It passed.
        Valid = "valid",
        /// It is not a grid: wrong length, unknown symbol, number out of range.
        Malformed = "malformed",
        /// A digit repeats, or another rule is broken, in the puzzle or, failing that, in the solution.
        Conflict = "conflict",
        /// The solution has another digit in place of a clue, or one that is not among the pencil marks.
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
    pub enum Part {
        /// The puzzle, or the record's only grid.
        Puzzle = "puzzle",
        /// The claimed solution.
        Solution = "solution",
    }
}
