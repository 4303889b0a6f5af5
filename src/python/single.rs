//! One grid, given as text.

use serde::Serialize;

use crate::check::{Demand, Expect, Status, Verdict};
use crate::engine::{Call, SolveOptions};
use crate::error::{Error, ErrorKind, Result};
use crate::formats::write::draw_with_regions;
use crate::formats::{Entry, ReadSettings};
use crate::jobs::GridText;
use crate::jobs::json::{CandidatesJson, GridJson, VerdictJson};
use crate::jobs::solve::notes_on_solving;
use crate::model::Grid;
use crate::parallel::Strategy;
use crate::picture::{GridSketch, LARGEST_SIDE_DRAWN};
use crate::report::pictures::highlights_of;
use crate::words::Named;

/// What Python's class `Result` is made from.
#[derive(Default, Serialize)]
pub(super) struct GridResult {
    #[serde(flatten)]
    verdict: VerdictJson,
    /// A sentence for each conflict.
    sentences: Vec<String>,
    solution: Option<GridJson>,
    count: Option<u64>,
    exact: bool,
    candidates: Option<CandidatesJson>,
    /// The solution as text or, without one, the grid.
    drawing: String,
    /// The same as SVG. Empty if the grid is too large.
    picture: String,
    notes: Vec<String>,
    #[serde(skip)]
    pub has_timed_out: bool,
}

impl GridResult {
    fn new(entry: &Entry, verdict: &Verdict, status: Status, solution: Option<&[u8]>) -> Self {
        let grid = verdict.judged_grid(entry.puzzle.cells(), entry.solution.as_ref().map(Grid::cells));
        let rules = entry.puzzle.view().rules;
        let picture = (rules.shape().side() <= LARGEST_SIDE_DRAWN).then(|| {
            let sketch =
                GridSketch::new(entry.puzzle.view(), solution.unwrap_or(grid), entry.symbols.as_deref());
            GridSketch { highlights: highlights_of(verdict), ..sketch }.picture().to_svg("Sudoku")
        });
        let mut json = VerdictJson::of(verdict);
        json.status = status.name();
        Self {
            verdict: json,
            sentences: verdict.conflicts().iter().map(ToString::to_string).collect(),
            picture: picture.unwrap_or_default(),
            solution: solution.map(GridJson::new),
            drawing: draw_with_regions(rules, solution.unwrap_or(grid), |_, cell| format!(" {cell} ")),
            notes: entry.worded_notes(),
            has_timed_out: status == Status::Timeout,
            ..Self::default()
        }
    }

    /// In Python, a malformed grid is a result and not an exception.
    fn malformed(error: Error) -> Result<Self> {
        if error.kind() != ErrorKind::Invalid {
            return Err(error);
        }
        Ok(Self { verdict: VerdictJson::malformed(error.to_string()), ..Self::default() })
    }
}

pub(super) fn check(
    call: Call<'_>,
    grid: &GridText,
    solution: Option<&GridText>,
    settings: &ReadSettings,
    expect: Expect,
    suggest: bool,
) -> Result<GridResult> {
    let read = grid.read_with_solution(solution, settings.clone());
    let entry = match read.and_then(|entry| entry.settled(call, Demand::Check(expect))) {
        Ok(entry) => entry,
        Err(error) => return GridResult::malformed(error),
    };
    let verdict = match suggest {
        true => call.suggest_one(&entry.puzzle, entry.solution.as_ref(), expect)?,
        false => call.check_one(Strategy::Sequential, &entry.puzzle, entry.solution.as_ref(), expect)?,
    };
    Ok(GridResult::new(&entry, &verdict, verdict.status(), None))
}

pub(super) fn solve(
    call: Call<'_>,
    grid: &GridText,
    settings: &ReadSettings,
    options: SolveOptions,
) -> Result<GridResult> {
    let demand = Demand::Solve { unique: options.unique };
    let entry = match grid.read(settings.clone()).and_then(|entry| entry.settled(call, demand)) {
        Ok(entry) => entry,
        Err(error) => return GridResult::malformed(error),
    };
    let verdict = call.check_one(Strategy::Sequential, &entry.puzzle, None, Expect::Consistent)?;
    let solved = call.solve_one_for(&entry.puzzle, options)?;
    let result = GridResult::new(&entry, &verdict, solved.status(), solved.solution().map(Grid::cells));
    Ok(GridResult {
        count: solved.count(),
        exact: solved.is_exact(),
        candidates: solved.candidates.as_deref().map(CandidatesJson::new),
        notes: notes_on_solving(&entry),
        ..result
    })
}
