//! What a user can say about a file, and what was found out about it.

use super::allowance::Allowance;
use crate::error::{Error, Result};
use crate::grid::Shape;
use crate::simd::Level;
use crate::words::named_enum;

named_enum! {
    /// A way to store grids.
    pub(crate) enum Format {
        Line = "line",
        Blocks = "blocks",
        Grid = "grid",
        Csv = "csv",
        Jsonl = "jsonl",
        Npy = "npy",
        Parquet = "parquet",
        Json = "json",
        Lists = "lists",
        Xlsx = "xlsx",
    }
}

impl Format {
    /// The formats that have a writer.
    pub const WRITTEN: &[Self] =
        &[Self::Line, Self::Blocks, Self::Grid, Self::Csv, Self::Jsonl, Self::Npy, Self::Parquet];

    pub fn is_binary(self) -> bool {
        matches!(self, Self::Npy | Self::Parquet | Self::Xlsx)
    }

    /// Whether other columns can be written beside the grids.
    pub fn has_columns(self) -> bool {
        matches!(self, Self::Csv | Self::Jsonl | Self::Parquet)
    }

    /// The format to write a file in. An extension that promises one which has no writer is an error.
    pub fn for_path(path: &std::path::Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "csv" => Ok(Self::Csv),
            "jsonl" | "ndjson" => Ok(Self::Jsonl),
            "npy" => Ok(Self::Npy),
            "parquet" | "pq" => Ok(Self::Parquet),
            other @ ("json" | "tsv" | "xlsx" | "xls" | "npz" | "gz" | "zst" | "zip") => Err(Error::invalid(
                format_args!("there is no writer for .{other} files; choose a format with --to"),
            )),
            _ => Ok(Self::Line),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ReadOptions {
    pub from: Option<Format>,
    pub side: Option<usize>,
    pub boxes: Option<Shape>,
    pub symbols: Option<String>,
    /// The symbols to take where the content leaves them open.
    pub symbols_hint: Option<String>,
    pub puzzle_column: Option<String>,
    pub solution_column: Option<String>,
    /// Carry the other columns along, which costs an allocation for each field.
    pub keep_columns: bool,
    /// Do not read claimed solutions, so that a damaged one does no harm.
    pub ignore_solutions: bool,
    /// The file holds someone's answers, so an empty or garbled line keeps its place.
    pub answers: bool,
    /// The most bytes that may wait in a temporary file.
    pub spool_quota: u64,
    pub(crate) unpacking: Allowance,
    pub level: Level,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            from: None,
            side: None,
            boxes: None,
            symbols: None,
            symbols_hint: None,
            puzzle_column: None,
            solution_column: None,
            keep_columns: false,
            ignore_solutions: false,
            answers: false,
            spool_quota: super::spool::DEFAULT_QUOTA,
            unpacking: Allowance::new(u64::MAX),
            level: Level::best(),
        }
    }
}

impl ReadOptions {
    /// The shape that `--size`, `--box` or `--symbols` fix, if they agree.
    pub fn fixed_shape(&self) -> Result<Option<Shape>> {
        let by_symbols = self.symbols.as_ref().map(|symbols| symbols.chars().count());
        let sides =
            [("--size", self.side), ("--box", self.boxes.map(Shape::side)), ("--symbols", by_symbols)];
        let mut given = sides.into_iter().filter_map(|(flag, side)| Some((flag, side?)));
        let Some((flag, side)) = given.next() else { return Ok(None) };
        if let Some((other, differs)) = given.find(|&(_, other)| other != side) {
            return Err(Error::invalid(format_args!(
                "{flag} gives side {side}, but {other} gives {differs}"
            )));
        }
        self.boxes.map_or_else(|| Shape::new(side).map_err(|error| error.at(flag)), Ok).map(Some)
    }

    /// Without what is about one file's format and columns.
    fn of_grids_alone(&self) -> Self {
        Self { from: None, puzzle_column: None, solution_column: None, ..self.clone() }
    }

    /// For the set that an audit compares against, which is often of another format.
    pub fn for_comparing(&self, column: Option<String>) -> Self {
        Self { ignore_solutions: true, puzzle_column: column, ..self.of_grids_alone() }
    }

    pub fn for_answers(&self, column: Option<String>) -> Self {
        Self {
            answers: true,
            ignore_solutions: column.is_some(),
            puzzle_column: column,
            ..self.of_grids_alone()
        }
    }

    /// Limits what all the files read with these options may unpack to.
    pub fn unpacking_at_most(self, bytes: u64) -> Self {
        Self { unpacking: Allowance::new(bytes), ..self }
    }

    pub fn names_columns(&self) -> bool {
        self.puzzle_column.is_some() || self.solution_column.is_some()
    }
}

/// How a file is read. This is decided once, from its beginning, and shown in the summary.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layout {
    pub format: Format,
    pub shape: Shape,
    /// The symbols for 1, 2, 3 and so on, unless cells are plain numbers.
    pub symbols: Option<String>,
    pub puzzle_column: Option<String>,
    pub solution_column: Option<String>,
    pub has_other_columns: bool,
    /// The number of records that a header promises.
    pub promised: Option<u64>,
}

impl Layout {
    pub fn new(format: Format, codec: &super::Codec) -> Self {
        Self {
            format,
            shape: codec.shape,
            symbols: codec.alphabet.symbols(),
            puzzle_column: None,
            solution_column: None,
            has_other_columns: false,
            promised: None,
        }
    }
}
