//! The `score` job: answers graded by the reference and by the rules.

use std::collections::BTreeMap;

use super::{CheckedRecord, GO_ON, NoteLog, Observer, feed};
use crate::check::{Expect, Status, Verdicts};
use crate::engine::{Call, CheckInput};
use crate::error::{Error, Result};
use crate::formats::{Cursor, EMPTY_ANSWER, Format, Layout, Piece, Reader, Reads, Records};
use crate::model::{Grids, Shape, clue_count};
use crate::parallel::Strategy;
use crate::words::counted;

/// How many of some cells are right.
#[derive(Clone, Copy, Debug, Default)]
struct Share {
    right: u64,
    total: u64,
}

impl Share {
    fn add(&mut self, other: Self) {
        self.right += other.right;
        self.total += other.total;
    }
}

/// The sums over some answers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ScoreTotals {
    pub records: u64,
    pub exact: u64,
    pub solved: u64,
    pub malformed: u64,
    cells: Share,
    blanks: Share,
}

impl ScoreTotals {
    fn of_answer(puzzle: &[u8], reference: &[u8], answer: &[u8], status: Status) -> Self {
        let mut totals = Self {
            records: 1,
            exact: u64::from(answer == reference),
            solved: u64::from(status == Status::Valid),
            malformed: u64::from(status == Status::Malformed),
            ..Self::default()
        };
        for at in 0..puzzle.len() {
            let cell = Share { right: u64::from(answer[at] == reference[at]), total: 1 };
            totals.cells.add(cell);
            if puzzle[at] == 0 {
                totals.blanks.add(cell);
            }
        }
        totals
    }

    fn add(&mut self, other: &Self) {
        self.records += other.records;
        self.exact += other.exact;
        self.solved += other.solved;
        self.malformed += other.malformed;
        self.cells.add(other.cells);
        self.blanks.add(other.blanks);
    }

    pub fn cell_accuracy(&self) -> f64 {
        self.cells.right as f64 / self.cells.total as f64
    }

    /// With no blank to fill, there is nothing but the cells to go by.
    pub fn blank_accuracy(&self) -> f64 {
        if self.blanks.total == 0 {
            self.cell_accuracy()
        } else {
            self.blanks.right as f64 / self.blanks.total as f64
        }
    }
}

/// One answer's result.
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the front ends list answers"))]
pub(crate) struct Grade<'a> {
    /// From 1, over all of the truth.
    pub record: u64,
    /// The answer's line, where it has one.
    pub line: Option<u64>,
    pub clues: usize,
    /// The answer's status as a claimed solution of the puzzle.
    pub status: Status,
    pub message: Option<&'a str>,
    pub totals: ScoreTotals,
}

/// How well some answers solve their puzzles.
#[derive(Debug, Default)]
pub struct Score {
    pub(crate) totals: ScoreTotals,
    pub(crate) by_clues: BTreeMap<usize, ScoreTotals>,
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

struct Answer {
    line: Option<u64>,
    /// It is the first of a file of lines, and a header stands above it.
    follows_header: bool,
    /// The puzzle that the file gives beside it.
    puzzle: Option<Vec<u8>>,
    /// The grid, or why there is none.
    cells: std::result::Result<Vec<u8>, String>,
}

/// The next answer, for a puzzle of `shape`. Answers are read with the shape and the symbols of the truth.
fn next_answer(answers: &mut Cursor, truth: &Layout, shape: Shape) -> Result<Option<Answer>> {
    let Some((piece, index)) = answers.next(Some(truth))? else { return Ok(None) };
    let records = piece.records;
    let cells = match (records.fault(index), records.claim(index)) {
        (Some(fault), _) => Err(fault.to_owned()),
        (None, Some(claim)) if claim.iter().all(|&cell| cell == 0) => Err("the solution is empty".to_owned()),
        (None, _) if records.shape != shape => {
            Err(format!("the answer is {}, but its puzzle is {shape}", records.shape))
        }
        (None, claim) => Ok(claim.unwrap_or(records.grids().get(index)).to_vec()),
    };
    let line = piece.line(index);
    Ok(Some(Answer {
        line,
        follows_header: piece.number(index) == 1
            && line == Some(2)
            && piece.file.layout.format == Format::Line,
        puzzle: records.claim(index).map(|_| records.grids().get(index).to_vec()),
        cells,
    }))
}

fn require_valid(piece: Piece<'_>, verdicts: &Verdicts) -> Result<()> {
    let records = piece.records;
    if let Some(index) =
        (0..records.len()).find(|&at| records.claim(at).is_none() && records.fault(at).is_none())
    {
        return Err(piece.locate(Error::invalid("the truth has no solution for this puzzle"), index));
    }
    let Some(failed) = CheckedRecord::each(piece, verdicts, false).next() else { return Ok(()) };
    let cause = failed.fault().map(|fault| format!(": {fault}")).unwrap_or_default();
    Err(piece.locate(
        Error::invalid(format_args!("the truth is not valid here ({}{cause})", failed.status())),
        failed.index,
    ))
}

/// Pairs the truth with the answers, and adds up the grades.
struct Grader<'a> {
    call: Call<'a>,
    observer: &'a dyn Observer,
    answers: Cursor,
    score: Score,
    puzzles: u64,
    /// That of the last file of the truth.
    layout: Option<Layout>,
    is_out_of_step: bool,
}

impl Grader<'_> {
    fn grade(&mut self, piece: Piece<'_>, sink: &mut impl FnMut(Grade<'_>) -> Result<()>) -> Result<()> {
        let (records, layout) = (piece.records, self.layout.insert(piece.file.layout.clone()));
        self.puzzles += records.len() as u64;
        let mut given = Vec::new();
        while given.len() < records.len()
            && let Some(answer) = next_answer(&mut self.answers, layout, records.shape)?
        {
            given.push(answer);
        }
        self.pass_on_notes();
        let blank = vec![0; records.shape.cell_count()];
        let cells: Vec<u8> =
            given.iter().flat_map(|answer| answer.cells.as_deref().unwrap_or(&blank)).copied().collect();
        let grids = Grids::new(records.shape, &cells);
        let pairs = CheckInput::pairs(records.puzzles().slice(0..given.len()), grids)?;
        let statuses = self.call.check(Strategy::Rayon, pairs, Expect::Consistent, 0)?.verdicts.statuses;
        for (index, answer) in given.iter().enumerate() {
            let puzzle = records.grids().get(index);
            let message = answer.cells.as_ref().err().map(String::as_str);
            let status = if message.is_some() { Status::Malformed } else { statuses[index] };
            let totals = ScoreTotals::of_answer(
                puzzle,
                records.claim(index).unwrap_or(&blank),
                grids.get(index),
                status,
            );
            let clues = clue_count(puzzle);
            self.score.totals.add(&totals);
            self.score.by_clues.entry(clues).or_default().add(&totals);
            self.note_doubts(answer, puzzle);
            sink(Grade {
                record: self.score.totals.records,
                line: answer.line,
                clues,
                status,
                message,
                totals,
            })?;
        }
        Ok(())
    }

    fn pass_on_notes(&mut self) {
        self.answers.reader.ledger.take_notes().iter().for_each(|note| self.observer.note(note));
    }

    fn note_doubts(&mut self, answer: &Answer, puzzle: &[u8]) {
        if !self.is_out_of_step && answer.puzzle.as_ref().is_some_and(|own| own != puzzle) {
            self.is_out_of_step = true;
            let number = self.score.totals.records;
            self.observer.note(&format!(
                "answer {number} comes with another puzzle than the truth's; answers are paired by position"
            ));
        }
        if answer.follows_header {
            self.observer.note("the first line of the answers is one word, and is taken as a header");
        }
    }

    /// Reads the rest of the answers, of which there must be none.
    fn require_equal_counts(&mut self) -> Result<()> {
        let mut count = self.score.totals.records;
        while let Some((piece, index)) = self.answers.next(self.layout.as_ref())? {
            // Empty lines after the last answer are the end of the file, not more answers.
            let is_empty_line = piece.records.fault(index) == Some(EMPTY_ANSWER)
                && matches!(piece.file.layout.format, Format::Line | Format::Jsonl);
            if !is_empty_line {
                count = self.answers.count;
            }
        }
        self.pass_on_notes();
        if count != self.puzzles {
            let (puzzles, answers) = (counted(self.puzzles, "puzzle"), counted(count, "answer"));
            return Err(Error::invalid(format_args!(
                "there are {puzzles} but {answers}, so they cannot be paired"
            )));
        }
        Ok(())
    }
}

pub(crate) struct ScoreJob {
    pub truth: Reader,
    /// It must be opened for answers.
    pub answers: Reader,
}

impl ScoreJob {
    /// `sink` gets every grade, in order.
    pub fn run(
        self,
        call: Call<'_>,
        observer: &dyn Observer,
        mut sink: impl FnMut(Grade<'_>) -> Result<()> + Send,
    ) -> Result<Score> {
        let log = NoteLog::new(observer);
        let mut grader = Grader {
            call,
            observer: &log,
            answers: Cursor::new(self.answers),
            score: Score::default(),
            puzzles: 0,
            layout: None,
            is_out_of_step: false,
        };
        let check = |records: &Records, verdicts: &mut Verdicts| {
            *verdicts = call.check(Strategy::Rayon, records.check_input(), Expect::Consistent, 0)?.verdicts;
            Ok(())
        };
        let mut reads = feed(self.truth, call, &log, check, |piece, verdicts| {
            require_valid(piece, verdicts)?;
            grader.grade(piece, &mut sink)?;
            GO_ON
        })?;
        grader.require_equal_counts()?;
        let Grader { score, answers, .. } = grader;
        reads.0.extend(answers.reader.ledger.reads.0);
        Ok(Score { reads, notes: log.into_notes(), ..score })
    }
}
