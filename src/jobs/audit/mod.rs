//! The `audit` job: every status, and the puzzles that repeat, in one pass.

mod finding;
mod keys;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

pub(crate) use finding::{Finding, Original};
pub(crate) use keys::Keys;

use super::check::{BoxAdvice, POOLED};
use super::convert::Copier;
use super::{NoteLog, Observer, Outcome, Summary, feed};
use crate::check::{Counts, Expect, Status};
use crate::engine::{Engine, Entries, Judged};
use crate::error::Result;
use crate::formats::write::Outgoing;
use crate::formats::{FileInfo, Piece, Reader, Reads, Records};
use crate::parallel::Strategy;
use crate::solve::logic::{self, Difficulty};
use crate::symmetry;
use crate::words::counted;
use keys::KeySet;

pub(crate) struct Audit {
    pub reader: Reader,
    pub against: Option<Reader>,
    pub rate_difficulty: bool,
}

/// What an audit counts beside the statuses, over the puzzles that are grids without a conflict.
#[derive(Default)]
pub(crate) struct Tally {
    pub duplicates: u64,
    pub equivalents: u64,
    pub leaked: u64,
    /// Valid records that are none of the three.
    pub clean: u64,
    pub clues: BTreeMap<usize, u64>,
    /// Of the valid puzzles, if asked for.
    pub difficulty: Option<BTreeMap<Difficulty, u64>>,
    /// Some grids were too large for anything but exact duplicates.
    pub exact_only: bool,
    pub against: Option<Reads>,
}

/// All that can be found out about a piece without knowing the others.
#[derive(Default)]
pub(crate) struct Examined {
    pub judged: Judged,
    /// Whether each puzzle is a grid without a conflict.
    pub comparable: Vec<bool>,
    pub keys: Keys,
    difficulty: Vec<Option<Difficulty>>,
}

impl Examined {
    pub fn of(engine: &Engine, entries: Entries<'_>, expect: Expect, rate: bool) -> Result<Self> {
        let judged = engine.judge(Strategy::Rayon, entries, expect, 2)?;
        let statuses = &judged.rulings.statuses;
        let mut comparable: Vec<bool> = statuses.iter().map(|&status| status != Status::Malformed).collect();
        judged.rulings.puzzle_repeats.iter().for_each(|repeat| comparable[repeat.grid] = false);
        let rated = entries.puzzles.chunks(1).zip(statuses).filter(|_| rate);
        let difficulty = rated.map(|(puzzle, &status)| {
            (status == Status::Valid).then(|| logic::difficulty(puzzle, Difficulty::Hard))
        });
        Ok(Self {
            keys: Keys::of(entries.puzzles, &comparable),
            difficulty: difficulty.collect(),
            comparable,
            judged,
        })
    }
}

/// Gives each record of some files one number, and finds the file again from it.
#[derive(Default)]
struct Ordinals {
    /// Each file, with the ordinal of its first record.
    files: Vec<(u64, Arc<FileInfo>)>,
    next: u64,
}

impl Ordinals {
    /// The ordinal of the piece's first record.
    fn admit(&mut self, piece: Piece<'_>) -> u64 {
        if piece.number(0) == 1 {
            self.files.push((self.next, Arc::clone(piece.file)));
        }
        self.next += piece.records.len() as u64;
        self.next - piece.records.len() as u64
    }

    fn original(&self, ordinal: u64) -> Original<'_> {
        let (first, file) = &self.files[self.files.partition_point(|(first, _)| *first <= ordinal) - 1];
        Original { file: &file.name, record: ordinal - first + 1 }
    }
}

fn examiner(engine: &Engine, expect: Expect, rate: bool) -> impl Fn(&Records, &mut Examined) -> Result<()> {
    move |records, examined| {
        *examined = Examined::of(engine, records.entries(), expect, rate)?;
        Ok(())
    }
}

/// The puzzles of the set that must not leak.
fn remember(reader: Reader, engine: &Engine, observer: &dyn Observer) -> Result<(KeySet, Ordinals, Reads)> {
    let (mut known, mut ordinals, mut unusable) = (KeySet::default(), Ordinals::default(), 0);
    let reads =
        feed(reader, engine, observer, examiner(engine, Expect::Consistent, false), |piece, examined| {
            let first = ordinals.admit(piece);
            for (index, &comparable) in examined.comparable.iter().enumerate() {
                if comparable {
                    known.insert(piece.records.shape, examined.keys.widest(index), first + index as u64)?;
                    continue;
                }
                unusable += 1;
                if unusable == 1 {
                    observer.note(&format!(
                        "{}: {}, so it is not compared",
                        piece.place(index),
                        examined.judged.rulings.statuses[index]
                    ));
                }
            }
            Ok(())
        })?;
    let fault = format!("of the set to compare against, {} could not be used", counted(unusable, "record"));
    if unusable == ordinals.next {
        return Err(crate::Error::invalid(fault + ", which is all of them"));
    }
    if unusable > 1 {
        observer.note(&fault);
    }
    Ok((known, ordinals, reads))
}

impl Audit {
    /// Gives `sink` every record, in input order, and `clean` the valid ones that repeat nothing.
    pub fn run(
        self,
        engine: &Engine,
        observer: &dyn Observer,
        mut clean: Option<&mut Copier<'_>>,
        mut sink: impl FnMut(Finding<'_>) -> Result<()> + Send,
    ) -> Result<(Summary, Tally)> {
        let (started, rate) = (Instant::now(), self.rate_difficulty);
        let log = NoteLog::new(observer);
        let observer = &log;
        let other = self.against.map(|reader| remember(reader, engine, observer)).transpose()?;
        let (mut puzzles, mut classes, mut ordinals) =
            (KeySet::default(), KeySet::default(), Ordinals::default());
        let mut tally = Tally {
            difficulty: rate.then(|| Difficulty::ALL.iter().map(|&level| (level, 0)).collect()),
            ..Tally::default()
        };
        let (mut counts, mut advice) = (Counts::default(), BoxAdvice::default());

        let examine = examiner(engine, Expect::Unique, rate);
        let reads = feed(self.reader.for_searching(true), engine, observer, examine, |piece, examined| {
            let (shape, first, rulings) =
                (piece.records.shape, ordinals.admit(piece), &examined.judged.rulings);
            counts.add(&Counts::of(&rulings.statuses));
            advice.consider(piece, rulings, observer);
            if shape.side() > symmetry::MAX_SIDE && !std::mem::replace(&mut tally.exact_only, true) {
                observer
                    .note(&format!("above side {}, only exact duplicates are sought", symmetry::MAX_SIDE));
            }
            let mut clean_records = Vec::new();
            for outcome in Outcome::each(piece, rulings, true) {
                let (index, keys) = (outcome.index, &examined.keys);
                let mut finding = Finding::new(
                    outcome,
                    &examined.judged,
                    examined.difficulty.get(index).copied().flatten(),
                );
                if examined.comparable[index] {
                    let duplicate = puzzles.insert(shape, keys.own(index), first + index as u64)?;
                    let class = keys.class(index).filter(|_| duplicate.is_none());
                    let equivalent = class
                        .map(|key| classes.insert(shape, key, first + index as u64))
                        .transpose()?
                        .flatten();
                    [finding.duplicate_of, finding.equivalent_of] =
                        [duplicate, equivalent].map(|at| at.map(|at| ordinals.original(at)));
                    finding.leaked_from = other.as_ref().and_then(|(known, files, _)| {
                        Some(files.original(known.get(shape, keys.widest(index))?))
                    });
                    tally.add(&finding);
                }
                clean_records.extend(finding.is_clean().then_some(index));
                sink(finding)?;
            }
            match &mut clean {
                Some(copier) => {
                    copier.encode_and_write(&Outgoing::chosen(piece.records, clean_records), observer)
                }
                None => Ok(()),
            }
        })?;
        tally.against = other.map(|(.., reads)| reads);
        let shares_a_shape = |other: &Reads| {
            other.0.iter().any(|theirs| reads.0.iter().any(|ours| ours.layout.shape == theirs.layout.shape))
        };
        if tally.against.as_ref().is_some_and(|other| !shares_a_shape(other)) {
            observer.note("the two sets have grids of different sizes, so nothing could have leaked");
        }
        let notes = log.into_notes();
        Ok((Summary { counts, strategy: POOLED, elapsed: started.elapsed(), reads, notes }, tally))
    }
}

impl Tally {
    fn add(&mut self, finding: &Finding<'_>) {
        self.duplicates += u64::from(finding.duplicate_of.is_some());
        self.equivalents += u64::from(finding.equivalent_of.is_some());
        self.leaked += u64::from(finding.leaked_from.is_some());
        self.clean += u64::from(finding.is_clean());
        *self.clues.entry(super::clue_count(finding.outcome.puzzle())).or_default() += 1;
        if let Some((levels, level)) = self.difficulty.as_mut().zip(finding.difficulty) {
            *levels.entry(level).or_default() += 1;
        }
    }

    pub fn json(&self, summary: &Summary) -> serde_json::Map<String, serde_json::Value> {
        let mut fields = super::json::summary(summary);
        let counts = [
            ("duplicates", self.duplicates),
            ("equivalents", self.equivalents),
            ("leaked", self.leaked),
            ("clean", self.clean),
        ];
        fields.extend(counts.map(|(name, count)| (name.to_owned(), count.into())));
        fields.insert("exact_only".into(), self.exact_only.into());
        fields.insert(
            "clues".into(),
            self.clues.iter().map(|(clues, &count)| (clues.to_string(), count)).collect(),
        );
        fields.extend(self.difficulty.as_ref().map(|levels| {
            ("difficulty".into(), levels.iter().map(|(level, &count)| (level.name(), count)).collect())
        }));
        fields.extend(self.against.as_ref().map(|reads| ("against".into(), super::json::reads(reads))));
        fields
    }
}
