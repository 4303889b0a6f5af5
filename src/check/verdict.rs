//! From unit reports to verdicts.

use super::{Conflict, Expect, Findings, Marks, Part, Repeat, Status};
use crate::grid::{Cell, Grids, Shape};

/// A record's status, and where its faults are.
///
/// ```
/// use ninefold::{Expect, Status};
/// let verdict = ninefold::check(&"1234 3412 2143 432.".parse()?, Expect::Solved)?;
/// assert_eq!(verdict.status(), Status::Incomplete);
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    status: Status,
    part: Part,
    conflicts: Vec<Conflict>,
    mismatches: Vec<Cell>,
}

impl Verdict {
    /// The outcome in one word.
    ///
    /// ```
    /// let verdict = ninefold::check(&"11.. .... .... ....".parse()?, Default::default())?;
    /// assert_eq!(verdict.status(), ninefold::Status::Conflict);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn status(&self) -> Status {
        self.status
    }

    /// Whether the record passed.
    ///
    /// ```
    /// assert!(ninefold::check(&"1234 3412 2143 4321".parse()?, Default::default())?.is_valid());
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn is_valid(&self) -> bool {
        self.status == Status::Valid
    }

    /// The grid that the conflicts, the changed clues or the blanks are in.
    ///
    /// ```
    /// let verdict = ninefold::check(&"11.. .... .... ....".parse()?, Default::default())?;
    /// assert_eq!(verdict.part(), ninefold::Part::Puzzle);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn part(&self) -> Part {
        self.part
    }

    /// Every repeat: rows, then columns, then boxes, by index, then by digit.
    ///
    /// ```
    /// let verdict = ninefold::check(&"11.. .... .... ....".parse()?, Default::default())?;
    /// assert_eq!(verdict.conflicts().len(), 2);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn conflicts(&self) -> &[Conflict] {
        &self.conflicts
    }

    /// For a [`Status::Mismatch`], the cells where the solution has another digit than the clue.
    ///
    /// ```
    /// let (puzzle, solution) = ("2... .... .... ....".parse()?, "1234 3412 2143 4321".parse()?);
    /// let verdict = ninefold::Engine::default().check_solution(&puzzle, &solution, Default::default())?;
    /// assert_eq!(verdict.mismatches()[0].to_string(), "r1c1");
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn mismatches(&self) -> &[Cell] {
        &self.mismatches
    }
}

/// The cells where a solution has another digit in place of a clue.
pub(crate) fn mismatches(shape: Shape, puzzle: &[u8], solution: &[u8]) -> impl Iterator<Item = Cell> {
    let differs = |at: &usize| puzzle[*at] != 0 && solution[*at] != 0 && puzzle[*at] != solution[*at];
    (0..puzzle.len()).filter(differs).map(move |position| shape.cell(position))
}

/// The statuses of a batch, and the units that were reported broken. A [`Verdict`] is spelled out
/// only for the records that someone looks at.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rulings {
    pub statuses: Vec<Status>,
    pub puzzle_repeats: Vec<Repeat>,
    pub solution_repeats: Vec<Repeat>,
}

impl Rulings {
    /// The rulings on lone grids, as far as no search is needed.
    pub fn of_grids(findings: Findings, expect: Expect) -> Self {
        let with_blank = if expect == Expect::Solved { Status::Incomplete } else { Status::Valid };
        let status = |marks: &Marks| match (marks.has(Marks::REPEAT), marks.has(Marks::BLANK)) {
            (true, _) => Status::Conflict,
            (false, true) => with_blank,
            (false, false) => Status::Valid,
        };
        let statuses = findings.marks.iter().map(status).collect();
        Self { statuses, puzzle_repeats: findings.repeats, solution_repeats: Vec::new() }
    }

    /// Spells out the ruling on one record.
    pub fn verdict(&self, puzzles: Grids<'_>, index: usize, solution: Option<&[u8]>) -> Verdict {
        let (shape, puzzle, status) = (puzzles.shape, puzzles.get(index), self.statuses[index]);
        let broken = |repeats: &[Repeat], grid: &[u8]| -> Vec<Conflict> {
            let from = &repeats[repeats.partition_point(|repeat| repeat.grid < index)..];
            let units = from.iter().take_while(|repeat| repeat.grid == index);
            units.flat_map(|repeat| Conflict::in_unit(shape, grid, shape.unit(repeat.unit.into()))).collect()
        };
        let conflicts = broken(&self.puzzle_repeats, puzzle);
        let mut verdict = Verdict { status, part: Part::Puzzle, conflicts, mismatches: Vec::new() };
        let searched = matches!(status, Status::Unsolvable | Status::Ambiguous | Status::Timeout);
        if let Some(solution) = solution.filter(|_| verdict.conflicts.is_empty() && !searched) {
            verdict.part = Part::Solution;
            verdict.conflicts = broken(&self.solution_repeats, solution);
            if status == Status::Mismatch {
                verdict.mismatches = mismatches(shape, puzzle, solution).collect();
            }
        }
        verdict
    }
}
