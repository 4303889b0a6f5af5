//! `ninefold._native`: the thin layer between Python and the library's jobs.

mod inputs;
mod interrupt;
mod values;

use std::ffi::OsString;
use std::path::PathBuf;

use ninefold::__private::embed::{self, Dataset, Puzzles, Request, Runner};
use ninefold::{Expect, Shape, Status};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyDict;

use inputs::{Boxes, Reading, Source, to_shape};
use interrupt::{exception, interruptible};

type Cells<'py> = Bound<'py, PyArray1<u8>>;
/// The boxes, the puzzles, the solutions, the other columns, and JSON that says how they were read.
type Loaded<'py> = (Boxes, Cells<'py>, Cells<'py>, Bound<'py, PyDict>, String);

fn to_boxes(shape: Shape) -> Boxes {
    (shape.box_rows(), shape.box_columns())
}

fn loaded(py: Python<'_>, dataset: Dataset) -> PyResult<Loaded<'_>> {
    let columns = PyDict::new(py);
    for (name, values) in dataset.columns {
        columns.set_item(name, values::list_to_python(py, &values)?)?;
    }
    let (puzzles, solutions) = (dataset.puzzles.into_pyarray(py), dataset.solutions.into_pyarray(py));
    Ok((to_boxes(dataset.shape), puzzles, solutions, columns, dataset.about))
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

    fn check<'py>(
        &self,
        py: Python<'py>,
        source: Source<'py>,
        reading: Option<Reading>,
        expect: &str,
    ) -> PyResult<Cells<'py>> {
        let (puzzles, expect) = (source.puzzles(reading)?, expect.parse().map_err(exception)?);
        let is_small = matches!(&puzzles, Puzzles::Arrays(arrays) if arrays.puzzles.len() < 1 << 22);
        let work = |runner: &Runner| runner.check(puzzles, expect);
        let statuses = if is_small && matches!(expect, Expect::Consistent | Expect::Solved) {
            py.detach(|| work(&self.runner)).map_err(exception)
        } else {
            interruptible(py, &self.runner, work)
        };
        Ok(statuses?.into_pyarray(py))
    }

    fn solve<'py>(
        &self,
        py: Python<'py>,
        source: Source<'py>,
        reading: Option<Reading>,
        unique: bool,
    ) -> PyResult<(Cells<'py>, Cells<'py>)> {
        let puzzles = source.puzzles(reading)?;
        let (statuses, solutions) = interruptible(py, &self.runner, |runner| runner.solve(puzzles, unique))?;
        Ok((statuses.into_pyarray(py), solutions.into_pyarray(py)))
    }

    fn examine<'py>(
        &self,
        py: Python<'py>,
        source: Source<'py>,
        reading: Option<Reading>,
        expect: &str,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (puzzles, expect) = (source.puzzles(reading)?, expect.parse().map_err(exception)?);
        interruptible(py, &self.runner, |runner| runner.examine(puzzles, expect))?.into_pyobject(py)
    }

    fn read<'py>(
        &self,
        py: Python<'py>,
        source: Source<'py>,
        reading: Reading,
        columns: bool,
    ) -> PyResult<Loaded<'py>> {
        let (origin, options) = (source.origin()?, reading.options()?);
        loaded(py, interruptible(py, &self.runner, |runner| runner.read(origin, &options, columns))?)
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
        loaded(py, interruptible(py, &self.runner, |runner| runner.generate(request))?)
    }

    fn audit(
        &self,
        py: Python<'_>,
        source: Source<'_>,
        against: Option<Source<'_>>,
        reading: Reading,
        rate: bool,
    ) -> PyResult<Vec<u8>> {
        let (origin, options) = (source.origin()?, reading.options()?);
        let against = against.map(|source| source.origin()).transpose()?;
        interruptible(py, &self.runner, |runner| runner.audit(origin, against, &options, rate))
    }

    fn score(
        &self,
        py: Python<'_>,
        truth: Source<'_>,
        answers: Source<'_>,
        reading: Reading,
        column: Option<String>,
        each: bool,
    ) -> PyResult<Vec<u8>> {
        let (truth, answers, options) = (truth.origin()?, answers.origin()?, reading.options()?);
        interruptible(py, &self.runner, |runner| runner.score(truth, answers, &options, column, each))
    }
}

#[pyfunction]
fn list_folder(folder: PathBuf, recursive: bool) -> PyResult<(Vec<PathBuf>, Vec<PathBuf>)> {
    embed::list_folder(&folder, recursive).map_err(exception)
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
    offset: Option<i16>,
    solutions: bool,
) -> PyResult<(Boxes, Cells<'_>)> {
    let (texts, shape): (Vec<_>, _) =
        (texts.iter().map(|text| text.as_deref()).collect(), boxes.map(to_shape).transpose()?);
    let (shape, cells) =
        py.detach(|| embed::decode_texts(&texts, shape, symbols, offset, solutions)).map_err(exception)?;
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
    module.add_function(wrap_pyfunction!(list_folder, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)
}
