use std::time::{Duration, Instant};

use crate::cancel::Cancel;

/// How long the search of one puzzle may take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget<'a> {
    pub timeout: Duration,
    pub cancel: &'a Cancel,
}

impl<'a> Budget<'a> {
    pub fn unlimited(cancel: &'a Cancel) -> Self {
        Self { timeout: Duration::MAX, cancel }
    }

    pub(crate) fn start(self) -> Deadline<'a> {
        Deadline { started: Instant::now(), budget: self }
    }
}

/// A budget whose clock is running.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Deadline<'a> {
    started: Instant,
    budget: Budget<'a>,
}

impl Deadline<'_> {
    pub fn is_cancelled(self) -> bool {
        self.budget.cancel.is_set()
    }

    pub fn has_passed(self) -> bool {
        self.is_cancelled() || self.started.elapsed() >= self.budget.timeout
    }

    pub fn time_left(self) -> Duration {
        self.budget.timeout.saturating_sub(self.started.elapsed())
    }
}
