//! Asking for the next digit.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::fields::{boxes, by_name};
use crate::check::{Demand, Status};
use crate::engine::Call;
use crate::error::{Error, Result};
use crate::formats::{Entry, ReadSettings};
use crate::jobs::GridText;
use crate::jobs::json::{CellJson, StepJson};
use crate::logic::{Hint, Step, Technique};
use crate::model::{Grid, digit_mask};
use crate::schema::name_of;
use crate::words::Named;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct HintRequest {
    /// The puzzle. It may be named `puzzle` too.
    #[serde(alias = "puzzle")]
    grid: GridText,
    /// The player's grid. As text, it has the symbols of the puzzle.
    progress: Option<GridText>,
    #[schema(pattern = "^[0-9]+[xX×][0-9]+$", examples("3x3"))]
    r#box: Option<String>,
    /// Judge what was read, and only note the grids, solutions and rules that were not.
    ignore_unread: Option<bool>,
}

impl HintRequest {
    pub fn answer(self, call: Call<'_>) -> Result<HintReply> {
        let usual =
            ReadSettings { ignore_unread: self.ignore_unread == Some(true), ..ReadSettings::default() };
        let entry = self.grid.read(ReadSettings { boxes: boxes(self.r#box.as_deref())?, ..usual.clone() })?;
        let entry = entry.settled(call, Demand::Solve { unique: false })?;
        let mut notes = entry.worded_notes();
        let Entry { puzzle, symbols, .. } = entry;
        let Some(text) = &self.progress else {
            return Ok(HintReply { notes, ..HintReply::next_step(call, &puzzle)? });
        };
        let settings = ReadSettings { boxes: Some(puzzle.shape()), symbols, ..usual };
        let progress = text.read(settings).map_err(|error| error.about("progress"))?;
        if progress.solution.is_some() || !progress.puzzle.view().are_bare_grids() {
            return Err(Error::invalid("progress: it must be one grid of digits"));
        }
        notes.extend(progress.worded_notes());
        let (rules, digits) = (puzzle.view().rules, progress.puzzle.cells());
        let mut masks = puzzle.view().givens().candidates(puzzle.shape(), 0);
        let mut keeps_clues = true;
        for (mask, &digit) in masks.iter_mut().zip(digits).filter(|(_, digit)| **digit != 0) {
            keeps_clues &= *mask & digit_mask(digit) != 0;
            *mask = digit_mask(digit);
        }
        let mut reply = match keeps_clues {
            true => HintReply::next_step(call, &Grid::of_candidates(rules, masks))?,
            false => HintReply::new(Status::Mismatch, None),
        };
        reply.notes = notes;
        if matches!(reply.status, Status::Valid | Status::Timeout) {
            return Ok(reply);
        }
        // The player's grid has no solution. Its wrong digits are known only if the puzzle has exactly one.
        if let Some(solution) = call.solve_one(&puzzle, true)?.solution() {
            let wrong = (0..digits.len()).filter(|&at| digits[at] != 0 && digits[at] != solution.cells()[at]);
            reply.wrong_cells = wrong.map(|at| CellJson(puzzle.shape().cell(at))).collect();
        }
        Ok(reply)
    }
}

#[derive(Serialize, ToSchema)]
#[schema(as = Hint)]
pub(crate) struct HintReply {
    /// The status of solving the player's grid. There is a step only if it is `valid` and the grid has a blank.
    #[serde(serialize_with = "by_name")]
    #[schema(schema_with = name_of::<Status>)]
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<HintStep>,
    /// Where `progress` differs from the puzzle's only solution.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    wrong_cells: Vec<CellJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

impl HintReply {
    fn new(status: Status, step: Option<HintStep>) -> Self {
        Self { status, step, wrong_cells: Vec::new(), notes: Vec::new() }
    }

    fn next_step(call: Call<'_>, puzzle: &Grid) -> Result<Self> {
        let solved = call.solve_one(puzzle, false)?;
        let hint = match solved.solution() {
            Some(solution) => Hint::first_of(call.explain(puzzle.view(), solution.cells())?, puzzle.shape()),
            None => None,
        };
        Ok(Self::new(solved.status(), hint.and_then(HintStep::of)))
    }
}

#[derive(Serialize, ToSchema)]
struct HintStep {
    /// The hardest technique that it takes to place the digit.
    #[schema(schema_with = name_of::<Technique>)]
    technique: &'static str,
    cell: CellJson,
    digit: u8,
    /// The sentences of `because`, and then `reason`.
    text: String,
    /// The placement's own sentence.
    reason: String,
    /// The technique of `reason` alone.
    #[schema(schema_with = name_of::<Technique>)]
    last_technique: &'static str,
    /// The cells that `reason` is about.
    cells: Vec<CellJson>,
    /// The deductions that the placement needs, in order.
    because: Vec<StepJson>,
}

impl HintStep {
    fn of(hint: Hint) -> Option<Self> {
        let (cell, digit) = hint.placement.placement()?;
        let sentences: Vec<String> = hint.steps().map(Step::to_string).collect();
        Some(Self {
            technique: hint.hardest_technique().name(),
            cell: CellJson(cell),
            digit,
            text: sentences.join("; then "),
            reason: hint.placement.to_string(),
            last_technique: hint.placement.technique().name(),
            cells: CellJson::each(&hint.placement.cells()),
            because: hint.because.iter().map(StepJson::of).collect(),
        })
    }
}
