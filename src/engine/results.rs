//! What checking and solving give for a batch.

use crate::check::{Status, Verdicts};
use crate::solve::SearchResults;

#[derive(Debug, Default)]
pub(crate) struct CheckResults {
    pub verdicts: Verdicts,
    /// Set if the check needed a search.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only an audit shows these solutions"))]
    pub searches: Option<SearchResults>,
}

/// What `solve` is to find out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SolveOptions {
    /// Fail a puzzle that has several solutions.
    pub unique: bool,
    /// Count solutions up to this limit instead of giving one.
    pub count: Option<u64>,
}

impl SolveOptions {
    pub fn one_solution(unique: bool) -> Self {
        Self { unique, count: None }
    }
}

#[derive(Debug, Default)]
pub(crate) struct SolveResults {
    pub verdicts: Verdicts,
    pub(super) searches: Option<SearchResults>,
    pub(super) count_limit: Option<u64>,
}

impl SolveResults {
    pub fn solution(&self, index: usize) -> Option<&[u8]> {
        if self.verdicts.statuses[index] != Status::Valid {
            return None;
        }
        self.searches.as_ref()?.solution(index, 0)
    }

    /// Only if a count was asked for, and the puzzle was searched to the end.
    pub fn count(&self, index: usize) -> Option<u64> {
        let limit = self.count_limit?;
        if !matches!(self.verdicts.statuses[index], Status::Valid | Status::Unsolvable | Status::Ambiguous) {
            return None;
        }
        Some(self.searches.as_ref()?.count(index)?.min(limit))
    }
}
