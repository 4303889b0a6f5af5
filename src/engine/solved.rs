use super::Answers;
use crate::check::Status;
use crate::grid::{Grid, Shape};

/// The result of solving one puzzle.
///
/// ```
/// let solved = ninefold::solve(&"11.. .... .... ....".parse()?)?;
/// assert_eq!((solved.status(), solved.solution()), (ninefold::Status::Conflict, None));
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solved {
    status: Status,
    solution: Option<Grid>,
}

impl Solved {
    pub(super) fn of(answers: &Answers, shape: Shape, index: usize) -> Self {
        let solution = answers.solution(index).map(|cells| Grid::trusted(shape, cells));
        Self { status: answers.rulings.statuses[index], solution }
    }

    /// [`Status::Valid`], or why there is no solution to give.
    ///
    /// ```
    /// assert_eq!(ninefold::solve(&"123. ...4 .... ....".parse()?)?.status(), ninefold::Status::Unsolvable);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn status(&self) -> Status {
        self.status
    }

    /// The solution, if the status is [`Status::Valid`].
    ///
    /// ```
    /// assert!(ninefold::solve(&".".repeat(81).parse()?)?.solution().is_some());
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn solution(&self) -> Option<&Grid> {
        self.solution.as_ref()
    }
}
