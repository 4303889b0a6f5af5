//! The `score` job: answers graded by the reference and by the rules.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::{NoteLog, Observer, Outcome, feed};
use crate::check::{Expect, Status};
use crate::engine::{Engine, Entries, Judged};
use crate::error::{Error, Result};
use crate::formats::{Cursor, EMPTY_ANSWER, Format, Layout, Piece, Reader, Reads, Records};
use crate::grid::{Grids, Shape};
use crate::parallel::Strategy;
use crate::words::counted;

#[derive(Clone, Copy, Default)]
pub(crate) struct Marks {
    pub records: u64,
    pub exact: u64,
    pub solved: u64,
    pub malformed: u64,
    /// Right, and in all.
    cells: [u64; 2],
    blanks: [u64; 2],
}

impl Marks {
    fn add(&mut self, other: &Self) {
        let sum = |a: [u64; 2], b: [u64; 2]| [a[0] + b[0], a[1] + b[1]];
        (self.cells, self.blanks) = (sum(self.cells, other.cells), sum(self.blanks, other.blanks));
        (self.records, self.exact) = (self.records + other.records, self.exact + other.exact);
        (self.solved, self.malformed) = (self.solved + other.solved, self.malformed + other.malformed);
    }

    pub fn cell_accuracy(&self) -> f64 {
        self.cells[0] as f64 / self.cells[1] as f64
    }

    /// With no blank to fill, there is nothing but the cells to go by.
    pub fn blank_accuracy(&self) -> f64 {
        if self.blanks[1] == 0 { self.cell_accuracy() } else { self.blanks[0] as f64 / self.blanks[1] as f64 }
    }

    fn json(&self, mut fields: Map<String, Value>) -> Map<String, Value> {
        let counts = [
            ("records", self.records),
            ("exact", self.exact),
            ("solved", self.solved),
            ("malformed", self.malformed),
        ];
        fields.extend(counts.map(|(name, count)| (name.to_owned(), count.into())));
        fields.insert("cell_accuracy".into(), self.cell_accuracy().into());
        fields.insert("blank_accuracy".into(), self.blank_accuracy().into());
        fields
    }
}

/// One answer's result.
pub(crate) struct Grade<'a> {
    /// From 1, over all of the truth.
    pub record: u64,
    /// The answer's line, where it has one.
    pub line: Option<u64>,
    pub clues: usize,
    /// The answer's status as a claimed solution of the puzzle.
    pub status: Status,
    pub message: Option<&'a str>,
    pub marks: Marks,
}

impl Grade<'_> {
    pub fn json(&self) -> Value {
        let mut fields = json!({
            "type": "record", "record": self.record, "line": self.line, "status": self.status.name(), "message": self.message,
            "exact": self.marks.exact == 1, "solved": self.marks.solved == 1, "clues": self.clues,
            "cell_accuracy": self.marks.cell_accuracy(), "blank_accuracy": self.marks.blank_accuracy(),
        });
        fields.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
        fields
    }
}

#[derive(Default)]
pub(crate) struct Score {
    pub total: Marks,
    pub by_clues: BTreeMap<usize, Marks>,
    pub reads: Reads,
    pub notes: Vec<String>,
}

impl Score {
    pub fn json(&self) -> Map<String, Value> {
        let one = |name: &str, value: Value| Map::from_iter([(name.to_owned(), value)]);
        let mut fields = self.total.json(one("type", "summary".into()));
        fields.insert(
            "by_clues".into(),
            self.by_clues.iter().map(|(&clues, marks)| marks.json(one("clues", clues.into()))).collect(),
        );
        fields.insert("read".into(), super::json::reads(&self.reads));
        fields.insert("notes".into(), self.notes.clone().into());
        fields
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

fn require_valid(piece: Piece<'_>, judged: &Judged) -> Result<()> {
    if let Some(index) = (0..piece.records.len())
        .find(|&at| piece.records.claim(at).is_none() && piece.records.fault(at).is_none())
    {
        return Err(Error::invalid("the truth has no solution for this puzzle").at(piece.place(index)));
    }
    Outcome::each(piece, &judged.rulings, false).next().map_or(Ok(()), |outcome| {
        let cause = outcome.message().map(|message| format!(": {message}")).unwrap_or_default();
        Err(Error::invalid(format_args!("the truth is not valid here ({}{cause})", outcome.status()))
            .at(piece.place(outcome.index)))
    })
}

fn marks(puzzle: &[u8], reference: &[u8], answer: &[u8], status: Status) -> Marks {
    let count = |counts: &dyn Fn(usize) -> bool| (0..puzzle.len()).filter(|&at| counts(at)).count() as u64;
    Marks {
        records: 1,
        exact: u64::from(answer == reference),
        solved: u64::from(status == Status::Valid),
        malformed: u64::from(status == Status::Malformed),
        cells: [count(&|at| answer[at] == reference[at]), puzzle.len() as u64],
        blanks: [count(&|at| puzzle[at] == 0 && answer[at] == reference[at]), count(&|at| puzzle[at] == 0)],
    }
}

/// Pairs the truth with the answers, and adds up the marks.
struct Grader<'a> {
    engine: &'a Engine,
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
        let pairs = Entries::pairs(records.grids().slice(0..given.len()), grids)?;
        let statuses = self.engine.judge(Strategy::Rayon, pairs, Expect::Consistent, 0)?.rulings.statuses;
        for (index, answer) in given.iter().enumerate() {
            let puzzle = records.grids().get(index);
            let message = answer.cells.as_ref().err().map(String::as_str);
            let status = if message.is_some() { Status::Malformed } else { statuses[index] };
            let marks = marks(puzzle, records.claim(index).unwrap_or(&blank), grids.get(index), status);
            let clues = super::clue_count(puzzle);
            self.score.total.add(&marks);
            self.score.by_clues.entry(clues).or_default().add(&marks);
            self.note_doubts(answer, puzzle);
            sink(Grade {
                record: self.score.total.records,
                line: answer.line,
                clues,
                status,
                message,
                marks,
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
            let number = self.score.total.records;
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
        let mut count = self.score.total.records;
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

/// `predictions` must be opened for answers. `sink` gets every grade, in order.
pub(crate) fn run(
    truth: Reader,
    predictions: Reader,
    engine: &Engine,
    observer: &dyn Observer,
    mut sink: impl FnMut(Grade<'_>) -> Result<()> + Send,
) -> Result<Score> {
    let log = NoteLog::new(observer);
    let mut grader = Grader {
        engine,
        observer: &log,
        answers: Cursor::new(predictions),
        score: Score::default(),
        puzzles: 0,
        layout: None,
        is_out_of_step: false,
    };
    let judge = |records: &Records, judged: &mut Judged| {
        *judged = engine.judge(Strategy::Rayon, records.entries(), Expect::Consistent, 0)?;
        Ok(())
    };
    let mut reads = feed(truth, engine, &log, judge, |piece, judged| {
        require_valid(piece, judged)?;
        grader.grade(piece, &mut sink)
    })?;
    grader.require_equal_counts()?;
    let Grader { score, answers, .. } = grader;
    reads.0.extend(answers.reader.ledger.reads.0);
    Ok(Score { reads, notes: log.into_notes(), ..score })
}
