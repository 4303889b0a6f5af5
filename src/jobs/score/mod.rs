//! The `score` job: answers graded by the reference and by the rules.

mod answers;
mod breakdown;
mod column_names;
mod grader;
mod id_numbers;
mod ids;
mod interval;
#[cfg(feature = "cli")]
pub(crate) mod json;
mod pairing;
mod pass_at;
mod responses;
mod roles;
#[cfg(feature = "cli")]
mod table;
mod totals;
mod truth;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use breakdown::Breakdown;
pub(crate) use grader::Grade;
#[cfg(feature = "python")]
pub(crate) use grader::status_of;
#[cfg(feature = "cli")]
pub(crate) use table::GradeTable;
pub(crate) use totals::ScoreTotals;

use super::facts::Fact;
use super::rating_feed::feed_for_rating;
use super::{GO_ON, NoteLog, Observer, feed};
use crate::check::Demand;
use crate::engine::{Call, RateOptions};
use crate::error::{Error, Result};
#[cfg(feature = "cli")]
use crate::formats::Input;
use crate::formats::{Keep, Piece, ReadOptions, ReadSettings, Reader, Reads, Records};
use crate::message::{Setting, message};
use crate::parallel::Threads;
use crate::words::Named;
use answers::Answers;
use breakdown::Origin;
use grader::Grader;
use roles::{AnswerPicker, no_answers};
use truth::References;

/// How well some answers solve their puzzles.
#[derive(Debug, Default)]
pub struct Score {
    pub(crate) totals: ScoreTotals,
    pub(crate) by_clues: BTreeMap<usize, ScoreTotals>,
    pub(crate) breakdowns: Vec<Breakdown>,
    /// Each k with its estimate.
    pub(crate) pass_at: Vec<(u32, f64)>,
    /// The column that was graded, if the answers are in a table.
    pub(crate) answer_column: Option<String>,
    #[cfg_attr(
        not(feature = "cli"),
        expect(dead_code, reason = "only the front ends say how files were read")
    )]
    pub(crate) reads: Reads,
    pub(crate) notes: Vec<String>,
}

impl Score {
    /// The number of answers.
    pub fn records(&self) -> u64 {
        self.totals.records
    }

    /// The answers that are complete, break no rule and keep the clues.
    pub fn solved(&self) -> u64 {
        self.totals.solved
    }

    /// The low end of a 95% interval for the share solved, from 0 to 1. The answers to one puzzle are one cluster.
    pub fn solved_low(&self) -> f64 {
        self.totals.solved_interval()[0]
    }

    /// The high end of that interval.
    pub fn solved_high(&self) -> f64 {
        self.totals.solved_interval()[1]
    }

    /// The answers that equal the reference solution.
    pub fn exact(&self) -> u64 {
        self.totals.exact
    }

    /// The answers in which no grid could be read.
    pub fn malformed(&self) -> u64 {
        self.totals.malformed
    }

    /// The share of the puzzles' blanks that are filled as in the reference, from 0 to 1.
    pub fn blank_accuracy(&self) -> f64 {
        self.totals.blank_accuracy()
    }

    /// What a user should know, such as a column of grids that was not read.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

/// How to find the answers, pair them and sum them up.
#[derive(Clone, Default)]
pub(crate) struct ScoreOptions {
    pub answer_column: Option<String>,
    pub answer_offset: Option<i16>,
    /// The column to pair by, or the truth's and the answers' with `=` between them.
    pub on: Option<String>,
    pub pass_at: Vec<u32>,
    /// Columns or facts to break the totals down by.
    pub by: Vec<String>,
}

impl ScoreOptions {
    pub fn for_truth(&self, reading: ReadOptions) -> ReadOptions {
        // An `id` is looked at in any case, and a column that is named may hold grids.
        let names_columns = self.on.is_some() || !self.by.is_empty();
        ReadOptions { keep: if names_columns { Keep::Everything } else { Keep::OtherColumns }, ..reading }
    }

    /// For an input of nothing but answers. Of the settings, it shares those that are not about one file's layout.
    pub fn for_answers(&self, reading: &ReadOptions) -> ReadOptions {
        let other = reading.for_comparing(None);
        let offset = self.answer_offset.or(other.settings.offset);
        self.for_truth(ReadOptions {
            settings: ReadSettings { offset, rules: Vec::new(), ..other.settings },
            rules_of_puzzle: None,
            ignore_solutions: false,
            role_picker: Some(Arc::new(AnswerPicker {
                column: self.answer_column.clone(),
                has_truth: false,
            })),
            is_meant_as_grids: true,
            keeps_every_line: true,
            ..other
        })
    }

    /// For a truth that has the answers too. In free text, they are what would otherwise be its solutions.
    #[cfg(feature = "cli")]
    fn for_one_input(&self, reading: ReadOptions) -> ReadOptions {
        let picker = AnswerPicker { column: self.answer_column.clone(), has_truth: true };
        self.for_truth(ReadOptions { role_picker: Some(Arc::new(picker)), ignore_solutions: true, ..reading })
    }
}

pub(crate) struct ScoreJob {
    pub truth: Reader,
    /// `None` if the answers stand beside their puzzles.
    pub answers: Option<Reader>,
    pub options: ScoreOptions,
    /// The sink of [`run`](Self::run) reads the truth's columns.
    pub copies_columns: bool,
}

impl ScoreJob {
    #[cfg(feature = "cli")]
    pub fn open(
        truth: Vec<Input>,
        answers: Option<Vec<Input>>,
        solutions: Option<Input>,
        reading: ReadOptions,
        options: ScoreOptions,
    ) -> Result<Self> {
        let answers =
            answers.map(|answers| Reader::new(answers, options.for_answers(&reading))).transpose()?;
        let reading =
            if answers.is_some() { options.for_truth(reading) } else { options.for_one_input(reading) };
        let truth = match solutions {
            Some(solutions) => Reader::with_solutions(truth, solutions, reading)?,
            None => Reader::new(truth, reading)?,
        };
        Ok(Self { truth, answers, options, copies_columns: false })
    }

    /// `sink` gets every grade in the order of the answers, and then those of the puzzles without one.
    pub fn run(
        mut self,
        call: Call<'_>,
        observer: &dyn Observer,
        mut sink: impl FnMut(Grade<'_>) -> Result<()> + Send,
    ) -> Result<Score> {
        if self.options.pass_at.contains(&0) {
            return Err(Error::invalid(message!(Setting::PassAt, " takes numbers from 1")));
        }
        self.truth = self.truth.judged_by(Some(Demand::Solve { unique: false }));
        let is_one_input = self.answers.is_none();
        if is_one_input
            && let Some(file) = self.truth.chunks.first_file()?
            && file.plan.columns.roles.answer.is_none()
            && !file.plan.has_second_grids()
        {
            return Err(no_answers());
        }
        let breakdowns = self.breakdowns()?;
        let fields: Vec<Fact> = breakdowns
            .iter()
            .filter_map(|it| if let Origin::Fact(field) = it.origin { Some(field) } else { None })
            .collect();
        let needs_columns =
            self.copies_columns || breakdowns.iter().any(|it| it.origin == Origin::TruthColumn);
        let log = NoteLog::new(observer);
        let score = Score { breakdowns, ..Score::default() };
        let mut grader = Grader::new(call, &log, &mut sink, score, &self.options.pass_at, is_one_input);
        let mut answers = Answers::new(self.answers, &self.options);
        // The answers are opened with the shape of the truth, and only then show how they pair.
        let mut pairing = None;

        let answers_were_guessed = is_one_input && self.options.answer_column.is_none();
        let work = |records: &Records, rating: RateOptions<'_>, references: &mut References| {
            *references = References::of(call, records, &fields, rating)?;
            Ok(())
        };
        let deliver = |piece: Piece<'_>, references: &References| {
            references.require_valid(piece, answers_were_guessed)?;
            answers.follow(piece);
            let pairing = match &mut pairing {
                Some(pairing) => pairing,
                none => none.insert(pairing::choose(
                    self.options.on.as_deref(),
                    piece,
                    &mut answers,
                    needs_columns,
                )?),
            };
            pairing.take(piece, references, &mut answers, &mut grader)?;
            GO_ON
        };
        let mut reads = if fields.contains(&Fact::Rating) {
            feed_for_rating(self.truth, call, false, &log, work, deliver)?
        } else {
            let one_thread = Threads::one();
            let work =
                |records: &Records, out: &mut References| work(records, RateOptions::on(&one_thread), out);
            feed(self.truth, call, &log, work, deliver)?
        };
        pairing.ok_or_else(Error::no_record)?.finish(&mut answers, &mut grader)?;
        reads.0.extend(answers.finish(&log).0);
        let score = grader.finish()?;
        Ok(Score { reads, notes: log.into_notes(), ..score })
    }

    /// A column of the truth comes before a fact of the same name, and that before a column of the answers.
    fn breakdowns(&mut self) -> Result<Vec<Breakdown>> {
        let mut breakdowns: Vec<Breakdown> = Vec::new();
        for name in &self.options.by {
            let is_in_truth = self.truth.chunks.look_ahead()?.any(|records| records.has_column(name));
            let fact = [Fact::Difficulty, Fact::Rating, Fact::Clues].into_iter().find(|it| it.name() == name);
            let origin = if is_in_truth {
                Origin::TruthColumn
            } else {
                fact.map_or(Origin::AnswerColumn, Origin::Fact)
            };
            if breakdowns.iter().all(|known| known.name != *name) {
                breakdowns.push(Breakdown::new(name, origin));
            }
        }
        Ok(breakdowns)
    }
}
