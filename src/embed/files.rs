//! The jobs that read files.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use serde_json::{Value, json};

use super::{MALFORMED_CELL, Runner};
use crate::error::{Error, Result};
use crate::formats::{Field, Input, ReadOptions, Sources};
use crate::generate::{Recipe, random_seed};
use crate::grid::Shape;
use crate::jobs::audit::Audit;
use crate::jobs::generate::Generate;
use crate::jobs::{Feed, Observer, Unobserved, json, score};

pub enum Origin {
    Paths(Vec<PathBuf>),
    /// The bytes of a file.
    Memory(Vec<u8>),
}

/// The overrides of detection.
#[derive(Default)]
pub struct Reading {
    pub format: Option<String>,
    pub shape: Option<Shape>,
    pub symbols: Option<String>,
    pub puzzle_column: Option<String>,
    pub solution_column: Option<String>,
}

impl Reading {
    fn options(self) -> Result<ReadOptions> {
        let Self { shape: boxes, symbols, puzzle_column, solution_column, .. } = self;
        let from = self.format.map(|name| name.parse()).transpose()?;
        Ok(ReadOptions { from, boxes, symbols, puzzle_column, solution_column, ..ReadOptions::default() })
    }
}

impl Origin {
    fn sources(self, options: ReadOptions) -> Result<Sources> {
        let inputs = match self {
            Self::Paths(paths) => paths.into_iter().map(Input::Path).collect(),
            Self::Memory(bytes) => vec![Input::text("<memory>", bytes)],
        };
        Sources::new(inputs, options)
    }
}

pub struct Dataset {
    pub shape: Shape,
    pub puzzles: Vec<u8>,
    /// Empty if no record has one.
    pub solutions: Vec<u8>,
    /// A JSON object with the rest.
    pub about: String,
}

/// What to generate.
pub struct Request {
    pub count: u64,
    pub seed: Option<u64>,
    pub shape: Shape,
    pub solved: bool,
    pub first_cell: Option<u8>,
    pub difficulty: Option<String>,
    pub symmetry: String,
    pub faulty: f64,
}

#[derive(Default)]
struct Notes(Mutex<Vec<String>>);

impl Observer for Notes {
    fn note(&self, text: &str) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(text.to_owned());
    }
}

impl Notes {
    fn taken(self) -> Vec<String> {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

fn value(field: &Field) -> Value {
    match field {
        Field::Null => Value::Null,
        Field::Text(text) => text.as_str().into(),
        Field::Json(text) => serde_json::from_str(text).unwrap_or_default(),
    }
}

impl Runner {
    pub fn read(
        &self,
        origin: Origin,
        reading: Reading,
        keep_columns: bool,
        solutions: bool,
    ) -> Result<Dataset> {
        let sources = origin.sources(ReadOptions {
            keep_columns,
            ignore_solutions: !solutions,
            ..reading.options()?
        })?;
        let (mut shape, mut puzzles, mut solutions, notes) = (None, Vec::new(), Vec::new(), Notes::default());
        let (mut malformed, mut columns) = (Vec::new(), serde_json::Map::new());
        let reads = Feed::new(sources, false).run(
            &self.0,
            &notes,
            |_| Ok(()),
            |piece, ()| {
                let (records, size) = (piece.records, piece.records.shape.cell_count());
                records
                    .grids()
                    .require_shape(*shape.get_or_insert(records.shape))
                    .map_err(|error| error.at(piece.place(0)))?;
                let before = puzzles.len() / size;
                if !records.solutions.is_empty() {
                    solutions.resize(puzzles.len(), 0);
                    solutions.extend_from_slice(&records.solutions);
                }
                puzzles.extend_from_slice(&records.puzzles);
                for index in 0..records.len() {
                    if let Some(damage) = records.damage(index) {
                        puzzles[(before + index) * size..][..size].fill(MALFORMED_CELL);
                        malformed
                            .push((before + index, format!("{}: {}", piece.place(index), damage.message)));
                    }
                    for (name, field) in records.row(index) {
                        if let Value::Array(column) = columns.entry(&**name).or_insert_with(|| json!([])) {
                            column.resize(before + index, Value::Null);
                            column.push(value(field));
                        }
                    }
                }
                Ok(())
            },
        )?;
        if !solutions.is_empty() {
            solutions.resize(puzzles.len(), 0);
        }
        let about = json!({"malformed": malformed, "columns": columns, "read": json::reads(&reads), "notes": notes.taken()});
        Ok(Dataset {
            shape: shape.ok_or_else(|| Error::invalid("there is no record"))?,
            puzzles,
            solutions,
            about: about.to_string(),
        })
    }

    pub fn generate(&self, request: Request) -> Result<Dataset> {
        let Request { count, shape, solved, first_cell, faulty, .. } = request;
        let (difficulty, symmetry) =
            (request.difficulty.map(|name| name.parse()).transpose()?, request.symmetry.parse()?);
        let recipe = Recipe {
            shape,
            seed: request.seed.unwrap_or_else(random_seed),
            solved,
            first_cell,
            difficulty,
            symmetry,
        };
        let (mut puzzles, mut solutions) = (Vec::new(), Vec::new());
        Generate { recipe, count, faulty }.run(&self.0, &Unobserved, |made| {
            puzzles.extend_from_slice(&made.puzzle);
            solutions.extend_from_slice(&made.solution);
            Ok(())
        })?;
        Ok(Dataset { shape, puzzles, solutions, about: json!({"seed": recipe.seed}).to_string() })
    }

    /// The command's JSON lines, and the notes.
    pub fn audit(
        &self,
        origin: Origin,
        against: Option<Origin>,
        reading: Reading,
        rate_difficulty: bool,
    ) -> Result<(Vec<u8>, Vec<String>)> {
        let (options, notes, mut lines) = (reading.options()?, Notes::default(), Vec::new());
        let against = against.map(|origin| origin.sources(options.for_comparing(None))).transpose()?;
        let job = Audit { sources: origin.sources(options)?, against, rate_difficulty };
        let write = |finding: crate::jobs::audit::Finding<'_>| {
            if finding.is_clean() { Ok(()) } else { json::write_line(&mut lines, &finding.json()) }
        };
        let (summary, tally) = job.run(&self.0, &notes, write)?;
        json::write_line(&mut lines, &tally.json(&summary))?;
        Ok((lines, notes.taken()))
    }

    /// The command's JSON lines, and the notes.
    pub fn score(
        &self,
        truth: Origin,
        answers: Origin,
        reading: Reading,
        column: Option<String>,
        all: bool,
    ) -> Result<(Vec<u8>, Vec<String>)> {
        let (options, notes, mut lines) = (reading.options()?, Notes::default(), Vec::new());
        let answers = answers.sources(options.for_answers(column))?;
        let write =
            |grade: score::Grade<'_>| if all { json::write_line(&mut lines, &grade.json()) } else { Ok(()) };
        let score = score::run(truth.sources(options)?, answers, &self.0, &notes, write)?;
        json::write_line(&mut lines, &score.json())?;
        Ok((lines, notes.taken()))
    }
}
