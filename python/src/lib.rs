//! `ninefold._native`: the thin layer between Python and the library's jobs.

mod interrupt;

use std::ffi::OsString;
use std::path::PathBuf;

use ninefold::__private::embed::{self, Arrays, Dataset, Origin, Reading, Request, Runner};
use ninefold::{Expect, Shape, Status};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};

use interrupt::{exception, interruptible};

type Cells<'py> = Bound<'py, PyArray1<u8>>;
/// The rows and columns of a box.
type Boxes = (usize, usize);
/// The boxes, the puzzles, the solutions, and JSON with the rest.
type Loaded<'py> = (Boxes, Cells<'py>, Cells<'py>, String);

fn to_shape((rows, columns): Boxes) -> PyResult<Shape> {
    Shape::with_boxes(rows, columns).map_err(exception)
}

fn to_boxes(shape: Shape) -> Boxes {
    (shape.box_rows(), shape.box_columns())
}

fn loaded(py: Python<'_>, dataset: Dataset) -> Loaded<'_> {
    (
        to_boxes(dataset.shape),
        dataset.puzzles.into_pyarray(py),
        dataset.solutions.into_pyarray(py),
        dataset.about,
    )
}

/// The attributes of `ninefold._grids.Grids`.
#[derive(FromPyObject)]
struct Grids<'py> {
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
enum Source {
    Memory(PyBackedBytes),
    Paths(Vec<PathBuf>),
}

impl From<Source> for Origin {
    fn from(source: Source) -> Self {
        match source {
            Source::Memory(bytes) => Self::Memory(bytes.to_vec()),
            Source::Paths(paths) => Self::Paths(paths),
        }
    }
}

/// The format, the boxes, the symbols, the puzzles' column and the solutions' column.
#[derive(FromPyObject)]
struct Overrides(Option<String>, Option<Boxes>, Option<String>, Option<String>, Option<String>);

impl Overrides {
    fn reading(self) -> PyResult<Reading> {
        let Self(format, boxes, symbols, puzzle_column, solution_column) = self;
        Ok(Reading {
            format,
            shape: boxes.map(to_shape).transpose()?,
            symbols,
            puzzle_column,
            solution_column,
        })
    }
}

/// The threads and the search budget of one call.
#[pyclass(frozen, module = "ninefold._native")]
struct Job {
    runner: Runner,
    timeout: f64,
}

#[pymethods]
impl Job {
    #[new]
    fn new(threads: Option<usize>, timeout: f64) -> PyResult<Self> {
        Ok(Self { runner: Runner::new(threads, timeout).map_err(exception)?, timeout })
    }

    fn one(
        &self,
        py: Python<'_>,
        grid: &str,
        solution: Option<&str>,
        boxes: Option<Boxes>,
        expect: &str,
        solving: bool,
    ) -> PyResult<String> {
        let (shape, expect) = (boxes.map(to_shape).transpose()?, expect.parse().map_err(exception)?);
        let work = |runner: &Runner| runner.one(grid, solution, shape, expect, solving);
        // Nearly every grid is done before a thread could start to watch for Ctrl-C.
        match py.detach(|| work(&Runner::new(Some(1), self.timeout.min(0.05))?)).map_err(exception)? {
            (Status::Timeout, _) => interruptible(py, &self.runner, work).map(|(_, record)| record),
            (_, record) => Ok(record),
        }
    }

    fn check<'py>(&self, py: Python<'py>, grids: Grids<'py>, expect: &str) -> PyResult<Cells<'py>> {
        let (arrays, expect) = (grids.arrays()?, expect.parse().map_err(exception)?);
        let work = |runner: &Runner| runner.check(arrays, expect);
        let brief = arrays.puzzles.len() < 1 << 22 && matches!(expect, Expect::Consistent | Expect::Solved);
        let statuses = if brief {
            py.detach(|| work(&self.runner)).map_err(exception)
        } else {
            interruptible(py, &self.runner, work)
        };
        Ok(statuses?.into_pyarray(py))
    }

    fn solve<'py>(
        &self,
        py: Python<'py>,
        grids: Grids<'py>,
        unique: bool,
    ) -> PyResult<(Cells<'py>, Cells<'py>)> {
        let arrays = grids.arrays()?;
        let (statuses, solutions) = interruptible(py, &self.runner, |runner| runner.solve(arrays, unique))?;
        Ok((statuses.into_pyarray(py), solutions.into_pyarray(py)))
    }

    fn examine<'py>(&self, py: Python<'py>, grids: Grids<'py>, expect: &str) -> PyResult<Bound<'py, PyAny>> {
        let (arrays, expect) = (grids.arrays()?, expect.parse().map_err(exception)?);
        interruptible(py, &self.runner, |runner| runner.examine(arrays, expect))?.into_pyobject(py)
    }

    fn read<'py>(
        &self,
        py: Python<'py>,
        source: Source,
        overrides: Overrides,
        columns: bool,
        solutions: bool,
    ) -> PyResult<Loaded<'py>> {
        let reading = overrides.reading()?;
        Ok(loaded(
            py,
            interruptible(py, &self.runner, |runner| {
                runner.read(source.into(), reading, columns, solutions)
            })?,
        ))
    }

    /// `kind` is whether to make complete grids, their first cell, and the faulty share.
    fn generate<'py>(
        &self,
        py: Python<'py>,
        count: u64,
        seed: Option<u64>,
        boxes: Boxes,
        kind: (bool, Option<u8>, f64),
        style: (Option<String>, String),
    ) -> PyResult<Loaded<'py>> {
        let ((solved, first_cell, faulty), (difficulty, symmetry)) = (kind, style);
        let request = Request {
            count,
            seed,
            shape: to_shape(boxes)?,
            solved,
            first_cell,
            difficulty,
            symmetry,
            faulty,
        };
        Ok(loaded(py, interruptible(py, &self.runner, |runner| runner.generate(request))?))
    }

    fn audit(
        &self,
        py: Python<'_>,
        source: Source,
        against: Option<Source>,
        overrides: Overrides,
        rate: bool,
    ) -> PyResult<(Vec<u8>, Vec<String>)> {
        let reading = overrides.reading()?;
        interruptible(py, &self.runner, |runner| {
            runner.audit(source.into(), against.map(Origin::from), reading, rate)
        })
    }

    fn score(
        &self,
        py: Python<'_>,
        truth: Source,
        answers: Source,
        overrides: Overrides,
        column: Option<String>,
        each: bool,
    ) -> PyResult<(Vec<u8>, Vec<String>)> {
        let reading = overrides.reading()?;
        interruptible(py, &self.runner, |runner| {
            runner.score(truth.into(), answers.into(), reading, column, each)
        })
    }
}

#[pyfunction]
fn boxes_of(size: Option<usize>, name: Option<&str>) -> PyResult<Option<Boxes>> {
    Ok(embed::shape(size, name).map_err(exception)?.map(to_boxes))
}

#[pyfunction]
fn decode(
    py: Python<'_>,
    texts: Vec<Option<PyBackedStr>>,
    boxes: Option<Boxes>,
    symbols: Option<String>,
    solutions: bool,
) -> PyResult<(Boxes, Cells<'_>)> {
    let (texts, shape): (Vec<_>, _) =
        (texts.iter().map(|text| text.as_deref()).collect(), boxes.map(to_shape).transpose()?);
    let (shape, cells) =
        py.detach(|| embed::decode_texts(&texts, shape, symbols, solutions)).map_err(exception)?;
    Ok((to_boxes(shape), cells.into_pyarray(py)))
}

#[pyfunction]
fn lines(boxes: Boxes, cells: PyReadonlyArray1<'_, u8>) -> PyResult<Vec<Option<String>>> {
    Ok(embed::lines(to_shape(boxes)?, cells.as_slice()?))
}

#[pyfunction]
fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| ninefold::__private::run_command(arguments))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("STATUSES", embed::status_names())?;
    module.add("MALFORMED_CELL", embed::MALFORMED_CELL)?;
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Job>()?;
    module.add_function(wrap_pyfunction!(boxes_of, module)?)?;
    module.add_function(wrap_pyfunction!(decode, module)?)?;
    module.add_function(wrap_pyfunction!(lines, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)
}
