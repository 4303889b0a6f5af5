use super::SolveResults;
use crate::check::Status;
use crate::model::{Grid, Puzzles};

/// The result of solving one puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solved {
    status: Status,
    solution: Option<Grid>,
}

impl Solved {
    pub(crate) fn of(results: &SolveResults, puzzles: Puzzles<'_>, index: usize) -> Self {
        let solution =
            results.solution(index).map(|cells| Grid::of_puzzle(Puzzles::new(puzzles.rules, cells)));
        Self { status: results.verdicts.statuses[index], solution }
    }

    /// [`Status::Valid`], or why there is no solution to give.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The solution, if the status is [`Status::Valid`]. It has the rules of its puzzle.
    pub fn solution(&self) -> Option<&Grid> {
        self.solution.as_ref()
    }
}
