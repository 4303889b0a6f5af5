use std::fmt;

use serde_json::json;

use crate::check::Status;
use crate::engine::Judged;
use crate::jobs::Outcome;
use crate::jobs::json::{RecordJson, pair, rows};
use crate::solve::logic::Difficulty;

/// The earlier record that a finding points to.
#[derive(Clone, Copy, serde::Serialize)]
pub(crate) struct Original<'a> {
    pub file: &'a str,
    pub record: u64,
}

impl fmt::Display for Original<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "record {} of {}", self.record, crate::words::printable(self.file))
    }
}

/// What an audit found about one record.
#[derive(Clone, Copy)]
pub(crate) struct Finding<'a> {
    pub outcome: Outcome<'a>,
    pub duplicate_of: Option<Original<'a>>,
    pub equivalent_of: Option<Original<'a>>,
    pub leaked_from: Option<Original<'a>>,
    pub difficulty: Option<Difficulty>,
    /// Of an ambiguous puzzle.
    pub two_solutions: Option<[&'a [u8]; 2]>,
}

impl<'a> Finding<'a> {
    pub(super) fn new(outcome: Outcome<'a>, judged: &'a Judged, difficulty: Option<Difficulty>) -> Self {
        let solution = |nth| judged.searches.as_ref()?.solution(outcome.index, nth);
        let two_solutions = solution(1).and_then(|second| Some([solution(0)?, second]));
        Self {
            outcome,
            duplicate_of: None,
            equivalent_of: None,
            leaked_from: None,
            difficulty,
            two_solutions,
        }
    }

    pub fn is_clean(&self) -> bool {
        self.outcome.status() == Status::Valid && self.repeats().next().is_none()
    }

    /// The name of each kind of repeat that it is, and the record that it repeats.
    pub fn repeats(&self) -> impl Iterator<Item = (&'static str, Original<'a>)> {
        let all = [
            ("duplicate_of", self.duplicate_of),
            ("equivalent_of", self.equivalent_of),
            ("leaked_from", self.leaked_from),
        ];
        all.into_iter().filter_map(|(name, original)| Some((name, original?)))
    }

    /// The positions where its two solutions differ.
    pub fn differences(&self) -> Vec<usize> {
        let Some([first, second]) = self.two_solutions else { return Vec::new() };
        (0..first.len()).filter(|&at| first[at] != second[at]).collect()
    }

    pub fn json(&self) -> RecordJson<'a> {
        let (mut record, shape) = (RecordJson::of_outcome(self.outcome, false), self.outcome.shape());
        record.more.extend(self.repeats().map(|(name, original)| (name.to_owned(), json!(original))));
        record.more.extend(self.difficulty.map(|level| ("difficulty".to_owned(), level.name().into())));
        if let Some(solutions) = self.two_solutions {
            record.more.insert("solutions".into(), json!(solutions.map(|cells| rows(shape, cells))));
            record.more.insert(
                "differences".into(),
                self.differences().into_iter().map(|at| json!(pair(shape.cell(at)))).collect(),
            );
        }
        record
    }
}
