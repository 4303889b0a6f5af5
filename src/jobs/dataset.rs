//! The public way to name files and to run jobs on them.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::audit::AuditJob;
use super::check::CheckJob;
use super::score::{ScoreJob, ScoreOptions};
use super::{
    AuditSummary, CheckedRecord, EachFailure, Finding, JudgingOptions, Record, Score, Summary, Unobserved,
};
use crate::cancel::Cancel;
use crate::check::Expect;
use crate::engine::Engine;
use crate::error::Result;
use crate::formats::{Cursor, Input, ReadOptions, ReadSettings, Reader};
use crate::model::{Rule, Shape};

/// A file or a folder of records, in any format that the command reads. Format, size and columns are detected
/// unless they are set. Nothing is opened until it is used.
///
/// ```no_run
/// for record in ninefold::Dataset::new("bank.csv").puzzle_column("question").records()? {
///     let record = record?;
///     match record.puzzle() {
///         Ok(puzzle) => println!("{puzzle}"),
///         Err(fault) => println!("record {}: {fault}", record.number()),
///     }
/// }
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Dataset {
    path: PathBuf,
    solutions: Option<PathBuf>,
    settings: ReadSettings,
}

impl Dataset {
    /// For a file, or for the files directly in a folder.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self { path: path.as_ref().to_owned(), solutions: None, settings: ReadSettings::default() }
    }

    /// The side and the boxes of the grids.
    pub fn shape(mut self, shape: Shape) -> Self {
        self.settings.boxes = Some(shape);
        self
    }

    /// The column with the puzzles, by name or by number from 1.
    pub fn puzzle_column(mut self, name: &str) -> Self {
        self.settings.puzzle_column = Some(name.to_owned());
        self
    }

    /// The column with the claimed solutions, or with the answers that are to be scored.
    pub fn solution_column(mut self, name: &str) -> Self {
        self.settings.solution_column = Some(name.to_owned());
        self
    }

    /// Takes the claimed solutions from another file, by position.
    pub fn solutions(mut self, path: impl AsRef<Path>) -> Self {
        self.solutions = Some(path.as_ref().to_owned());
        self
    }

    /// Arrays hold each digit plus this, and this for a blank.
    pub fn offset(mut self, offset: i16) -> Self {
        self.settings.offset = Some(offset);
        self
    }

    /// Adds a rule to every record.
    pub fn rule(mut self, rule: Rule) -> Self {
        self.settings.rules.push(rule);
        self
    }

    /// Reads subfolders too.
    pub fn recursive(mut self) -> Self {
        self.settings.recursive = true;
        self
    }

    /// Judges what was read, and only notes the grids, solutions and rules that were not. Without this, they
    /// are an error, or make their record malformed.
    pub fn ignore_unread(mut self) -> Self {
        self.settings.ignore_unread = true;
        self
    }

    /// Every record in order, malformed ones too, read on the calling thread. An error is the last item.
    pub fn records(&self) -> Result<impl Iterator<Item = Result<Record>> + use<>> {
        let mut cursor = Some(Cursor::new(self.reader(self.options())?));
        Ok(std::iter::from_fn(move || {
            let next = cursor
                .as_mut()?
                .next(None)
                .map(|next| next.map(|(piece, index)| Record::copy_of(piece, index)));
            if !matches!(next, Ok(Some(_))) {
                cursor = None;
            }
            next.transpose()
        }))
    }

    fn options(&self) -> ReadOptions {
        ReadOptions::new(self.settings.clone())
    }

    fn reader(&self, options: ReadOptions) -> Result<Reader> {
        let inputs = vec![Input::Path(self.path.clone())];
        match &self.solutions {
            Some(path) => Reader::with_solutions(inputs, Input::Path(path.clone()), options),
            None => Reader::new(inputs, options),
        }
    }

    fn reader_for(&self, engine: &Engine) -> Result<Reader> {
        self.reader(ReadOptions { level: engine.level, ..self.options() })
    }
}

impl Engine {
    /// Checks every record on all threads. `sink` gets those that fail, in input order, and may stop the job.
    pub fn check_dataset(
        &self,
        dataset: &Dataset,
        expect: Expect,
        mut sink: impl FnMut(CheckedRecord<'_>) -> ControlFlow<()> + Send,
    ) -> Result<Summary> {
        let job = CheckJob::prepare(dataset.reader_for(self)?, expect)?;
        let mut listener = EachFailure(|finding: Finding<'_>| Ok(sink(finding.record)));
        job.run(self.call(&Cancel::default()), &Unobserved, &mut listener)
    }

    /// Finds the records that fail [`Expect::Unique`], repeat an earlier one up to symmetry, or are in
    /// `against` too. `sink` gets them in input order, and may stop the job.
    pub fn audit(
        &self,
        dataset: &Dataset,
        against: Option<&Dataset>,
        mut sink: impl FnMut(Finding<'_>) -> ControlFlow<()> + Send,
    ) -> Result<AuditSummary> {
        let against = match against {
            Some(other) => {
                Some(other.reader(other.options().for_comparing(other.settings.puzzle_column.clone()))?)
            }
            None => None,
        };
        let (reader, options) = (dataset.reader_for(self)?, JudgingOptions::default());
        let job =
            AuditJob { reader, against, grades_difficulty: false, rates: false, minimal: false, options };
        let mut listener = EachFailure(|finding: Finding<'_>| Ok(sink(finding)));
        job.run(self.call(&Cancel::default()), &Unobserved, &mut listener)
    }

    /// Grades one answer for each puzzle of `truth`, paired by position.
    pub fn score(&self, truth: &Dataset, answers: &Dataset) -> Result<Score> {
        let options = ScoreOptions {
            answer_column: answers.settings.solution_column.clone(),
            ..ScoreOptions::default()
        };
        let job = ScoreJob {
            truth: truth.reader(options.for_truth(ReadOptions { level: self.level, ..truth.options() }))?,
            answers: Some(answers.reader(options.for_answers(&answers.options()))?),
            options,
            copies_columns: false,
        };
        job.run(self.call(&Cancel::default()), &Unobserved, |_| Ok(()))
    }
}
