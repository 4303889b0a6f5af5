//! The tests: new ones, or those that a key lists.

use std::collections::HashSet;
use std::path::Path;

use crate::check::Status;
use crate::engine::Call;
use crate::error::{Error, Result};
use crate::formats::write::csv::without_guard;
use crate::formats::{RECORD_LIMIT, read_small_table};
use crate::generate::{Defect, FaultMaker, Generator, broken_unit_names};
use crate::model::Shape;
use crate::words::{Named, quoted};

pub(crate) struct GridTest {
    /// What a report calls it.
    pub title: String,
    /// The name of the copy that a program gets. It says nothing about the fault.
    pub file_name: String,
    pub text: Vec<u8>,
    pub is_valid: bool,
    /// Its kind of fault.
    pub fault: String,
    /// The broken units, as in `row 4; row 6`.
    pub units: String,
    /// Unless it is a user's file that cannot be read as a grid.
    pub grid: Option<(Shape, Vec<u8>)>,
}

impl GridTest {
    /// `write` gives the text of a grid.
    pub fn generate(
        call: Call<'_>,
        generator: &Generator,
        (count, faults): (u64, &[Defect]),
        extension: &str,
        write: impl Fn(&[u8]) -> Result<Vec<u8>> + Sync,
    ) -> Result<Vec<Self>> {
        let (shape, mut maker, mut tests) = (generator.rules.shape(), FaultMaker::new(generator), Vec::new());
        call.generate(generator, count, |made| {
            let fault = faults[tests.len() % faults.len()];
            let cells = maker.grid_with(fault, &made.puzzle)?;
            tests.push(Self {
                title: format!("test {}", tests.len() + 1),
                file_name: format!("grid.{extension}"),
                text: write(&cells)?,
                is_valid: fault == Defect::None,
                fault: fault.name().to_owned(),
                units: broken_unit_names(shape, &cells),
                grid: Some((shape, cells)),
            });
            Ok(())
        })?;
        Ok(tests)
    }

    /// The key needs the columns `file` and `status`, and may have `fault` and `units`.
    pub fn all_of_key(key: &Path) -> Result<Vec<Self>> {
        let in_key = |error: Error| error.in_file(key.display());
        let mut rows = read_small_table(key).map_err(in_key)?.into_iter();
        let place_in =
            |names: &[String], name: &str| names.iter().position(|own| own.trim().eq_ignore_ascii_case(name));
        // Titles and Excel's `sep=` may stand above the header.
        let header = rows.find(|(_, names)| place_in(names, "file").and(place_in(names, "status")).is_some());
        let (_, names) =
            header.ok_or_else(|| in_key(Error::invalid("a key needs the columns file and status")))?;
        let column = |name: &str| place_in(&names, name);
        let (mut tests, mut files) = (Vec::new(), HashSet::new());
        for (line, fields) in rows {
            let field = |name| {
                column(name).and_then(|at| fields.get(at)).map_or("", |text| without_guard(text).trim())
            };
            let test = if fields.len() > names.len() {
                Err(Error::invalid("this row has more fields than the header"))
            } else if !files.insert(field("file").to_owned()) {
                Err(Error::invalid(format_args!(
                    "{} stands twice, but each test needs a file of its own; put {{n}} in -o",
                    quoted(field("file"))
                )))
            } else {
                Self::of_row(key, ["file", "status", "fault", "units"].map(field))
            };
            tests.push(test.map_err(|error| error.about(format_args!("{}:{line}", key.display())))?);
        }
        if tests.is_empty() { Err(in_key(Error::invalid("this key lists no test"))) } else { Ok(tests) }
    }

    fn of_row(key: &Path, [file, status, fault, units]: [&str; 4]) -> Result<Self> {
        let failures = [Status::Conflict, Status::Incomplete, Status::Malformed].map(Status::name);
        let is_valid = match &*status.to_lowercase() {
            "valid" => true,
            other if other == "invalid" || failures.contains(&other) => false,
            _ => {
                return Err(Error::invalid(format_args!(
                    "{} is none of valid, invalid, {}",
                    quoted(status),
                    failures.join(", ")
                )));
            }
        };
        // `generate` names files as seen from where it ran, and a key may have been moved together with them.
        let beside_key = key.with_file_name("").join(file);
        let path = if beside_key.is_file() { &beside_key } else { Path::new(file) };
        let about_file = |error: std::io::Error| Error::from(error).about(quoted(file));
        if path.metadata().map_err(about_file)?.len() > RECORD_LIMIT as u64 || !path.is_file() {
            return Err(Error::invalid(format_args!("{} is not a file of at most 1 MiB", quoted(file))));
        }
        let text = std::fs::read(path).map_err(about_file)?;
        let grid = std::str::from_utf8(&text).ok().and_then(|text| text.parse::<crate::model::Grid>().ok());
        let usual_fault = if is_valid { Defect::None.name() } else { "invalid" };
        Ok(Self {
            title: file.to_owned(),
            file_name: format!("grid.{}", path.extension().map_or("txt".into(), |own| own.to_string_lossy())),
            text,
            is_valid,
            fault: if fault.is_empty() { usual_fault } else { fault }.to_owned(),
            units: units.to_owned(),
            grid: grid.map(|grid| (grid.shape(), grid.cells().to_vec())),
        })
    }
}
