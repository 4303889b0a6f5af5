//! The JSON lines that the command and the service share.

use std::borrow::Cow;
use std::sync::OnceLock;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value, json};

use super::solve::Answer;
use super::{Outcome, Summary, UnitReport, unit_reports};
use crate::check::{Conflict, Status, Verdict};
use crate::formats::Reads;
pub(crate) use crate::formats::write::{rows, write_line};
use crate::grid::{Cell, Shape};
use crate::solve::logic::Step;

pub(crate) fn pair(cell: Cell) -> [usize; 2] {
    [cell.row(), cell.column()]
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema), schema(as = Conflict))]
struct ConflictJson {
    unit: &'static str,
    index: usize,
    digit: u8,
    cells: Vec<[usize; 2]>,
}

impl From<&Conflict> for ConflictJson {
    fn from(conflict: &Conflict) -> Self {
        let (unit, cells) = (conflict.unit(), conflict.cells().iter().copied().map(pair).collect());
        Self { unit: unit.kind().name(), index: unit.index(), digit: conflict.digit(), cells }
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema), schema(as = UnitReport))]
struct UnitJson {
    unit: &'static str,
    index: usize,
    ok: bool,
    blanks: usize,
}

/// A unit's report as JSON text. Writing 27 of them is most of the work of a reply, so those of a
/// classic grid are written once and kept.
fn unit_text(report: &UnitReport) -> Cow<'static, RawValue> {
    /// For one unit: by whether it is ok, then by its blanks.
    type Texts = [[OnceLock<Box<RawValue>>; 10]; 2];
    static KEPT: [[Texts; 9]; 3] =
        [const { [const { [const { [const { OnceLock::new() }; _] }; _] }; _] }; _];
    let &UnitReport { unit, ok, blanks } = report;
    let write = || {
        to_raw_value(&UnitJson { unit: unit.kind().name(), index: unit.index(), ok, blanks })
            .unwrap_or_default()
    };
    let slot =
        KEPT[unit.kind() as usize].get(unit.index() - 1).and_then(|slots| slots[usize::from(ok)].get(blanks));
    slot.map_or_else(|| Cow::Owned(write()), |slot| Cow::Borrowed(&**slot.get_or_init(write)))
}

#[derive(Serialize, Default)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema), schema(as = Record))]
pub(crate) struct RecordJson<'a> {
    r#type: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    record: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u64>,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    part: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    conflicts: Vec<ConflictJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    cells: Vec<[usize; 2]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "server", schema(value_type = Vec<UnitJson>))]
    units: Vec<Cow<'static, RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schema(value_type = Option<Vec<Vec<u32>>>))]
    solution: Option<Vec<&'a [u8]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<u64>,
    /// What only one command adds.
    #[serde(flatten)]
    #[cfg_attr(feature = "server", schema(ignore))]
    pub more: Map<String, Value>,
}

impl<'a> RecordJson<'a> {
    /// A verdict on a record that came from no file. `units_of` is the grid whose units to report.
    pub fn of_verdict(verdict: &Verdict, units_of: Option<(Shape, &[u8])>) -> Self {
        let reports = units_of.map(|(shape, grid)| unit_reports(shape, grid, verdict)).unwrap_or_default();
        let located = matches!(verdict.status(), Status::Conflict | Status::Mismatch | Status::Incomplete);
        Self {
            r#type: "record",
            record: 1,
            status: verdict.status().name(),
            part: (located || units_of.is_some()).then(|| verdict.part().name()),
            conflicts: verdict.conflicts().iter().map(ConflictJson::from).collect(),
            cells: verdict.mismatches().iter().copied().map(pair).collect(),
            units: reports.iter().map(unit_text).collect(),
            ..Self::default()
        }
    }

    pub fn of_outcome(outcome: Outcome<'a>, with_units: bool) -> Self {
        let (verdict, piece, message) = (outcome.verdict(), outcome.piece, outcome.message());
        let units_of =
            (with_units && message.is_none()).then(|| (outcome.shape(), outcome.grid(verdict.part())));
        Self {
            file: Some(&piece.file.name),
            record: piece.number(outcome.index),
            line: piece.line(outcome.index),
            message,
            ..Self::of_verdict(&verdict, units_of)
        }
    }

    pub fn of_answer(answer: Answer<'a>) -> Self {
        let solution = answer.solution.map(|cells| rows(answer.outcome.shape(), cells));
        Self { solution, count: answer.count, ..Self::of_outcome(answer.outcome, false) }
    }
}

pub(crate) fn step(step: &Step) -> Value {
    let (technique, text) = (step.technique().name(), step.to_string());
    if let Some((cell, digit)) = step.placement() {
        return json!({"technique": technique, "cell": pair(cell), "digit": digit, "text": text});
    }
    let struck: Vec<Value> = step
        .eliminations()
        .iter()
        .map(|&(cell, digit)| json!({"cell": pair(cell), "digit": digit}))
        .collect();
    json!({"technique": technique, "eliminations": struck, "text": text})
}

pub(crate) fn summary(summary: &Summary) -> Map<String, Value> {
    let mut fields = Map::new();
    fields.insert("type".into(), "summary".into());
    fields.insert("records".into(), summary.counts.total().into());
    fields.extend(summary.counts.iter().map(|(status, count)| (status.name().to_owned(), count.into())));
    fields.insert("strategy".into(), summary.strategy.name().into());
    fields.insert("read".into(), reads(&summary.reads));
    fields.insert("notes".into(), summary.notes.clone().into());
    fields
}

pub(crate) fn reads(reads: &Reads) -> Value {
    let described = reads.0.iter().map(|read| {
        let layout = &read.layout;
        json!({
            "file": read.first_file,
            "files": read.files,
            "format": layout.format.name(),
            "size": layout.shape.side(),
            "box": layout.shape.box_name(),
            "symbols": layout.symbols,
            "puzzle_column": layout.puzzle_column,
            "solution_column": layout.solution_column,
            "skipped_lines": read.skipped_lines,
        })
    });
    described.collect()
}
