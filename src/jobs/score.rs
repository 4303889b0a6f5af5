//! The `score` job: answers graded by the reference and by the rules.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::{Feed, Observer, Outcome, Piece, Reads, Source};
use crate::check::{Expect, Status};
use crate::engine::{Engine, Entries, Judged};
use crate::error::{Error, Result};
use crate::formats::{EMPTY_ANSWER, Format, Layout, Opened, Records, Scratch, Sources};
use crate::grid::Grids;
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
        fields
    }
}

/// The answers, taken one at a time.
struct Answers {
    sources: Sources,
    file: Option<Opened>,
    records: Records,
    next: usize,
    lines_before: u64,
    reads: Reads,
}

struct Answer {
    line: Option<u64>,
    /// The puzzle that the file gives beside it.
    puzzle: Option<Vec<u8>>,
    /// The grid, or why there is none.
    cells: std::result::Result<Vec<u8>, String>,
}

impl Answers {
    /// Answers are read with the shape and the symbols of the truth.
    fn next(&mut self, truth: &Layout) -> Result<Option<Answer>> {
        while self.next == self.records.len() {
            if !self.read_on(truth)? {
                return Ok(None);
            }
        }
        let (records, index) = (&self.records, self.next);
        self.next += 1;
        let cells = match (records.damage(index), records.claim(index)) {
            (Some(damage), _) => Err(damage.message.clone()),
            (None, Some(claim)) if claim.iter().all(|&cell| cell == 0) => {
                Err("the answer is empty".to_owned())
            }
            (None, _) if records.shape != truth.shape => {
                Err(format!("the answer is {}, but its puzzle is {}", records.shape, truth.shape))
            }
            (None, claim) => Ok(claim.unwrap_or(records.grids().get(index)).to_vec()),
        };
        let puzzle = records.claim(index).map(|_| records.grids().get(index).to_vec());
        Ok(Some(Answer {
            puzzle,
            line: Some(records.lines[index]).filter(|&line| line > 0).map(|line| self.lines_before + line),
            cells,
        }))
    }

    fn read_on(&mut self, truth: &Layout) -> Result<bool> {
        self.lines_before += self.records.lines_read;
        (self.records, self.next) = (Records::default(), 0);
        let Some(file) = &mut self.file else {
            self.sources.read_like(truth);
            (self.file, self.lines_before) = (self.sources.open_next()?, 0);
            self.file.iter().for_each(|file| self.reads.add(&Source::of(file), 0));
            return Ok(self.file.is_some());
        };
        // From one thread, a careful read is as quick as spans are.
        file.reader.without_spans();
        let Some(chunk) = file.reader.next_chunk(1000).map_err(|error| error.at(&file.name))? else {
            self.file = None;
            return Ok(true);
        };
        chunk.decode(&mut Scratch::default(), &mut self.records).map_err(|error| error.at(&file.name))?;
        let placed = |(line, error): (u64, Error)| {
            Err(error.at(format_args!("{}:{}", file.name, self.lines_before + line)))
        };
        self.records.error.take().map_or(Ok(true), placed)
    }
}

fn require_valid(piece: Piece<'_>, judged: &Judged) -> Result<()> {
    if let Some(index) = (0..piece.records.len())
        .find(|&at| piece.records.claim(at).is_none() && piece.records.damage(at).is_none())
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

/// `predictions` must be opened for answers. `sink` gets every grade, in order.
pub(crate) fn run(
    truth: Sources,
    predictions: Sources,
    engine: &Engine,
    observer: &dyn Observer,
    mut sink: impl FnMut(Grade<'_>) -> Result<()> + Send,
) -> Result<Score> {
    let mut answers = Answers {
        sources: predictions,
        file: None,
        records: Records::default(),
        next: 0,
        lines_before: 0,
        reads: Reads::default(),
    };
    let (mut score, mut puzzles, mut layout, mut out_of_step) = (Score::default(), 0, None, false);
    let judge = |entries: Entries<'_>| engine.judge(Strategy::Rayon, entries, Expect::Consistent, 0);
    let reads = Feed::new(truth, false).run(
        engine,
        observer,
        |records| judge(records.entries()),
        |piece, judged| {
            require_valid(piece, judged)?;
            let (records, layout) = (piece.records, layout.insert(piece.source.layout.clone()));
            puzzles += records.len() as u64;
            let given = std::iter::from_fn(|| answers.next(layout).transpose())
                .take(records.len())
                .collect::<Result<Vec<_>>>()?;
            let blank = vec![0; records.shape.cell_count()];
            let cells = given
                .iter()
                .map(|answer| answer.cells.as_deref().unwrap_or(&blank))
                .collect::<Vec<_>>()
                .concat();
            let grids = Grids::new(records.shape, &cells);
            let statuses =
                judge(Entries::pairs(records.grids().slice(0..given.len()), grids)?)?.rulings.statuses;
            for (index, answer) in given.iter().enumerate() {
                let (puzzle, message) =
                    (records.grids().get(index), answer.cells.as_ref().err().map(String::as_str));
                let status = if message.is_some() { Status::Malformed } else { statuses[index] };
                let (marks, clues) = (
                    marks(puzzle, records.claim(index).unwrap_or(&blank), grids.get(index), status),
                    super::clue_count(puzzle),
                );
                score.total.add(&marks);
            if answer.puzzle.as_ref().is_some_and(|own| own != puzzle) && !std::mem::replace(&mut out_of_step, true) {
                let number = score.total.records;
                observer.note(&format!("answer {number} comes with another puzzle than the truth's; answers are paired by position"));
            }
            if score.total.records == 1 && answer.line == Some(2) && answers.reads.0[0].layout.format == Format::Line {
                observer.note("the first line of the answers is one word, and is taken as a header");
            }
                score.by_clues.entry(clues).or_default().add(&marks);
                sink(Grade {
                    record: score.total.records,
                    line: answer.line,
                    clues,
                    status,
                    message,
                    marks,
                })?;
            }
            Ok(())
        },
    )?;

    // Empty lines after the last answer are the end of the file, not more answers.
    let (mut count, mut seen) = (score.total.records, score.total.records);
    while let Some(answer) = layout.as_ref().map(|layout| answers.next(layout)).transpose()?.flatten() {
        seen += 1;
        count = if answer.cells.is_err_and(|fault| fault == EMPTY_ANSWER) { count } else { seen };
    }
    if count != puzzles {
        return Err(Error::invalid(format_args!(
            "there are {} but {}, so they cannot be paired",
            counted(puzzles, "puzzle"),
            counted(count, "answer")
        )));
    }
    score.reads = Reads(reads.0.into_iter().chain(answers.reads.0).collect());
    Ok(score)
}
