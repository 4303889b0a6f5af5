//! The files that `check` and `audit` write beside their results, for the command and for Python.

use std::io;
use std::path::{Path, PathBuf};

use super::args::write_options;
use super::output::Output;
use super::staging::Staged;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::formats::write::WriteOptions;
use crate::formats::{Format, Keep, Reader, extension};
use crate::jobs::{Listener, Observer, Summary};
use crate::report::{ReportKind, RowChoice};

/// The files that are asked for.
#[derive(Default)]
pub(crate) struct ReportPaths(Vec<(PathBuf, ReportKind)>);

impl ReportPaths {
    /// Each file's format is what its name says.
    pub fn new(
        failed: Option<&Path>,
        reports: &[PathBuf],
        keep_formulas: bool,
        engine: &Engine,
    ) -> Result<Self> {
        let mut paths = Self::default();
        if let Some(path) = failed {
            let format = extension(path).is_empty().then_some(Format::Csv);
            let options =
                write_options(format, Some(path), engine).map_err(|error| error.in_file(path.display()))?;
            let options = WriteOptions { keep_columns: true, keep_formulas, ..options };
            paths.0.push((path.to_owned(), ReportKind::Rows(RowChoice::Failed, options)));
        }
        for path in reports {
            let kind = match extension(path).as_str() {
                "html" | "htm" => ReportKind::Html,
                "" if path.starts_with("/dev") => ReportKind::Html,
                "xml" => ReportKind::Junit,
                _ => {
                    let cause = "a report's name must end in .html for a page, or in .xml for JUnit";
                    return Err(Error::invalid(cause).in_file(path.display()));
                }
            };
            paths.0.push((path.clone(), kind));
        }
        Ok(paths)
    }

    pub fn add_clean(&mut self, path: &Path, options: WriteOptions) {
        self.0.push((path.to_owned(), ReportKind::Rows(RowChoice::Clean, options)));
    }

    pub fn add_pictures(&mut self, path: &Path, options: WriteOptions) {
        self.0.push((path.to_owned(), ReportKind::Pictures(options)));
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|(path, _)| path.as_path())
    }

    /// What the reader must keep of each row.
    pub fn rows_needed(&self) -> Keep {
        self.0.iter().map(|(_, kind)| kind.rows_needed()).max().unwrap_or(Keep::Grids)
    }

    pub fn open(self, inputs: &[&Reader]) -> Result<ReportFiles> {
        let open = |(path, kind): (PathBuf, _)| Ok((Output::open_file(&path, inputs)?, kind));
        Ok(ReportFiles { files: self.0.into_iter().map(open).collect::<Result<_>>()?, github: None })
    }
}

pub(crate) struct ReportFiles {
    files: Vec<(Output, ReportKind)>,
    /// Where GitHub's annotations go, if they are wanted.
    pub github: Option<Box<dyn io::Write + Send>>,
}

impl ReportFiles {
    pub fn listeners<'a>(&'a mut self, observer: &'a dyn Observer) -> Result<Vec<Box<dyn Listener + 'a>>> {
        let files = self.files.iter_mut().map(|(file, kind)| kind.listener(file, observer));
        files.chain(self.github.iter_mut().map(|out| ReportKind::Github.listener(out, observer))).collect()
    }

    /// If a file could not be read, this publishes only the reports that say so, and returns the error.
    pub fn stage(self, summary: &Summary) -> Result<Staged> {
        let mut staged = Staged::default();
        for (file, kind) in self.files {
            if summary.read_error.is_none() || kind.tells_of_errors() {
                file.stage(&mut staged)?;
            }
        }
        match summary.require_all_read() {
            Ok(()) => Ok(staged),
            Err(error) => staged.publish().and(Err(error)),
        }
    }
}
