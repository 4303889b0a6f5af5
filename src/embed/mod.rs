//! The jobs with plain types on both sides, for the Python package.
//!
//! Grids are flat bytes. A cell above the side makes its grid malformed, and that is how a malformed
//! record is passed back too, so that it can never be taken for an empty grid.
#![allow(missing_docs, reason = "no part of the API; the Python package documents these")]

mod arrays;
mod files;

use std::time::Duration;

pub use arrays::{Arrays, Puzzles, decode_texts, lines};
pub use files::{Dataset, Origin, Reading, Request, list_folder};

pub use crate::formats::Datum;

use crate::check::{Expect, Part, Status};
use crate::engine::Engine;
use crate::error::{Error, ErrorKind, Result};
use crate::formats::write::draw;
use crate::grid::{Grid, Shape};
use crate::jobs::json::{RecordJson, rows};
use crate::jobs::load;

pub const MALFORMED_CELL: u8 = u8::MAX;

pub fn status_names() -> Vec<&'static str> {
    Status::ALL.iter().map(|status| status.name()).collect()
}

/// The shape that a side or a box such as `2x3` gives, if either is given.
pub fn shape(side: Option<usize>, boxes: Option<&str>) -> Result<Option<Shape>> {
    let boxes = boxes.map(Shape::from_box_name).transpose()?;
    crate::formats::ReadOptions { size: side.map(crate::formats::Size::Side), boxes, ..Default::default() }
        .fixed_shape()
}

/// One call's threads. None outlive it, so a process can fork between calls.
pub struct Runner(Engine);

impl Runner {
    pub fn new(threads: Option<usize>, seconds: f64) -> Result<Self> {
        if seconds.is_nan() || seconds <= 0.0 {
            return Err(Error::invalid("the timeout must be above 0"));
        }
        let builder =
            Engine::builder().timeout(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
        threads.into_iter().fold(builder, |builder, threads| builder.threads(threads)).build().map(Self)
    }

    /// May be called from any thread.
    pub fn cancel(&self) {
        self.0.budget.cancel.set();
    }

    /// The status and a JSON record for one grid, with `grid` as read, its `drawing` and, if `solving`, its solution.
    pub fn one(
        &self,
        grid: &str,
        solution: Option<&str>,
        boxes: Option<Shape>,
        expect: Expect,
        solving: bool,
    ) -> Result<(Status, String)> {
        let read = load::one_record(grid.to_owned(), boxes).and_then(|(puzzle, own)| {
            let given = solution.map(|text| {
                load::one_record(text.to_owned(), Some(puzzle.shape())).map_err(|error| error.at("solution"))
            });
            Ok((puzzle, given.transpose()?.map(|(grid, _)| grid).or(own).filter(|_| !solving)))
        });
        let (puzzle, claim) = match read {
            Err(error) if error.kind() == ErrorKind::Invalid => {
                return Ok((
                    Status::Malformed,
                    serde_json::json!({"status": "malformed", "message": error.to_string()}).to_string(),
                ));
            }
            read => read?,
        };
        let engine = Engine::builder()
            .strategy(crate::Strategy::Sequential)
            .build()?
            .with_budget(self.0.budget.clone());
        let by_rules = if solving { Expect::Consistent } else { expect };
        let verdict = claim.as_ref().map_or_else(
            || engine.check(&puzzle, by_rules),
            |claim| engine.check_solution(&puzzle, claim, by_rules),
        )?;
        let solved = solving.then(|| engine.solve(&puzzle, expect)).transpose()?;
        let status = solved.as_ref().map_or(verdict.status(), |solved| solved.status());
        let (shape, judged) =
            (puzzle.shape(), claim.as_ref().filter(|_| verdict.part() == Part::Solution).unwrap_or(&puzzle));
        let found: Option<&Grid> = solved.as_ref().and_then(|solved| solved.solution());

        let mut record =
            serde_json::to_value(RecordJson::of_verdict(&verdict, None)).map_err(Error::invalid)?;
        record["status"] = status.name().into();
        record["grid"] = rows(shape, judged.cells()).into();
        record["box"] = vec![shape.box_rows(), shape.box_columns()].into();
        record["solution"] = found.map(|grid| rows(shape, grid.cells())).into();
        record["sentences"] = verdict.conflicts().iter().map(ToString::to_string).collect();
        record["drawing"] =
            draw(shape, found.unwrap_or(judged).cells(), |_, cell| format!(" {cell} ")).into();
        Ok((status, record.to_string()))
    }
}
