//! Asking for the verdict on one grid.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::fields::{boxes, rules_schema, whole_number};
use super::variant::VariantJson;
use crate::check::{Expect, Verdict};
use crate::error::Result;
use crate::formats::{Entry, ReadSettings};
use crate::jobs::GridText;
use crate::jobs::check::other_boxes_that_fit;
use crate::jobs::json::{GridJson, RecordJson, VerdictJson};
use crate::model::{Grid, Rule, Shape};
use crate::parallel::ThreadTiming;
use crate::schema::{name_or_null, parsed};

/// The strategies that start no thread for a classic grid.
#[derive(Clone, Copy, PartialEq, Deserialize, strum::IntoStaticStr, strum::VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum ServiceStrategy {
    Workers,
    Sequential,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CheckRequest {
    /// It may be named `puzzle` too.
    #[serde(alias = "puzzle")]
    grid: GridText,
    solution: Option<GridText>,
    #[serde(default, deserialize_with = "parsed")]
    #[schema(schema_with = name_or_null::<Expect>)]
    pub expect: Option<Expect>,
    #[schema(schema_with = name_or_null::<ServiceStrategy>)]
    pub strategy: Option<ServiceStrategy>,
    /// Give each unit its worker's times.
    pub timeline: Option<bool>,
    /// Add `fix` or `culprits` to a failure.
    pub suggest: Option<bool>,
    #[serde(default, deserialize_with = "ReadSettings::deserialize_rules")]
    #[schema(schema_with = rules_schema)]
    rules: Vec<Rule>,
    /// The rows and columns of a box. This and the fields below override what is detected in `grid`.
    #[schema(pattern = "^[0-9]+[xX×][0-9]+$", examples("3x3"))]
    r#box: Option<String>,
    symbols: Option<String>,
    #[serde(default, deserialize_with = "whole_number")]
    #[schema(minimum = -32768, maximum = 32767)]
    offset: Option<i16>,
    puzzle_column: Option<String>,
    solution_column: Option<String>,
    /// Judge what was read, and only note the grids, solutions and rules that were not.
    ignore_unread: Option<bool>,
}

impl CheckRequest {
    /// The record, if there are no settings and [`GridText::quick_classic`] reads its grids.
    pub fn quick_entry(&self) -> Option<Entry> {
        let has_columns = self.puzzle_column.is_some() || self.solution_column.is_some();
        let has_settings = self.symbols.is_some() || self.offset.is_some() || has_columns;
        if has_settings || self.r#box.as_ref().is_some_and(|name| name != "3x3") || !self.rules.is_empty() {
            return None;
        }
        let solution = match &self.solution {
            Some(text) => Some(text.quick_classic()?),
            None => None,
        };
        Some(Entry::new(self.grid.quick_classic()?, solution))
    }

    pub fn into_entry(self) -> Result<Entry> {
        let Self { rules, symbols, offset, puzzle_column, solution_column, .. } = self;
        let boxes = boxes(self.r#box.as_deref())?;
        let settings = ReadSettings {
            rules,
            boxes,
            symbols,
            offset,
            puzzle_column,
            solution_column,
            ignore_unread: self.ignore_unread == Some(true),
            ..ReadSettings::default()
        };
        self.grid.read_with_solution(self.solution.as_ref(), settings)
    }
}

/// A record, and the grid that it is about.
#[derive(Serialize, ToSchema)]
#[schema(as = Checked)]
pub(crate) struct CheckReply {
    #[serde(flatten)]
    record: RecordJson,
    /// The grid named by `part`, as it was read.
    grid: GridJson,
    r#box: String,
    /// Present if only boxes clash, and the grid would have no repeat with these.
    #[serde(skip_serializing_if = "Option::is_none")]
    other_box: Option<String>,
    /// Present if there is a claimed solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    puzzle: Option<GridJson>,
    /// Present if the text is in the notation of a variant, and holds the solution too.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    has_stored_solution: bool,
    /// The characters that stood for 1, 2, 3 and so on in the text, unless its cells were numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    symbols: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    variant: Option<VariantJson>,
    /// What a user should know, such as drawings that were not checked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

impl CheckReply {
    /// `timings` is empty unless a timeline was asked for.
    pub fn of(entry: &Entry, verdict: &Verdict, timings: &[ThreadTiming]) -> Self {
        let puzzle = &entry.puzzle;
        let grid = verdict.judged_grid(puzzle.cells(), entry.solution.as_ref().map(Grid::cells));
        let other_boxes = other_boxes_that_fit(puzzle.view().rules, verdict, grid);
        Self {
            record: RecordJson::alone(VerdictJson::with_units(verdict, puzzle.view().rules, grid, timings)),
            grid: GridJson::new(grid),
            r#box: puzzle.shape().box_name(),
            other_box: other_boxes.filter(|_| entry.spelling.is_none()).map(Shape::box_name),
            puzzle: entry.solution.is_some().then(|| GridJson::new(puzzle.cells())),
            has_stored_solution: entry.spelling.as_ref().is_some_and(|spelling| spelling.has_solution),
            symbols: entry.symbols.clone(),
            variant: VariantJson::of(puzzle),
            notes: entry.worded_notes(),
        }
    }
}
