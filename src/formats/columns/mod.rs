//! Which columns of a table hold the grids. CSV, JSON, Parquet and spreadsheets share this.

mod names;
mod sample;

use std::ops::Range;
use std::sync::Arc;

use super::cells::{self, Decoded};
use super::{Codec, Format, Layout, ReadOptions, Records};
use crate::error::{Error, Result};
use crate::grid::Shape;
pub(super) use names::{names_a_grid, names_a_puzzle, names_a_solution};
use sample::Sample;

/// The roles of a table's columns. A grid is in one column, or has a column for each cell.
#[derive(Clone, Debug)]
pub(super) struct Columns {
    pub codec: Codec,
    pub names: Vec<Arc<str>>,
    pub puzzle: Range<usize>,
    pub solution: Option<Range<usize>>,
    ignore_solution: bool,
    /// In a table without solutions, the columns that were empty at first, and may yet hold some.
    pub vacant: Vec<usize>,
}

impl Columns {
    /// Enough for a puzzle and a solution of side 25, cell by cell, and more.
    pub const MOST: usize = 2000;

    /// One column of grids, which has no name.
    pub fn single(texts: &[&str], options: &ReadOptions) -> Result<Self> {
        let codec = Codec::for_grids(texts, options)?;
        codec.require_decided()?;
        Ok(Self {
            codec,
            names: vec!["puzzle".into()],
            puzzle: 0..1,
            solution: None,
            ignore_solution: true,
            vacant: Vec::new(),
        })
    }

    pub fn grid_columns(&self) -> impl Iterator<Item = usize> + use<> {
        self.puzzle.clone().chain(self.solution.clone().unwrap_or_default())
    }

    /// Decides from the names and the first rows. `None` if no column holds grids.
    pub fn choose(names: &[String], rows: &[Vec<String>], options: &ReadOptions) -> Result<Option<Self>> {
        let sample = Sample { names, rows };
        let (puzzle, solution, codec) =
            if let Some((puzzle, solution)) = sample.whole_grid_columns(options)? {
                if Some(puzzle) == solution {
                    return Err(Error::invalid("--puzzle-column and --solution-column name the same column"));
                }
                let texts: Vec<&str> =
                    [Some(puzzle), solution].into_iter().flatten().flat_map(|at| sample.values(at)).collect();
                (puzzle..puzzle + 1, solution.map(|at| at..at + 1), Codec::for_grids(&texts, options)?)
            } else if let Some((puzzle, solution)) = sample.cell_columns(options)? {
                let shape = options.fixed_shape()?.map_or_else(|| Shape::new(puzzle.len().isqrt()), Ok)?;
                let spans = || [Some(&puzzle), solution.as_ref()].into_iter().flatten();
                let grids = rows.iter().flat_map(|row| spans().filter_map(|span| row.get(span.clone())));
                let groups: Vec<Vec<&str>> =
                    grids.map(|cells| cells.iter().map(|cell| cell.trim()).collect()).collect();
                (puzzle.clone(), solution.clone(), Codec::infer(shape, &groups, options)?)
            } else {
                return Ok(None);
            };
        let open = solution.is_none() && !options.ignore_solutions && !options.names_columns();
        let vacant = (0..names.len())
            .filter(|at| open && !puzzle.contains(at) && sample.values(*at).next().is_none())
            .collect();
        let names = names.iter().map(|name| name.as_str().into()).collect();
        Ok(Some(Self { codec, names, puzzle, solution, ignore_solution: options.ignore_solutions, vacant }))
    }

    /// Like [`choose`](Self::choose), for a format that can be nothing but a table.
    pub fn require(names: &[String], rows: &[Vec<String>], options: &ReadOptions) -> Result<Self> {
        let columns = Self::choose(names, rows, options)?;
        let columns =
            columns.ok_or_else(|| Error::invalid("no column holds grids; name one with --puzzle-column"))?;
        columns.codec.require_decided()?;
        Ok(columns)
    }

    /// The solution's columns, unless solutions are to be ignored.
    pub fn claim(&self) -> Option<Range<usize>> {
        self.solution.clone().filter(|_| !self.ignore_solution)
    }

    pub fn others(&self) -> impl Iterator<Item = usize> {
        let is_grid = |at: &usize| {
            self.puzzle.contains(at) || self.solution.as_ref().is_some_and(|span| span.contains(at))
        };
        (0..self.names.len()).filter(move |at| !is_grid(at))
    }

    pub fn layout(&self, format: Format) -> Layout {
        let name = |span: &Range<usize>| match span.len() {
            1 => self.names[span.start].to_string(),
            _ => format!("{} to {}", self.names[span.start], self.names[span.end - 1]),
        };
        Layout {
            puzzle_column: Some(name(&self.puzzle)),
            solution_column: self.claim().as_ref().map(name),
            has_other_columns: self.others().next().is_some(),
            ..Layout::new(format, &self.codec)
        }
    }

    /// Adds the record that a row's fields make. A field past the row's end counts as empty.
    pub fn push(&self, line: u64, fields: &[impl AsRef<str>], records: &mut Records) {
        let field = |at: usize| fields.get(at).map_or("", AsRef::as_ref);
        let decode = |span: Range<usize>, is_claim: bool| -> Decoded<Vec<u8>> {
            let mut grid = Vec::with_capacity(self.codec.shape.cell_count());
            if span.len() == 1 && is_claim {
                self.codec.decode_claim(field(span.start), &mut grid)?;
            } else if span.len() == 1 {
                self.codec.decode(field(span.start), &mut grid)?;
            } else if fields.len() < span.end {
                return Err(format!("{} fields, expected {}", fields.len(), self.names.len()));
            } else {
                self.codec.push_cells(&span.map(|at| field(at).trim()).collect::<Vec<_>>(), &mut grid)?;
            }
            Ok(grid)
        };
        let late = || {
            self.vacant
                .iter()
                .find(|&&at| could_be_grid(field(at)) || cells::resembles_grid(field(at), &self.codec))
        };
        let claim = self.claim().or_else(|| late().map(|&at| at..at + 1));
        let both = decode(self.puzzle.clone(), false)
            .and_then(|puzzle| Ok((puzzle, claim.map(|span| decode(span, true)).transpose()?)));
        match both {
            Ok((puzzle, solution)) => records.push(line, &puzzle, solution.as_deref()),
            Err(fault) => records.push_malformed(
                line,
                fault,
                &self.puzzle.clone().map(field).collect::<Vec<_>>().join(" "),
            ),
        }
    }
}

/// Whether a field could be a whole grid, or what a spreadsheet left of one.
pub(super) fn could_be_grid(text: &str) -> bool {
    let text = text.trim();
    cells::is_scientific(text) || text.len() >= 16 && cells::shape_of(text).is_some()
}

/// The name of a column that has none.
pub(super) fn unnamed(index: usize) -> String {
    format!("column_{}", index + 1)
}
