//! The jobs that read files, or tables in memory.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;

use super::{MALFORMED_CELL, Runner};
use crate::error::Result;
use crate::formats::{Datum, Input, Keep, Listing, Piece, ReadOptions, Reader, Size, TextRows, Value};
use crate::generate::{Recipe, random_seed};
use crate::grid::Shape;
use crate::jobs::audit::{Audit, Finding};
use crate::jobs::generate::Generate;
use crate::jobs::{NoteLog, Unobserved, feed, json, no_work, score};

const MEMORY: &str = "<memory>";

pub enum Origin {
    Paths(Vec<PathBuf>),
    /// One of the files of a folder, which may be a side file without records.
    FolderMember(PathBuf),
    Cells {
        shape: Shape,
        puzzles: Vec<u8>,
        solutions: Option<Vec<u8>>,
    },
    /// Columns of equal length, by name.
    Table(Vec<(String, Vec<Datum>)>),
}

/// The overrides of detection.
#[derive(Default)]
pub struct Reading {
    pub format: Option<String>,
    pub shape: Option<Shape>,
    pub mixed: bool,
    pub symbols: Option<String>,
    pub puzzle_column: Option<String>,
    pub solution_column: Option<String>,
    pub solutions_file: Option<PathBuf>,
    pub ignore_solutions: bool,
    pub offset: Option<i16>,
    pub encoding: Option<String>,
    pub strict: bool,
    pub recursive: bool,
}

impl Reading {
    fn options(&self) -> Result<ReadOptions> {
        Ok(ReadOptions {
            from: self.format.as_deref().map(str::parse).transpose()?,
            size: self.mixed.then_some(Size::Mixed),
            boxes: self.shape,
            symbols: self.symbols.clone(),
            puzzle_column: self.puzzle_column.clone(),
            solution_column: self.solution_column.clone(),
            ignore_solutions: self.ignore_solutions,
            offset: self.offset,
            encoding: self.encoding.as_deref().map(ReadOptions::encoding_named).transpose()?,
            strict: self.strict,
            recursive: self.recursive,
            ..ReadOptions::default()
        })
    }

    pub(super) fn reader(&self, origin: Origin, keep: Keep) -> Result<Reader> {
        let options = ReadOptions { keep, ..self.options()? };
        match &self.solutions_file {
            Some(path) => Reader::with_solutions(origin.inputs(), Input::Path(path.clone()), options),
            None => Reader::new(origin.inputs(), options),
        }
    }
}

impl Origin {
    fn inputs(self) -> Vec<Input> {
        let name = MEMORY.to_owned();
        match self {
            Self::Paths(paths) => paths.into_iter().map(Input::Path).collect(),
            Self::FolderMember(path) => vec![Input::FolderMember(path)],
            Self::Cells { shape, puzzles, solutions } => {
                vec![Input::Cells { name, shape, puzzles, solutions }]
            }
            Self::Table(columns) => vec![Input::Table { name, batches: batches(columns) }],
        }
    }
}

fn batches(columns: Vec<(String, Vec<Datum>)>) -> Vec<TextRows> {
    const BATCH_ROWS: usize = 400;
    let names: Vec<Arc<str>> = columns.iter().map(|(name, _)| name.as_str().into()).collect();
    let count = columns.first().map_or(0, |(_, values)| values.len());
    let mut columns: Vec<_> = columns.into_iter().map(|(_, values)| values.into_iter()).collect();
    let mut batches = Vec::new();
    for start in (0..count).step_by(BATCH_ROWS) {
        let mut rows = TextRows::new(names.clone());
        for _ in start..count.min(start + BATCH_ROWS) {
            for (column, values) in columns.iter_mut().enumerate() {
                rows.push(column, values.next().map_or(Value::Null, Value::owning));
            }
            rows.end_row(0);
        }
        batches.push(rows);
    }
    batches
}

/// The files of a folder as the command lists them, and the subfolders that it leaves out.
pub fn list_folder(folder: &Path, recursive: bool) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    Listing::of(folder, recursive).map(|listing| (listing.files, listing.subfolders))
}

pub struct Dataset {
    pub shape: Shape,
    pub puzzles: Vec<u8>,
    /// Empty if no record has one.
    pub solutions: Vec<u8>,
    /// The other columns. One may be short, if the last records lack it.
    pub columns: Vec<(String, Vec<Datum>)>,
    /// A JSON object that says how it was read or made.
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

/// Gathers pieces into whole arrays and columns.
#[derive(Default)]
struct Collector {
    shape: Option<Shape>,
    puzzles: Vec<u8>,
    solutions: Vec<u8>,
    malformed: Vec<(usize, String)>,
    columns: Vec<(String, Vec<Datum>)>,
    columns_by_name: HashMap<String, usize>,
}

impl Collector {
    fn add(&mut self, piece: Piece<'_>) -> Result<()> {
        let (records, size) = (piece.records, piece.records.shape.cell_count());
        let shape = *self.shape.get_or_insert(records.shape);
        records.grids().require_shape(shape).map_err(|error| error.at(piece.place(0)))?;
        let before = self.puzzles.len() / size;
        if !records.solutions.is_empty() {
            self.solutions.resize(self.puzzles.len(), 0);
            self.solutions.extend_from_slice(&records.solutions);
        }
        self.puzzles.extend_from_slice(&records.puzzles);
        for &index in &records.malformed {
            self.puzzles[(before + index) * size..][..size].fill(MALFORMED_CELL);
            let fault = records.fault(index).unwrap_or_default();
            self.malformed.push((before + index, format!("{}: {fault}", piece.place(index))));
        }
        let Some(source) = &records.source else { return Ok(()) };
        for index in 0..records.len() {
            let row = source.row(index);
            for (column, value) in row.values().filter(|(column, _)| source.is_other_column(*column)) {
                let values = self.column(row.name(column));
                values.resize(before + index, Datum::Null);
                values.push(value.into_datum());
            }
        }
        Ok(())
    }

    fn column(&mut self, name: &str) -> &mut Vec<Datum> {
        let at = self.columns_by_name.get(name).copied().unwrap_or_else(|| {
            self.columns_by_name.insert(name.to_owned(), self.columns.len());
            self.columns.push((name.to_owned(), Vec::new()));
            self.columns.len() - 1
        });
        &mut self.columns[at].1
    }
}

impl Runner {
    pub fn read(&self, origin: Origin, reading: &Reading, keep_columns: bool) -> Result<Dataset> {
        let may_be_empty = matches!(origin, Origin::FolderMember(_));
        let reader = reading.reader(origin, if keep_columns { Keep::OtherColumns } else { Keep::Grids })?;
        let (log, mut collector) = (NoteLog::new(&Unobserved), Collector::default());
        let reads = match feed(reader, &self.0, &log, no_work, |piece, ()| collector.add(piece)) {
            Err(error) if may_be_empty && error.is_no_grid() => Default::default(),
            reads => reads?,
        };
        let Collector { shape, puzzles, mut solutions, malformed, columns, .. } = collector;
        if !solutions.is_empty() {
            solutions.resize(puzzles.len(), 0);
        }
        let about = json!({
            "malformed": malformed,
            "read": json::reads(&reads),
            "needed_columns": reads.0.first().map(|read| &read.layout.needed_columns),
            "notes": log.into_notes(),
        });
        Ok(Dataset {
            shape: shape.unwrap_or(Shape::CLASSIC),
            puzzles,
            solutions,
            columns,
            about: about.to_string(),
        })
    }

    pub fn generate(&self, request: Request) -> Result<Dataset> {
        let Request { count, shape, solved, first_cell, faulty, .. } = request;
        let recipe = Recipe {
            shape,
            seed: request.seed.unwrap_or_else(random_seed),
            solved,
            first_cell,
            difficulty: request.difficulty.map(|name| name.parse()).transpose()?,
            symmetry: request.symmetry.parse()?,
        };
        let (mut puzzles, mut solutions) = (Vec::new(), Vec::new());
        Generate { recipe, count, faulty }.run(&self.0, &Unobserved, |made| {
            puzzles.extend_from_slice(&made.puzzle);
            solutions.extend_from_slice(&made.solution);
            Ok(())
        })?;
        let about = json!({"seed": recipe.seed}).to_string();
        Ok(Dataset { shape, puzzles, solutions, columns: Vec::new(), about })
    }

    /// The command's JSON lines.
    pub fn audit(
        &self,
        origin: Origin,
        against: Option<Origin>,
        reading: &Reading,
        rate_difficulty: bool,
    ) -> Result<Vec<u8>> {
        let options = reading.options()?.for_comparing(None);
        let against = against.map(|origin| Reader::new(origin.inputs(), options)).transpose()?;
        let job = Audit { reader: reading.reader(origin, Keep::Grids)?, against, rate_difficulty };
        let mut lines = Vec::new();
        let write = |finding: Finding<'_>| {
            if finding.is_clean() { Ok(()) } else { json::write_line(&mut lines, &finding.json()) }
        };
        let (summary, tally) = job.run(&self.0, &Unobserved, None, write)?;
        json::write_line(&mut lines, &tally.json(&summary))?;
        Ok(lines)
    }

    /// The command's JSON lines.
    pub fn score(
        &self,
        truth: Origin,
        answers: Origin,
        reading: &Reading,
        column: Option<String>,
        all: bool,
    ) -> Result<Vec<u8>> {
        let answers = Reader::new(answers.inputs(), reading.options()?.for_answers(column))?;
        let mut lines = Vec::new();
        let write =
            |grade: score::Grade<'_>| if all { json::write_line(&mut lines, &grade.json()) } else { Ok(()) };
        let score = score::run(reading.reader(truth, Keep::Grids)?, answers, &self.0, &Unobserved, write)?;
        json::write_line(&mut lines, &score.json())?;
        Ok(lines)
    }
}
