//! What Python passes in. Each struct takes the attributes of the dataclass of the same name.

use std::path::PathBuf;

use ninefold::__private::embed::{self, Arrays, Origin, Puzzles};
use ninefold::Shape;
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::interrupt::exception;
use crate::values::field_from_python;

/// The rows and columns of a box.
pub type Boxes = (usize, usize);

pub fn to_shape((rows, columns): Boxes) -> PyResult<Shape> {
    Shape::with_boxes(rows, columns).map_err(exception)
}

#[derive(FromPyObject)]
pub struct Grids<'py> {
    boxes: Boxes,
    puzzles: PyReadonlyArray1<'py, u8>,
    solutions: Option<PyReadonlyArray1<'py, u8>>,
}

impl Grids<'_> {
    fn arrays(&self) -> PyResult<Arrays<'_>> {
        let solutions = self.solutions.as_ref().map(|cells| cells.as_slice()).transpose()?;
        Ok(Arrays { shape: to_shape(self.boxes)?, puzzles: self.puzzles.as_slice()?, solutions })
    }
}

#[derive(FromPyObject)]
pub enum Source<'py> {
    Grids(Grids<'py>),
    Table { columns: Vec<(String, Vec<Bound<'py, PyAny>>)> },
    FolderMember { path: PathBuf },
    Paths(Vec<PathBuf>),
}

impl Source<'_> {
    pub fn origin(&self) -> PyResult<Origin> {
        match self {
            Self::Grids(grids) => {
                let Arrays { shape, puzzles, solutions } = grids.arrays()?;
                Ok(Origin::Cells {
                    shape,
                    puzzles: puzzles.to_vec(),
                    solutions: solutions.map(<[u8]>::to_vec),
                })
            }
            Self::Table { columns } => {
                let mut table = Vec::new();
                for (name, values) in columns {
                    table
                        .push((name.clone(), values.iter().map(field_from_python).collect::<PyResult<_>>()?));
                }
                Ok(Origin::Table(table))
            }
            Self::FolderMember { path } => Ok(Origin::FolderMember(path.clone())),
            Self::Paths(paths) => Ok(Origin::Paths(paths.clone())),
        }
    }

    /// Grids are judged where they lie, and anything else is read.
    pub fn puzzles(&self, reading: Option<Reading>) -> PyResult<Puzzles<'_>> {
        if let Self::Grids(grids) = self {
            return grids.arrays().map(Puzzles::Arrays);
        }
        let options = reading.map(Reading::options).transpose()?.unwrap_or_default();
        Ok(Puzzles::Read(self.origin()?, Box::new(options)))
    }
}

#[derive(FromPyObject)]
pub struct Reading {
    format: Option<String>,
    boxes: Option<Boxes>,
    mixed: bool,
    symbols: Option<String>,
    puzzle_column: Option<String>,
    solution_column: Option<String>,
    solutions_file: Option<PathBuf>,
    ignore_solutions: bool,
    offset: Option<i16>,
    encoding: Option<String>,
    strict: bool,
    recursive: bool,
}

impl Reading {
    pub fn options(self) -> PyResult<embed::Reading> {
        Ok(embed::Reading {
            format: self.format,
            shape: self.boxes.map(to_shape).transpose()?,
            mixed: self.mixed,
            symbols: self.symbols,
            puzzle_column: self.puzzle_column,
            solution_column: self.solution_column,
            solutions_file: self.solutions_file,
            ignore_solutions: self.ignore_solutions,
            offset: self.offset,
            encoding: self.encoding,
            strict: self.strict,
            recursive: self.recursive,
        })
    }
}
