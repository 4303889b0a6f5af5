//! Which answer belongs to which puzzle.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use super::answers::Answers;
use super::grader::Grader;
use super::id_numbers::IdNumbers;
use super::ids::{IdOrder, id_of};
use super::truth::{Question, References};
use crate::error::{Error, Result};
use crate::formats::{OwnedPiece, Piece};
use crate::message::{Setting, message};
use crate::words::{counted, quoted};

/// The pairing for `on`, which is a column or `TRUTH=ANSWERS`. `truth` is the first piece of the truth, and
/// `needs_columns` says whether a grade reads its columns.
pub(super) fn choose(
    on: Option<&str>,
    truth: Piece<'_>,
    answers: &mut Answers,
    needs_columns: bool,
) -> Result<Box<dyn Pairing>> {
    let columns = on.map(|on| on.split_once('=').map_or((on, on), |(a, b)| (a.trim(), b.trim())));
    let columns = match columns {
        Some((of_truth, of_answers)) => Some((Some(of_truth), of_answers)),
        // Inspect numbers the samples from 1 if its dataset has no ids.
        None if answers.have_epochs(truth)? => Some((truth.records.has_column("id").then_some("id"), "id")),
        None => None,
    };
    Ok(match columns {
        Some((of_truth, of_answers)) if !answers.are_beside_truth() => Box::new(ById {
            truth_column: of_truth.map(str::to_owned),
            answer_column: of_answers.to_owned(),
            needs_columns,
            ..ById::default()
        }),
        _ => {
            let id_column = columns.and_then(|(of_truth, _)| of_truth.map(str::to_owned));
            Box::new(ByPosition { id_column, ..ByPosition::default() })
        }
    })
}

pub(super) trait Pairing: Send {
    /// Takes the next records of the truth.
    fn take(
        &mut self,
        piece: Piece<'_>,
        references: &References,
        answers: &mut Answers,
        grader: &mut Grader<'_>,
    ) -> Result<()>;

    /// Reads the rest of the answers.
    fn finish(&mut self, answers: &mut Answers, grader: &mut Grader<'_>) -> Result<()>;
}

/// The first answer is to the first puzzle, and so on.
#[derive(Default)]
struct ByPosition {
    /// In a log that repeats its puzzles, the column that tells which records have the same one.
    id_column: Option<String>,
    /// For each id, a hash of its puzzle.
    puzzles: HashMap<String, u64>,
    hasher: RandomState,
    order: IdOrder,
    count: u64,
}

impl ByPosition {
    /// It is an error if the id was another puzzle's before.
    fn id_of(&mut self, question: Question<'_>) -> Result<Option<String>> {
        let Some(column) = &self.id_column else { return Ok(None) };
        let id = id_of(question.piece, question.index, column)?;
        let hash = self.hasher.hash_one(question.puzzle().grids.cells);
        if *self.puzzles.entry(id.clone()).or_insert(hash) != hash {
            let fault =
                message!(Setting::On, ": ", quoted(&id), " stands for another puzzle in an earlier record");
            return Err(question.piece.locate(Error::invalid(fault), question.index));
        }
        Ok(Some(id))
    }
}

impl Pairing for ByPosition {
    fn take(
        &mut self,
        piece: Piece<'_>,
        references: &References,
        answers: &mut Answers,
        grader: &mut Grader<'_>,
    ) -> Result<()> {
        self.count += piece.records.len() as u64;
        let has_two_inputs = !answers.are_beside_truth();
        for index in 0..piece.records.len() {
            let question = Question { piece, references, index };
            let Some(record) = answers.answer_to(question, grader.observer)? else { break };
            if has_two_inputs {
                self.order.add([(piece, index), (record.piece, record.index)]);
            }
            let id = self.id_of(question)?;
            record.answers().try_for_each(|answer| grader.grade(question, Some(&answer), id.as_deref()))?;
        }
        Ok(())
    }

    fn finish(&mut self, answers: &mut Answers, grader: &mut Grader<'_>) -> Result<()> {
        let mut count = answers.count;
        while let Some(record) = answers.next(grader.observer)? {
            // Empty lines after the last answer are the end of the file, not more answers.
            if !record.is_empty_line() {
                count = answers.count;
            }
        }
        if count == self.count {
            return self.order.finish(grader.observer);
        }
        let (puzzles, answers) = (counted(self.count, "puzzle"), counted(count, "answer"));
        Err(Error::invalid(
            message!("there are {puzzles} but {answers}, so they cannot be paired by position"; Setting::On, " pairs them by a column"),
        ))
    }
}

/// An answer is to the puzzle that has the same value in a column. All puzzles are kept in memory.
#[derive(Default)]
struct ById {
    /// Without one, the id of a puzzle is its number from 1.
    truth_column: Option<String>,
    answer_column: String,
    needs_columns: bool,
    /// Each piece with the number of its first puzzle.
    pieces: Vec<(usize, OwnedPiece, References)>,
    ids: IdNumbers,
}

impl ById {
    fn id_of(&self, piece: Piece<'_>, index: usize) -> Result<String> {
        match &self.truth_column {
            Some(column) => id_of(piece, index, column),
            None => Ok(piece.number(index).to_string()),
        }
    }

    fn question(&self, number: usize) -> Question<'_> {
        let (first, piece, references) =
            &self.pieces[self.pieces.partition_point(|(first, ..)| *first <= number) - 1];
        Question { piece: piece.piece(), references, index: number - first }
    }
}

impl Pairing for ById {
    fn take(
        &mut self,
        piece: Piece<'_>,
        references: &References,
        _: &mut Answers,
        _: &mut Grader<'_>,
    ) -> Result<()> {
        let first = self.ids.len();
        for index in 0..piece.records.len() {
            let id = self.id_of(piece, index)?;
            if !self.ids.add(&id) {
                let fault = message!(Setting::On, ": ", quoted(&id), " stands twice in the truth");
                return Err(piece.locate(Error::invalid(fault), index));
            }
        }
        // The references have the solutions.
        let records = piece.records.puzzles_alone(self.needs_columns);
        self.pieces.push((first, OwnedPiece::in_place_of(piece, records), references.clone()));
        Ok(())
    }

    fn finish(&mut self, answers: &mut Answers, grader: &mut Grader<'_>) -> Result<()> {
        let mut is_answered = vec![false; self.ids.len()];
        while let Some(record) = answers.next(grader.observer)? {
            if record.is_empty_line() {
                continue;
            }
            let id = id_of(record.piece, record.index, &self.answer_column)?;
            let Some(number) = self.ids.number_of(&id) else {
                let column = self.truth_column.as_deref().map_or("number".to_owned(), quoted);
                let fault = message!("no puzzle of the truth has ", quoted(&id), " as its {column}"; Setting::On.to("A=B"), " joins other columns");
                return Err(record.piece.locate(Error::invalid(fault), record.index));
            };
            is_answered[number] = true;
            record
                .answers()
                .try_for_each(|answer| grader.grade(self.question(number), Some(&answer), Some(&id)))?;
        }
        for number in (0..self.ids.len()).filter(|&number| !is_answered[number]) {
            grader.grade(self.question(number), None, Some(self.ids.get(number)))?;
        }
        Ok(())
    }
}
