//! Grids in requests.

use serde::Deserialize;
use serde_json::value::RawValue;
use utoipa::openapi::RefOr;
use utoipa::openapi::schema::{ArrayBuilder, ObjectBuilder, OneOfBuilder, Schema, Type};

use crate::check::{Expect, Verdict};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::grid::{Grid, Shape};
use crate::jobs::load;

/// A grid's JSON text. It is only ever content, never the name of a file.
#[derive(Deserialize)]
pub(super) struct GridJson(Box<RawValue>);

impl utoipa::ToSchema for GridJson {
    fn name() -> std::borrow::Cow<'static, str> {
        "Grid".into()
    }
}

impl utoipa::PartialSchema for GridJson {
    fn schema() -> RefOr<Schema> {
        let example = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";
        let text = ObjectBuilder::new().schema_type(Type::String).min_length(Some(16)).examples([example]);
        let cell =
            ObjectBuilder::new().schema_type(Type::Integer).minimum(Some(-1)).maximum(Some(Shape::MAX_SIDE));
        let list = || ArrayBuilder::new().min_items(Some(4)).max_items(Some(Shape::MAX_SIDE));
        let about = "Text in any layout that the command reads, or rows of numbers with 0 for a blank.";
        OneOfBuilder::new().item(text).item(list().items(list().items(cell))).description(Some(about)).into()
    }
}

impl GridJson {
    /// The usual spellings of a classic grid, which take too little time to leave the async thread for.
    pub fn classic(&self, boxes: Option<Shape>) -> Option<Grid> {
        let text = Some(self.0.get())
            .filter(|text| text.len() < 2048 && boxes.is_none_or(|shape| shape == Shape::CLASSIC))?;
        let cells: Vec<u8> = match text.as_bytes() {
            [b'"', cells @ .., b'"'] => {
                cells.iter().map(|&cell| if cell == b'.' { 0 } else { cell.wrapping_sub(b'0') }).collect()
            }
            _ => serde_json::from_str::<[[u8; 9]; 9]>(text).ok()?.concat(),
        };
        Grid::new(Shape::CLASSIC, &cells).ok()
    }

    /// Text may hold a solution too.
    pub fn read(&self, boxes: Option<Shape>) -> Result<Record> {
        let (puzzle, solution) = match self.classic(boxes) {
            Some(grid) => (grid, None),
            None if self.0.get().starts_with('"') => {
                load::one_record(serde_json::from_str(self.0.get()).map_err(Error::invalid)?, boxes)?
            }
            None => (self.rows(boxes)?, None),
        };
        Ok(Record { puzzle, solution })
    }

    fn rows(&self, boxes: Option<Shape>) -> Result<Grid> {
        let rows: Vec<Vec<f64>> = serde_json::from_str(self.0.get())
            .map_err(|_| Error::invalid("a grid is text, or rows of numbers"))?;
        load::from_rows(&rows, boxes)
    }
}

#[derive(Clone)]
pub(super) struct Record {
    pub puzzle: Grid,
    pub solution: Option<Grid>,
}

impl Record {
    pub fn judge(&self, engine: &Engine, expect: Expect) -> Result<Verdict> {
        match &self.solution {
            Some(solution) => engine.check_solution(&self.puzzle, solution, expect),
            None => engine.check(&self.puzzle, expect),
        }
    }
}
